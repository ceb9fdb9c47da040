"""Ready-made lessons. Each registers in the entry points cba.demos."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from cba_lci.lesson import BUDGET, Habits, Lesson, Pupil
from cba_learner.task import Task

# Seconds. In lock-step the world stands still between turns, so nothing goes stale or times out.
FOREVER = 86_400


@dataclass(frozen=True)
class Options:
    """How to run a demo. None leaves the choice to the demo. Every robot's and policy's name has
    `suffix` in it, so that scripted runs at the same time never meet."""

    scripted: bool = False
    seed: int = 0
    robots: int | None = None
    shared: bool | None = None
    budget: int = BUDGET
    habits: Habits = field(default_factory=Habits)
    suffix: str = ''


class Stage(Protocol):
    """The running nodes of a scripted demo."""

    def pupil(self, robot: str, task: Task) -> Pupil:
        """Stand in as the bridge of a robot whose bridge is external."""

    def afterwards(self, close: Callable[[], None]) -> None:
        """Call this once the nodes have ended."""

    def check(self) -> None:
        """Raise a CbaError if a node has failed."""

    def progress(self, activity: str, done: float, total: float, note: str = '') -> None:
        """Show how far it is. This raises a CbaError if a node has failed."""


class Demo(ABC):
    """A task with a world to do it in, a scripted teacher and a test."""

    @abstractmethod
    def configuration(self, options: Options) -> dict[str, Any]:
        """Return the content of its configuration file, or refuse options that it cannot meet."""

    @abstractmethod
    def run(self, options: Options, stage: Stage) -> dict[str, Any]:
        """Teach by script from nothing, evaluate the policies alone, and return the figures."""


def teach(lessons: list[Lesson], budget: int, stage: Stage) -> dict[str, Any]:
    """Run the lesson of each policy in turn, and return the figures that all demos share."""
    for index, lesson in enumerate(lessons):

        def show(lesson: Lesson, index: int = index) -> None:
            note = f'{lesson.demonstrations} demonstrations in {lesson.steps} steps'
            stage.progress('Teaching', index + lesson.share_done(budget), len(lessons), note)

        lesson.run(budget, show)
    return totals(lessons)


def totals(lessons: list[Lesson]) -> dict[str, Any]:
    """Return the figures that all demos share."""
    return {
        'robots': sum(lesson.robots for lesson in lessons),
        'steps': sum(lesson.steps for lesson in lessons),
        'finished': all(lesson.finished for lesson in lessons),
        'demonstrations': sum(lesson.demonstrations for lesson in lessons),
        'wrong_actions': sum(lesson.wrong_actions for lesson in lessons),
    }
