"""Tasks to learn. Each has a world to be taught in, and an exam that teaching never shows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from cba_lci.lesson import World
from cba_learner import Task
from cba_learner.encoding import Floats, Integers

# From rows of feature codes to the positions of the chosen actions.
Chooser = Callable[[Floats], Integers]


class Course(ABC):
    """A task with one seed. `measure` names the exam's score, and `bar` is its pass mark."""

    task: Task
    measure: str
    bar: float

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @abstractmethod
    def world(self) -> World:
        """Return a new world to be taught in."""

    @abstractmethod
    def examine(self, choose: Chooser) -> tuple[float, bool]:
        """Return a policy's score, and whether it is competent."""
