"""Tasks made of recorded rows, which repeat as needed and take no notice of the robot."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from cba_lci.lesson import World
from cba_learner import Task
from cba_learner.encoding import Floats, Integers

from . import Chooser, Course


class Replay:
    """A world that shows one row after another."""

    def __init__(self, task: Task, rows: Floats, actions: Integers, start: int = 0) -> None:
        self._task, self._rows, self._actions, self._at = task, rows, actions, start

    def sense(self) -> dict[str, float]:
        return dict(zip(self._task.feature_names, self._rows[self._at].tolist(), strict=True))

    def right_action(self) -> str:
        return self._task.action_names[self._actions[self._at]]

    def act(self, action: str) -> None:
        self._at = (self._at + 1) % len(self._rows)


class Log(Course):
    """Every fourth block of 100 rows is held out. The seed picks where teaching starts."""

    measure = 'error rate'

    def __init__(self, seed: int, rows: Floats, labels: Any) -> None:
        super().__init__(seed)
        names, self._actions = np.unique(labels, return_inverse=True)
        features = [f'x{column}' for column in range(rows.shape[1])]
        self.task = Task.from_dict({'features': features, 'actions': list(map(str, names))})
        self._rows = rows
        self._held = np.arange(len(rows)) // 100 % 4 == 3

    def world(self) -> World:
        shown = ~self._held
        start = int(np.random.default_rng(self.seed).integers(shown.sum()))
        return Replay(self.task, self._rows[shown], self._actions[shown], start)

    def examine(self, choose: Chooser) -> tuple[float, bool]:
        error = float((choose(self._rows[self._held]) != self._actions[self._held]).mean())
        return error, error <= self.bar


class Wall(Log):
    """24 ultrasound ranges of a wall-following robot (Freire, Veloso and Barreto; UCI)."""

    bar = 0.03

    def __init__(self, seed: int, path: Path) -> None:
        table = np.loadtxt(path, str, delimiter=',')
        super().__init__(seed, table[:, :-1].astype(float), table[:, -1])


class Digits(Log):
    """Sorting by a handwritten digit: 64 pixels, ten actions (Alpaydin and Kaynak; UCI)."""

    bar = 0.05

    def __init__(self, seed: int) -> None:
        rows, labels = load_digits(return_X_y=True)
        order = np.random.default_rng(seed).permutation(len(rows))
        super().__init__(seed, rows[order], labels[order])
