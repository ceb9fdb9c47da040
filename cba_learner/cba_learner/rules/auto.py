"""The default rule: ask where an answer teaches most, as often as mistakes warrant."""

from __future__ import annotations

import math
from collections import OrderedDict, deque

import numpy as np

from cba_learner.classifiers import Classifier
from cba_learner.encoding import Floats
from cba_learner.errors import InputError
from cba_learner.model import Evidence, Model
from cba_learner.rules import Rule
from cba_learner.rules.outlook import Outlook
from cba_learner.rules.recent import Recent
from cba_learner.rules.track import Track

# A state is ranked among recent steps, once there are so many of them.
_FEWEST_STEPS = 20
# The outlook is drawn from so many recent steps, and is renewed so often.
_POOL, _SAMPLE, _RENEWAL = 2000, 300, 500
# The mistakes expected since the last demonstration, at which it asks in the top tenth of states.
_PATIENCE = 3.0
# The share of states that it asks about with no debt at all.
_LEAST_SHARE = 0.01
# What is left of a state's worth when the classifier is sure, and when it has been taught before.
_CURIOSITY, _REPEAT = 0.1, 0.02
# Steps between spot checks: while all is as expected, and after a surprise.
_CALM_CHECKS, _ALERT_CHECKS = 1500, 10
# Log odds that the world has changed, at which it checks more often, and learns again.
_ALERT, _CHANGED = 1.0, 6.0
# Spot checks before it gives up on an error above the tolerated one, to find out how large that is.
_AUDIT = 15
# For so many steps after one of the first answers, it does not ask about slightly new values.
_RESPITE, _FIRST_DEMONSTRATIONS, _SLIGHT = 15, 50, 0.15
# A state is as good as taught within this share of the usual distance between examples.
_TAUGHT = 0.25
_OPEN_REQUESTS = 256

_ADVICE = (
    'Demonstrations contradict each other in states that look alike, so more of them will not '
    'help there. A feature may be missing, or too noisy.'
)


class AutoRule(Rule):
    """Asks until more answers could prevent mistakes in under `tolerated_error` of its steps.

    Until then it adds up the mistakes that it expects to have made since the last demonstration.
    The larger that debt, the more of the states that are both uncertain and new are asked about.
    """

    def __init__(self, tolerated_error: float = 0.02, unfamiliar: bool = True) -> None:
        super().__init__(unfamiliar)
        if not (isinstance(tolerated_error, int | float) and 0 < tolerated_error < 1):
            raise InputError(f'tolerated_error is a share between 0 and 1, not {tolerated_error!r}')
        self._tolerated = tolerated_error
        self._patience = _PATIENCE * math.sqrt(tolerated_error / 0.02)
        self._recent = Recent()
        self._quiet = self._renew_at = self._renewed_size = self._relearning = 0
        self._answered_at = -_RESPITE
        self._debt = self._owed = self._alarm = self._corrections = 0.0
        self._reach, self._content, self._audit = math.inf, False, 0
        self._pool: deque[Floats] = deque(maxlen=_POOL)
        self._outlook = Outlook(0.0, 1.0)
        self._asked: OrderedDict[bytes, tuple[str, float]] = OrderedDict()

    @property
    def learning(self) -> bool:
        """Whether more answers are expected to help."""
        return self._relearning > 0 or not self._content

    def calibrate(
        self, model: Model, classifier: Classifier, seed: int, previous: Model | None
    ) -> Track:
        return Track.of(model, classifier, seed, previous)

    def judge(self, evidence: Evidence) -> str:
        # A request stands until other answers have halved its worth. If its state has moved on,
        # the new one is judged with the debt that led to it.
        reason, worth = self._asked.get(evidence.x.tobytes(), ('', math.inf))
        if _worth(evidence) > worth / 2:
            return reason
        return self._reason(evidence, max(self._debt, self._owed))

    def observe(self, evidence: Evidence) -> str:
        count = len(evidence.model.examples)
        self._pool.append(evidence.x)
        if self._recent.steps >= self._renew_at or count >= 1.05 * self._renewed_size:
            self._renew(evidence.model)
        self._quiet += 1
        # The second term stands for mistakes that so few demonstrations give no inkling of.
        doubt = 1 - evidence.probability + 2 / (count + 2)
        self._debt += doubt if self.learning else 0
        self._corrections = max(self._corrections - self._outlook.error - self._tolerated, 0)
        reason = self._reason(evidence, self._debt)
        if not reason and self._quiet > (_ALERT_CHECKS if self._alert() else _CALM_CHECKS):
            reason, self._audit, self._renew_at = 'spot_check', self._audit - 1, 0
        if reason:
            self._quiet, self._debt, self._owed = 0, 0.0, max(self._debt, self._owed)
            self._asked[evidence.x.tobytes()] = reason, _worth(evidence)
            if len(self._asked) > _OPEN_REQUESTS:
                self._asked.popitem(last=False)
        self._recent.add(evidence, _worth(evidence), doubt)
        return reason

    def learn(self, evidence: Evidence, action: int, kind: str) -> None:
        self._debt = self._owed = 0.0
        if self._asked.pop(evidence.x.tobytes(), None):
            self._answered_at = self._recent.steps
        if self.learning:
            self._relearning = max(self._relearning - 1, 0)
            self._alarm, self._audit = 0.0, _AUDIT
        elif kind == 'corrective':
            self._corrections += 1
            if self._corrections > 4:
                self._corrections, self._alarm = 0.0, self._alarm + 2 * _ALERT
        else:
            # A changed world is one in which the policy is wrong half of the time.
            risk = float(evidence.model.calibration.risk(evidence.probability).clip(0.03, 0.4))
            expected = 1 - risk if action == evidence.action else risk
            self._alarm = max(self._alarm + math.log(0.5 / expected), 0)
        if self._alarm > _CHANGED:
            self._alarm, self._relearning = 0.0, min(20 + len(evidence.model.examples) // 3, 100)

    def uncertain(self, evidence: Evidence, debt: float = 0.0) -> bool:
        if self._recent.steps < _FEWEST_STEPS:
            return evidence.probability < 0.6 and self.learning
        recent = self._recent.worths
        share = self._share(debt)
        return self.learning and np.count_nonzero(recent >= _worth(evidence)) < share * len(recent)

    def threshold(self, evidence: Evidence) -> float | None:
        """For a request: the confidence, won from the runner-up, that would have spared it."""
        if self._recent.steps < _FEWEST_STEPS or evidence.x.tobytes() not in self._asked:
            return None
        recent = np.sort(self._recent.worths)
        rank = min(math.ceil(self._share(self._owed) * len(recent)), len(recent))
        margin = 1 + _CURIOSITY - recent[-rank] / (evidence.distance + _REPEAT)
        needed = min(float(evidence.confidence + (margin - evidence.margin) / 2), 1.0)
        return needed if needed > evidence.confidence + 1e-9 else None

    def _share(self, debt: float) -> float:
        """Return the share of states that it asks about, at a debt."""
        return _LEAST_SHARE + 0.1 * (debt / self._patience) ** 2

    def far(self, evidence: Evidence) -> bool:
        if self._recent.steps < _FEWEST_STEPS:
            return super().far(evidence)
        return evidence.distance > self._reach and super().far(evidence)

    def _reason(self, evidence: Evidence, debt: float) -> str:
        if self.strange(evidence) and not self._just_shown(evidence):
            return 'unfamiliar'
        if not self.learning:
            return 'repeating' if self._in_a_rut(evidence) else ''
        if not self.uncertain(evidence, debt):
            return ''
        if evidence.probability <= 0.8:
            return 'uncertain'
        return 'unfamiliar' if len(evidence.model.examples.taught) > 1 else 'untaught'

    def _in_a_rut(self, evidence: Evidence) -> bool:
        """Whether it keeps meeting one untaught state. A wrong action that changes nothing is
        repeated for ever, so a slight doubt is enough."""
        return (
            self._recent.mistakes_like(evidence) > self._patience
            and evidence.distance > _TAUGHT * evidence.model.familiarity.spacing
        )

    def _alert(self) -> bool:
        """Whether it is silent, but has cause to check itself often."""
        auditing = self._audit > 0 and self._outlook.error > self._tolerated
        return not self.learning and (auditing or self._alarm > _ALERT)

    def _just_shown(self, evidence: Evidence) -> bool:
        """Whether a state is unfamiliar only since the first demonstrations span so little."""
        return (
            self._recent.steps < self._answered_at + _RESPITE
            and len(evidence.model.examples) < _FIRST_DEMONSTRATIONS
            and evidence.model.familiarity.stray(evidence.x) < _SLIGHT
        )

    def _renew(self, model: Model) -> None:
        steps = self._recent.steps
        self._renew_at = steps + min(_RENEWAL, max(4 * steps, _FEWEST_STEPS))
        self._renewed_size = len(model.examples)
        self._reach = 2 * self._recent.farthest
        if steps >= _FEWEST_STEPS:
            sample = np.linspace(0, len(self._pool) - 1, min(len(self._pool), _SAMPLE)).astype(int)
            pool = list(self._pool)
            self._outlook = Outlook.of(model, np.array([pool[index] for index in sample]))
            self.error = self._outlook.error
            # It takes more to break the silence than to keep asking, or chance alone would do it.
            self._content = self._outlook.curable <= self._tolerated * (2 if self._content else 1)
        stuck = not self.learning and self._outlook.error - self._outlook.curable > 0.04
        self.advice = _ADVICE if stuck or model.calibration.clashes >= 3 else ''


def _worth(evidence: Evidence) -> float:
    """How much an answer would teach: more the closer the call, and the newer the state."""
    return (1 - evidence.margin + _CURIOSITY) * (evidence.distance + _REPEAT)
