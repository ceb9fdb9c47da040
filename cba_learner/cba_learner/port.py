"""How a control loop or a command reaches a policy, in this process or in a node.

Each call ends, at once or by its deadline, in one call of `done` with a result or an error.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeVar

from cba_learner.edits import Edit
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.records import Decision, Demonstration, Event, Receipt

T = TypeVar('T')
Done = Callable[[T | CbaError], None]

# A model's version with its decision, which is None if a newer model was wanted.
Verdict = tuple[int, Decision | None]


class PolicyPort(Protocol):
    """The way to a policy."""

    def query(self, state: State, observe: bool, version: int, done: Done[Verdict]) -> None:
        """Have a model of at least this version judge a state."""

    def teach(self, demonstrations: list[Demonstration], done: Done[Receipt]) -> None:
        """Store demonstrations."""

    def edit(self, edit: Edit, done: Done[Receipt]) -> None:
        """Change which demonstrations are in force."""

    def log(self, batch: str, events: list[Event], done: Done[None]) -> None:
        """Append to the event log."""
