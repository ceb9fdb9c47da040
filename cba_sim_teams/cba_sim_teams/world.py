"""What the team tasks have in common: robots whose actions take time, and a test."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

from cba_lci.picture import Picture

Sensed = Mapping[str, Any]

# The colour that marks a robot in its own picture.
MARK = '#2f8fff'


@dataclass(frozen=True)
class Role:
    """One robot of a task. Robots of one `kind` behave alike, and so can share a policy."""

    name: str
    task: str
    kind: str
    team: str = 'team'


@dataclass
class Doing:
    """An action under way."""

    action: str
    elapsed: float = 0.0


class World(ABC):
    """One episode. Robots are known by their position in the cast.

    It succeeds if its goal is `reached` within TIME_LIMIT seconds of work, and with no `fault`.
    """

    TASKS: ClassVar[dict[str, dict[str, Any]]]
    CAST: ClassVar[tuple[Role, ...]]
    # Seconds for each action that a robot carries out itself.
    DURATIONS: ClassVar[dict[str, float]]
    TIME_LIMIT: ClassVar[float]

    def __init__(self, seed: int | str, robots: int) -> None:
        self.rng = Random(seed)
        self.time = self.worked = 0.0
        self.fault = ''
        self.doing: list[Doing | None] = [None] * robots

    def start(self, robot: int, action: str) -> None:
        """Begin an action."""
        self.doing[robot] = Doing(action)

    def halt(self, robot: int) -> None:
        """Interrupt an action."""
        self.doing[robot] = None

    def advance(self, seconds: float, teaching: bool = False) -> None:
        """Let time pass, also for robots that wait. While `teaching`, it is not time `worked`."""
        self.time += seconds
        self.worked += seconds * (not teaching)
        for robot, doing in enumerate(self.doing):
            if doing:
                left = self.DURATIONS[doing.action] - doing.elapsed
                doing.elapsed += seconds
                self._perform(robot, doing, min(seconds, left))
                if left - seconds < 1e-9:
                    self.doing[robot] = None

    @property
    @abstractmethod
    def reached(self) -> bool:
        """Whether the team has done its task."""

    @abstractmethod
    def sense(self, robot: int) -> Sensed:
        """Return what a robot's own sensors say, with their noise."""

    @abstractmethod
    def right_action(self, robot: int, state: Sensed) -> str:
        """Be the scripted teacher, who sees the state as the window shows it."""

    @abstractmethod
    def draw(self, robot: int) -> Picture:
        """Draw the world, with one robot marked."""

    @abstractmethod
    def _perform(self, robot: int, doing: Doing, seconds: float) -> None:
        """Carry an action on for a time."""

    def _blame(self, robot: int, deed: str) -> None:
        self.fault = self.fault or f'{self.CAST[robot].name} {deed}'
