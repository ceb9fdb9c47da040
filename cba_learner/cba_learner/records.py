"""The plain values that pass between a policy, its store and a control loop."""

from __future__ import annotations

import time
import uuid
from dataclasses import dataclass, field
from typing import Any

from cba_learner.features import State

KINDS = ('requested', 'corrective', 'batch', 'imported')

# Teaching has finished after so many steps in a row with no request: the first paper's rule.
QUIET_STEPS = 1000

# Why a policy asks, and how to say so.
REASONS = {
    'untaught': 'it has been taught too little',
    'unfamiliar': 'it has seen nothing like this',
    'uncertain': 'it is torn between actions',
    'repeating': 'it keeps meeting this state, and may be stuck',
    'task_changed': 'the task has changed since it was taught this',
    'not_allowed': 'what it would do is not allowed here',
    'spot_check': 'it is checking itself',
}


def new_id() -> str:
    """Make an id that no other client will make."""
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Decision:
    """What a policy makes of a state.

    `action` is the best one that is allowed, and None while there is none. `confidence` is its
    entry in `scores`, which are on the classifier's own scale. `reason` is empty, or says why to
    ask. `unfamiliar` marks a state so unlike those taught that even an autonomous robot holds.
    """

    action: str | None = None
    confidence: float = 0.0
    reason: str = ''
    scores: dict[str, float] = field(default_factory=dict)
    threshold: float | None = None
    unfamiliar: bool = False

    @property
    def ask(self) -> bool:
        """Whether the robot should ask its teacher."""
        return bool(self.reason)


@dataclass(frozen=True)
class Demonstration:
    """The right action for a state.

    In `state` an absent feature is None, and one that was never recorded is left out. A
    demonstration replaces the earlier ones of the same `step` of the same robot.
    """

    state: State
    action: str
    kind: str = 'requested'
    robot: str = ''
    teacher: str = ''
    step: int = 0
    proposed: str | None = None
    id: str = field(default_factory=new_id)
    time: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Receipt:
    """A change that is on disk: its description, the first model version that reflects it, and
    the number of demonstrations then in force."""

    message: str
    version: int
    demonstrations: int


@dataclass(frozen=True)
class PolicyStatus:
    """The version of the model that answers, and what else a policy says of itself."""

    version: int = 0
    demonstrations: int = 0
    problem: str = ''
    advice: str = ''
    error: float | None = None


@dataclass(frozen=True)
class Event:
    """An entry of the event log."""

    kind: str
    robot: str = ''
    step: int = 0
    details: dict[str, Any] = field(default_factory=dict)
    time: float = field(default_factory=time.time)
