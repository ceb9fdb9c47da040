"""The plain values that pass between a robot's control loop and its teachers."""

from __future__ import annotations

from dataclasses import dataclass, field

from cba_learner import records
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.records import Decision, PolicyStatus

MODES = ('off', 'manual', 'non_interactive', 'cba', 'autonomous')

# Why a step waits, and how to say so.
REASONS = records.REASONS | {
    'manual': 'you are driving, and nothing is stored',
    'non_interactive': 'every step waits in this mode',
    'failing': 'its action keeps failing',
}


class Refused(CbaError):
    """The robot did not take a teacher's input, and the message says why."""


@dataclass(frozen=True)
class Call:
    """Who gives an input. `clock` is that of the newest status that they saw, or 0 if unknown."""

    teacher: str = ''
    clock: float = 0.0
    id: str = field(default_factory=records.new_id)


@dataclass(frozen=True)
class Reply:
    """What became of a teacher's input."""

    ok: bool
    message: str
    stored: bool = False
    carried_out: bool = False


@dataclass(frozen=True)
class Step:
    """A step that was carried out."""

    id: int
    time: float
    state: State
    action: str
    autonomous: bool


@dataclass(frozen=True)
class Request:
    """A step that waits for its teacher, with the state as it was last seen."""

    step: int
    state: State
    decision: Decision
    waited: float = 0.0

    @property
    def reason(self) -> str:
        """Why it waits: one of REASONS, unless a third party's rule for asking adds its own."""
        return self.decision.reason


@dataclass(frozen=True)
class Status:
    """One robot as its teacher sees it. cba_msgs/Status describes the fields."""

    clock: float = 0.0
    mode: str = 'off'
    steered: bool = False
    phase: str = 'disconnected'
    cause: str = ''
    paused: bool = False
    interval: float = 0.0
    image: str = ''
    step: int = 0
    state: State = field(default_factory=dict)
    decision: Decision = field(default_factory=Decision)
    action: str = ''
    waited: float = 0.0
    last_step: int = 0
    last_action: str = ''
    steps: int = 0
    autonomous_steps: int = 0
    training: bool = False
    shared_policy: str = ''
    policy_alive: bool = False
    policy: PolicyStatus = field(default_factory=PolicyStatus)

    @property
    def request(self) -> Request | None:
        """The waiting request, if there is one."""
        waiting = self.phase == 'waiting'
        return Request(self.step, self.state, self.decision, self.waited) if waiting else None

    def describe(self) -> str:
        """Say in words what the robot is doing."""
        reason = REASONS.get(self.decision.reason, self.decision.reason)
        words = {
            'disconnected': 'Not connected',
            'idle': 'Off' if self.mode == 'off' else 'Paused' if self.paused else 'Running',
            'holding': 'Holding still',
            'waiting': f'Waiting for you: {reason}',
            'acting': 'Running',
            'stopping': 'Stop not confirmed yet',
        }.get(self.phase, self.phase)
        return f'{words} ({self.cause})' if self.cause else words
