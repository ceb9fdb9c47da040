"""A recorded log as a world: the recorded action is the teacher."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from cba_lci.demo import Demo, Options, Stage, teach
from cba_lci.lesson import Lesson, alone
from cba_learner import table
from cba_learner.errors import InputError
from cba_learner.records import Demonstration

_BLOCK = 100


class Log:
    """A World that plays rows over and over, whatever the robot does."""

    def __init__(self, rows: list[Demonstration]) -> None:
        self._rows = rows
        self._at = 0

    def sense(self) -> Mapping[str, Any]:
        return self._rows[self._at].state

    def right_action(self) -> str:
        return self._rows[self._at].action

    def act(self, action: str) -> None:
        self._at = (self._at + 1) % len(self._rows)


class Replay(Demo):
    """Neighbouring rows are nearly alike, so every fourth whole block of them is held out."""

    def __init__(self, path: Path) -> None:
        self._task, rows = table.read_log(path)
        self._taught = [row for index, row in enumerate(rows) if index // _BLOCK % 4 != 3]
        self._held = [row for index, row in enumerate(rows) if index // _BLOCK % 4 == 3]
        if not self._held:
            raise InputError(
                f'{path}: with {len(rows)} rows none is held out; a replay needs over {3 * _BLOCK}'
            )

    def configuration(self, options: Options) -> dict[str, Any]:
        robot = {'name': f'replay{options.suffix}', 'bridge': {'type': 'external'}}
        settings = {'seed': options.seed, 'when_unfamiliar': 'act'}
        return {'tasks': [self._task.definition], 'robots': [robot | settings]}

    def run(self, options: Options, stage: Stage) -> dict[str, Any]:
        pupil = stage.pupil(f'replay{options.suffix}', self._task)
        robots, actions = [(pupil, Log(self._taught))], self._task.action_names
        lesson = Lesson(robots, actions, options.habits, Random(options.seed))
        figures = teach([lesson], options.budget, stage)
        policy, errors = alone(pupil), 0
        for index, row in enumerate(self._held):
            errors += policy(row.state) != row.action
            stage.progress('Scoring held-out rows', index + 1, len(self._held))
        return figures | {'error_rate': errors / len(self._held)}
