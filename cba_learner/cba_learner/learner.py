"""Training models from snapshots of the store, and deciding with the newest."""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass, field, replace

import numpy as np

from cba_learner import plugins
from cba_learner.classifiers import Classifier
from cba_learner.encoding import UNRECORDED, Encoding, Examples, Floats, codes
from cba_learner.errors import InputError
from cba_learner.familiarity import Familiarity
from cba_learner.features import State
from cba_learner.ledger import Entry, Snapshot
from cba_learner.model import Evidence, Model
from cba_learner.records import Decision, PolicyStatus
from cba_learner.rules import Rule
from cba_learner.task import Task

# So many demonstrations are asked for after a task has gained a feature or an action.
_AFTER_CHANGE = 10
# More new demonstrations than this at once are a batch, not answers that the rule waited for.
_MOST_HEARD = 100


@dataclass(frozen=True)
class Trained:
    """A snapshot with its model, which is None while the snapshot is empty."""

    snapshot: Snapshot = field(default_factory=Snapshot)
    model: Model | None = None
    # Whether the task has changed, and too little has been taught since.
    catching_up: bool = False


class Learner:
    """A classifier and a rule for asking. `train` may run in another thread than the rest."""

    def __init__(self, task: Task, classifier: plugins.Choice, ask: plugins.Choice, seed: int):
        if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
            raise InputError(f'a seed is a whole number from 0 to 2**32 - 1, not {seed!r}')
        self.task = task
        self.seed = int(seed)
        self.classifier = _as_classifier(plugins.build('classifier', classifier))
        self._unused_rule = plugins.build('rule for asking', ask)
        if not isinstance(self._unused_rule, Rule):
            raise InputError(f'{ask!r} is no rule for asking: it must derive from Rule')
        self.rule = copy.deepcopy(self._unused_rule)
        self.current = Trained()
        self._guarded = [(i, a.only_if) for i, a in enumerate(task.actions) if a.only_if.text]

    def train(self, snapshot: Snapshot) -> Trained:
        """Return the model of a snapshot, grown from the current one where it can be."""
        entries, current = snapshot.entries, self.current
        if not entries:
            return Trained(snapshot)
        old = current.model if current.snapshot.epoch == snapshot.epoch else None
        examples = self._examples(entries, old.examples if old else None)
        if old and examples.encoding is not old.examples.encoding:
            old = None
        fit = self.classifier.fit(examples, self.seed, old.fit if old else None)
        kinds = [entry.kind for entry in entries[len(old.examples) if old else 0 :]]
        marks = [kind == 'corrective' for kind in kinds]
        corrective = np.append(old.corrective if old else [], marks).astype(bool)
        pointed = (old.pointed if old else 0) + sum(marks) + kinds.count('requested')
        model = Model(examples, fit, Familiarity(examples, fit.relevance), corrective, pointed)
        calibration = self._unused_rule.calibrate(model, self.classifier, self.seed, old)
        fresh = sum(not entry.outdated for entry in entries[-_AFTER_CHANGE:])
        catching_up = fresh < min(_AFTER_CHANGE, len(entries))
        return Trained(snapshot, replace(model, calibration=calibration), catching_up)

    def adopt(self, trained: Trained) -> None:
        """Decide with this model from now on."""
        before, self.current = self.current, trained
        encodings = {t.model.examples.encoding for t in (before, trained) if t.model}
        if trained.snapshot.epoch != before.snapshot.epoch or len(encodings) > 1:
            self.rule = copy.deepcopy(self._unused_rule)
        elif before.model:
            new = trained.snapshot.entries[len(before.snapshot.entries) :]
            for entry in new if len(new) <= _MOST_HEARD else ():
                self.rule.learn(before.model.assess(entry.codes), entry.action, entry.kind)

    def decide(self, state: State, observe: bool) -> Decision:
        """Judge a clean state. With `observe`, it counts as a step in the rule's statistics."""
        if self.current.model is None:
            return Decision(reason='untaught', unfamiliar=True)
        evidence = self.current.model.assess(codes(self.task, state))
        reason = self.rule.observe(evidence) if observe else self.rule.judge(evidence)
        if not reason and self._predates_change(evidence):
            reason = 'task_changed'
        action = self._best_allowed(evidence.scores, state)
        if action != evidence.action:
            reason = 'not_allowed'
        names, scores = self.task.action_names, evidence.scores.tolist()
        return Decision(
            action=None if action is None else names[action],
            confidence=0.0 if action is None else scores[action],
            reason=reason,
            scores={n: s for n, s in zip(names, scores, strict=True) if s > -math.inf},
            threshold=self.rule.threshold(evidence),
            unfamiliar=evidence.outside or action != evidence.action,
        )

    def predict(self, trained: Trained, states: list[State]) -> list[str | None]:
        """Return the best allowed action for each clean state."""
        if trained.model is None:
            return [None] * len(states)
        best: list[int | None] = []
        for start in range(0, len(states), 1000):
            chunk = states[start : start + 1000]
            x = trained.model.examples.encoding(np.array([codes(self.task, s) for s in chunk]))
            best += map(self._best_allowed, trained.model.fit.scores(x), chunk)
        return [None if action is None else self.task.action_names[action] for action in best]

    def status(self, demonstrations: int, problem: str = '') -> PolicyStatus:
        """Describe the current model."""
        version = self.current.snapshot.version
        return PolicyStatus(version, demonstrations, problem, self.rule.advice, self.rule.error)

    def _examples(self, entries: tuple[Entry, ...], first: Examples | None) -> Examples:
        """Encode entries, of which the first may be encoded already."""
        new = entries[len(first) :] if first else entries
        rows = np.array([entry.codes for entry in new]).reshape(len(new), len(self.task.features))
        y = np.array([entry.action for entry in new], np.intp)
        incomplete = frozenset(np.flatnonzero((rows == UNRECORDED).any(axis=0)).tolist())
        if not first:
            encoding = Encoding(self.task, incomplete)
            return Examples(encoding(rows), y, encoding)
        if not incomplete <= first.encoding.incomplete:
            return self._examples(entries, None)
        x = np.concatenate([first.x, first.encoding(rows)])
        return Examples(x, np.concatenate([first.y, y]), first.encoding)

    def _predates_change(self, evidence: Evidence) -> bool:
        entries = self.current.snapshot.entries
        return self.current.catching_up and entries[evidence.nearest].outdated

    def _best_allowed(self, scores: Floats, state: State) -> int | None:
        if barred := [index for index, only_if in self._guarded if not only_if.holds(state)]:
            scores = scores.copy()
            scores[barred] = -np.inf
        best = int(scores.argmax())
        return best if scores[best] > -np.inf else None


def _as_classifier(chosen: object) -> Classifier:
    if isinstance(chosen, Classifier):
        return chosen
    from cba_learner.classifiers.estimators import Estimator

    try:
        return Estimator(chosen)
    except (TypeError, ValueError) as error:
        raise InputError(f'classifier: {error}') from error
