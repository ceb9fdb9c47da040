"""The real control loop, bridge and policy wired together in one process, with no ROS."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from cba_lci.bridge import Bridge, Driver
from cba_lci.desk import Desk
from cba_lci.lesson import Move
from cba_lci.loop import ControlLoop
from cba_lci.records import Call, Refused, Reply
from cba_lci.settings import Settings
from cba_learner.edits import Edit
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.port import Done, T, Verdict
from cba_learner.records import Demonstration, Event, Receipt

if TYPE_CHECKING:
    from cba_learner.policy import Policy


class LocalPolicy:
    """A PolicyPort to a Policy in this process. Every call is answered at once."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def tell(self, loop: ControlLoop) -> None:
        """Bring the model up to date, and give a control loop the policy's status."""
        self.policy.refresh()
        loop.hear_policy(self.policy.learner.status(len(self.policy)))

    def query(self, state: State, observe: bool, version: int, done: Done[Verdict]) -> None:
        self.policy.refresh()
        done((self.policy.ledger.snapshot.version, self.policy.learner.decide(state, observe)))

    def teach(self, demonstrations: list[Demonstration], done: Done[Receipt]) -> None:
        done(_attempt(lambda: self.policy.add(demonstrations)))

    def edit(self, edit: Edit, done: Done[Receipt]) -> None:
        done(_attempt(lambda: self.policy.edit(edit)))

    def log(self, batch: str, events: list[Event], done: Done[None]) -> None:
        done(_attempt(lambda: self.policy.ledger.store.log(batch, events)))


class Puppet(Driver):
    """A robot whose world a script moves: it only notes the action that it was given."""

    def __init__(self, on_action: Callable[[str], None]) -> None:
        self._on_action = on_action

    def show(self, state: Mapping[str, Any]) -> None:
        """Stand still in a new state."""
        self.bridge.sense(state, paused=True)

    def act(self, action: str, timeout: float) -> None:
        # Left running until the robot's next turn, it could time out while the others take theirs.
        self.bridge.finish(True, state_follows=True)
        self._on_action(action)

    def halt(self) -> None:
        self.bridge.halted()


class LocalPupil:
    """A Pupil in this process. Its clock gains a tenth of a second with each step."""

    def __init__(self, policy: Policy, robot: str = 'robot') -> None:
        self._now = 0.0
        self._port = LocalPolicy(policy)
        self._actions: list[str] = []
        self._puppet = Puppet(self._actions.append)
        rng, settings = Random(), Settings(when_unfamiliar='act')
        self.loop = ControlLoop(
            robot, policy.task, self._port, lambda c: bridge.receive(c), self._clock, rng, settings
        )
        bridge: Bridge = Bridge(policy.task, self._puppet, self.loop.receive, self._clock, rng)
        self._desk = Desk(self.loop)

    def set_mode(self, mode: str) -> None:
        self._port.tell(self.loop)
        self._desk.set_mode(Call('script'), mode, _accepted)

    def step(self, state: Mapping[str, Any], answer: Callable[[], str]) -> Move:
        self._now += 0.1
        self._puppet.show(state)
        if asked := not self._actions:
            status = self.loop.status()
            if status.request is None:
                raise Refused(status.describe())
            self._desk.demonstrate(Call('script'), status.step, status.state, answer(), _accepted)
        self.loop.journal.tick()
        assert self.loop.history.last is not None
        return Move(self.loop.history.last.id, self._actions.pop(), asked)

    def correct(self, step: int, action: str) -> None:
        self._desk.correct(Call('script'), step, action, _accepted)

    def _clock(self) -> float:
        return self._now


def _attempt(work: Callable[[], T]) -> T | CbaError:
    try:
        return work()
    except CbaError as error:
        return error


def _accepted(reply: Reply) -> None:
    if not reply.ok:
        raise RuntimeError(reply.message)
