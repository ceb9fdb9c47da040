"""Effort: the demonstrations until a policy is competent, and still is one checkpoint later."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from cba_lci.lesson import MOST_STEPS, TEACHERS, Lesson
from cba_lci.local import LocalPupil
from cba_learner import Policy
from cba_learner.encoding import Floats, Integers
from cba_learner.model import Model

from .tasks import Chooser, Course

CHECKPOINTS = [round(10 * 2 ** (k / 3)) for k in range(20)]
# The effort of a run that never became competent: the least that it could have been.
NEVER = round(10 * 2 ** (20 / 3))


@dataclass(frozen=True)
class Result:
    """One run. `curve` pairs numbers of demonstrations with the exam's score."""

    effort: int
    wrong_actions: int
    steps: int
    curve: list[tuple[int, float]]


@dataclass(frozen=True)
class Stage:
    """A lesson as it stood at a checkpoint."""

    checkpoint: int
    model: Model
    wrong_actions: int
    steps: int


def chooser(model: Model) -> Chooser:
    """Return a model's best actions, with no checks of the states."""

    def choose(rows: Floats) -> Integers:
        parts = np.array_split(model.examples.encoding(rows), 1 + len(rows) // 2000)
        return np.concatenate([model.fit.scores(part).argmax(axis=1) for part in parts])

    return choose


def lesson_for(course: Course, policy: Policy, teacher: str) -> Lesson:
    """Put a policy in the product's control loop, with a scripted teacher."""
    robots = [(LocalPupil(policy), course.world())]
    return Lesson(robots, course.task.action_names, TEACHERS[teacher], Random(course.seed))


def model_of(policy: Policy) -> Model:
    """Return the model of all that a policy has been taught."""
    policy.refresh()
    assert policy.learner.current.model is not None
    return policy.learner.current.model


def measure(course: Course, policy: Policy, teacher: str, most: int = NEVER) -> Result:
    """Teach until the effort is settled, or is known to be over `most`."""
    stages: list[Stage] = []
    curve: dict[int, float] = {}

    @cache
    def competent(index: int) -> bool:
        curve[stages[index].checkpoint], passed = course.examine(chooser(stages[index].model))
        return passed

    def result(stage: Stage, effort: int) -> Result:
        return Result(effort, stage.wrong_actions, stage.steps, sorted(curve.items()))

    for index, stage in enumerate(_stages(lesson_for(course, policy, teacher), policy)):
        stages.append(stage)
        # Of two checkpoints in a row one is odd, so an even one matters only beside a passed one.
        if index and competent(index - 1 + index % 2) and competent(index - index % 2):
            return result(stages[-2], stages[-2].checkpoint)
        if stage.checkpoint > most:
            return result(stage, NEVER)
    return result(stages[-1], stages[-1].checkpoint if competent(len(stages) - 1) else NEVER)


def _stages(lesson: Lesson, policy: Policy) -> Iterator[Stage]:
    """A lesson that runs out of steps counts as having reached its next checkpoint."""
    for checkpoint in CHECKPOINTS:
        while lesson.demonstrations < checkpoint and lesson.steps < MOST_STEPS:
            lesson.step()
        yield Stage(checkpoint, model_of(policy), lesson.wrong_actions, lesson.steps)
        if lesson.steps >= MOST_STEPS:
            return
