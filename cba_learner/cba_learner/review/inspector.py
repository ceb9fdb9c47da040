"""The views of a policy that the window, the command line and the report show."""

from __future__ import annotations

import json
import time
from typing import Any

import numpy as np

from cba_learner.edits import Selection
from cba_learner.encoding import Floats, codes
from cba_learner.errors import InputError, unknown
from cba_learner.features import State
from cba_learner.learner import Learner
from cba_learner.review.maps import policy_map
from cba_learner.review.progress import Progress
from cba_learner.store import Store

VIEWS = ('explain', 'listing', 'contradicting', 'map', 'progress')

_NEAREST = 3
_NEIGHBOURHOOD = 10


class Inspector:
    """Each view takes the learner whose model is meant, and returns what JSON can hold.

    Views that need scikit-learn import it themselves, so that a node starts without it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._progress = Progress()
        self._slips: tuple[int, dict[int, str]] = 0, {}
        self._codes: tuple[int, Floats] = -1, np.empty(0)

    def show(self, learner: Learner, view: str, arguments: str) -> Any:
        """Return a view by its name, given its arguments as a JSON object."""
        if view not in VIEWS:
            raise InputError(unknown('view', view, VIEWS))
        return getattr(self, view)(learner, **json.loads(arguments or '{}'))

    def explain(self, learner: Learner, state: State) -> dict[str, Any]:
        """Return the demonstrations nearest to a state, and what each feature has been so far:
        the lowest and highest value of a measurement, and the values of any other feature."""
        if learner.current.model is None:
            return {'nearest': [], 'taught': {}}
        taught: dict[str, list[Any]] = {}
        for feature, column in zip(learner.task.features, self._rows(learner).T, strict=True):
            known = column[np.isfinite(column)]
            if feature.continuous:
                taught[feature.name] = [known.min(), known.max()] if len(known) else []
            else:
                categories = feature.values or (False, True)
                taught[feature.name] = [categories[int(code)] for code in np.unique(known)]
        return {'nearest': self._describe(self._near(learner, state, _NEAREST)), 'taught': taught}

    def listing(
        self,
        learner: Learner,
        selection: dict[str, Any] | None = None,
        standing: str = 'in_force',
        flagged: bool = False,
        offset: int = 0,
        limit: int | None = 200,
    ) -> dict[str, Any]:
        """Return a page of demonstrations, newest first. An empty `standing` admits all.

        A row's `suggested` action is there if it is a likely slip.
        """
        slips = self._likely_slips(learner)
        now = time.time()
        found = self._store.select(Selection(**selection or {}))
        numbers = [
            number
            for number in reversed(found)
            if found[number] == (standing or found[number]) and (number in slips or not flagged)
        ]
        rows = self._describe(numbers[offset:][:limit])
        for row in rows:
            row |= {'standing': found[row['number']], 'suggested': slips.get(row['number'])}
        return {
            'rows': rows,
            'time': now,
            'total': len(numbers),
            'flagged': len(slips),
            'teachers': list(self._store.counts('teacher')),
            'robots': list(self._store.counts('robot')),
        }

    def contradicting(self, learner: Learner, state: State, action: str) -> list[dict[str, Any]]:
        """Return the demonstrations near a state that have another action, nearest first."""
        near = self._describe(self._near(learner, state, _NEIGHBOURHOOD))
        return [row for row in near if row['action'] != action]

    def map(self, learner: Learner, x: str, y: str, at: State | None = None) -> dict[str, Any]:
        """Return the policy over two features."""
        return policy_map(learner, self._rows(learner), x, y, at)

    def progress(self, learner: Learner) -> dict[str, Any]:
        """Return autonomy and estimated error over the steps, and whether teaching is finished."""
        self._progress.read(self._store.events(self._progress.events))
        entries = learner.current.snapshot.entries
        taught = {entry.action for entry in entries}
        untaught = [name for i, name in enumerate(learner.task.action_names) if i not in taught]
        return self._progress.summary(learner.status(len(entries)), untaught)

    def rules(self, learner: Learner) -> dict[str, Any] | None:
        """Return a short list of rules that approximates the policy, if it has been taught."""
        from cba_learner.review.rule_list import rule_list

        model = learner.current.model
        return vars(rule_list(learner.task, model, self._rows(learner))) if model else None

    def _near(self, learner: Learner, state: State, count: int) -> list[int]:
        model, task = learner.current.model, learner.task
        if model is None:
            return []
        examples = model.examples
        point = examples.scaling(examples.encoding(codes(task, task.state(state))[None]))
        squares = ((examples.z - point)[:, ~examples.encoding.jumps] ** 2).sum(axis=1)
        entries = learner.current.snapshot.entries
        return [entries[index].number for index in np.argsort(squares, kind='stable')[:count]]

    def _describe(self, numbers: list[int]) -> list[dict[str, Any]]:
        ascending = sorted(numbers)
        found = dict(zip(ascending, self._store.read(ascending), strict=True))
        return [vars(found[number]) | {'number': number} for number in numbers]

    def _rows(self, learner: Learner) -> Floats:
        snapshot, (version, rows) = learner.current.snapshot, self._codes
        if version != snapshot.version:
            rows = np.array([entry.codes for entry in snapshot.entries])
            self._codes = snapshot.version, rows
        return rows

    def _likely_slips(self, learner: Learner) -> dict[int, str]:
        from cba_learner.review.slips import likely_slips

        snapshot, model = learner.current.snapshot, learner.current.model
        if self._slips[0] != snapshot.version:
            found = likely_slips(model.examples) if model else {}
            names = learner.task.action_names
            slips = {snapshot.entries[index].number: names[right] for index, right in found.items()}
            self._slips = snapshot.version, slips
        return self._slips[1]
