"""Teaching by script, in lock-step, so that a seed reproduces a run.

A lesson is the same whether its pupils run in this process or behind ROS nodes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from cba_learner.records import QUIET_STEPS

# A lesson that has not finished is cut off after so many steps, and by default demonstrations.
MOST_STEPS = 20_000
BUDGET = 500


class World(Protocol):
    """What one robot lives in. It stands still between calls."""

    def sense(self) -> Mapping[str, Any]:
        """Return the robot's state."""

    def right_action(self) -> str:
        """Return what a faultless teacher would do now."""

    def act(self, action: str) -> None:
        """Carry out an action."""


@dataclass(frozen=True)
class Move:
    """One step of a pupil."""

    step: int
    action: str
    asked: bool


class Pupil(Protocol):
    """A robot's control loop and policy, as a script sees them."""

    def set_mode(self, mode: str) -> None:
        """Change the mode."""

    def step(self, state: Mapping[str, Any], answer: Callable[[], str]) -> Move:
        """Show a state and return what the robot does. If it asks, `answer` gives the action."""

    def correct(self, step: int, action: str) -> None:
        """Correct a recent step."""


@dataclass(frozen=True)
class Habits:
    """A scripted teacher's ways: the share of mistakes that it corrects, the share of its labels
    that are drawn at random, and by how many steps its corrections come late."""

    corrects: float = 0.0
    slips: float = 0.0
    delay: int = 0


TEACHERS = {
    'answers': Habits(),
    'watchful': Habits(corrects=0.5),
    'sloppy': Habits(corrects=0.5, slips=0.05),
    'late': Habits(corrects=0.5, delay=5),
}


class Lesson:
    """A scripted teacher with the robots of one policy, which take turns."""

    def __init__(
        self,
        robots: Sequence[tuple[Pupil, World]],
        actions: Sequence[str],
        habits: Habits,
        rng: Random,
    ) -> None:
        self.steps = self.answers = self.corrections = self.wrong_actions = self.quiet = 0
        self.robots = len(robots)
        self._robots = [(pupil, world, deque[Any]()) for pupil, world in robots]
        self._actions = actions
        self._habits = habits
        self._rng = rng
        self._set_mode('cba')

    @property
    def demonstrations(self) -> int:
        """Answers and corrections alike."""
        return self.answers + self.corrections

    @property
    def finished(self) -> bool:
        """Whether the robots have gone long enough without a request."""
        return self.quiet >= QUIET_STEPS

    def over(self, budget: int) -> bool:
        """Whether it has finished, or is cut off by steps or by `budget` demonstrations."""
        return self.finished or self.steps >= MOST_STEPS or self.demonstrations >= budget

    def share_done(self, budget: int) -> float:
        """How near it is to being over, from 0 to 1."""
        return (
            1.0 if self.over(budget) else max(self.demonstrations / budget, self.steps / MOST_STEPS)
        )

    def show(self, steps: int) -> None:
        """Demonstrate so many steps in a row, as a batch, and then let the robots ask again."""
        self._set_mode('non_interactive')
        self.run(self.demonstrations + steps)
        self._set_mode('cba')

    def run(self, budget: int, progress: Callable[[Lesson], None] = lambda lesson: None) -> None:
        """Teach until it is over."""
        while not self.over(budget):
            self.step()
            progress(self)

    def step(self, robot: int | None = None) -> None:
        """Let a robot take a step, by default the next. At most one demonstration comes of it."""
        pupil, world, noticed = self._robots[self.steps % self.robots if robot is None else robot]
        right = world.right_action()
        move = pupil.step(world.sense(), lambda: self._label(right))
        world.act(move.action)
        self.steps += 1
        self.answers += move.asked
        self.quiet = 0 if move.asked else self.quiet + 1
        if not move.asked and move.action != right:
            self.wrong_actions += 1
            if self._rng.random() < self._habits.corrects:
                noticed.append([self._habits.delay, move.step, right])
        for mistake in noticed:
            mistake[0] -= 1
        if noticed and noticed[0][0] < 0 and not move.asked:
            _, step, action = noticed.popleft()
            pupil.correct(step, self._label(action))
            self.corrections += 1

    def _set_mode(self, mode: str) -> None:
        for pupil, _, _ in self._robots:
            pupil.set_mode(mode)

    def _label(self, right: str) -> str:
        return self._rng.choice(self._actions) if self._rng.random() < self._habits.slips else right


def alone(pupil: Pupil) -> Callable[[Mapping[str, Any]], str]:
    """Make a pupil autonomous, and return the function from a state to what it does."""

    def no_answer() -> str:
        raise AssertionError('an autonomous robot asked')

    pupil.set_mode('autonomous')
    return lambda state: pupil.step(state, no_answer).action
