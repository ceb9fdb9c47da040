"""The client through which people and scripts teach a robot."""

from __future__ import annotations

import getpass
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from cba_lci.records import Reply, Request, Status
from cba_lci.ros.client import RobotClient
from cba_lci.settings import check_name
from cba_learner.errors import InputError, NoReply
from cba_learner.ros.review_client import Review, review_of
from cba_learner.task import Task


class Teacher:
    """Teaches one robot, with calls that block. A refusal raises Refused, and silence NoReply.

    `name` is recorded with each demonstration, and says whose an undo retracts; the default is the
    user's login name. `timeout` is how long a call waits for a robot that is still starting.
    `background` has the same calls, returning futures at once.
    """

    def __init__(
        self,
        robot: str,
        name: str | None = None,
        timeout: float = 15.0,
        *,
        changed: threading.Condition | None = None,
    ) -> None:
        self.robot = robot.strip('/')
        for part in self.robot.split('/'):
            check_name(part)
        self.name = name or getpass.getuser()
        self.background = RobotClient(self.robot, self.name, changed or threading.Condition())
        self._timeout = timeout

    @property
    def status(self) -> Status:
        """The newest status, without waiting for one."""
        return self.background.status

    @property
    def task(self) -> Task:
        """The robot's task."""
        self.connect()
        assert self.background.task is not None
        return self.background.task

    @property
    def policy(self) -> str:
        """The name of the robot's policy, once the robot has been heard."""
        return self.status.shared_policy or self.robot

    @property
    def review(self) -> Review:
        """The way to look into the robot's policy, and to edit its demonstrations."""
        if not self.status.clock:
            self.connect()
        return review_of(self.policy)

    def connect(self) -> Status:
        """Wait until the robot is heard."""
        if not self.wait_until(lambda _: self.background.heard, self._timeout):
            raise NoReply(f'no word from robot {self.robot!r}; is it running?')
        return self.status

    def wait_until(self, condition: Callable[[Status], object], timeout: float) -> bool:
        """Wait for a status that meets a condition, and return whether one came."""
        with self.background.changed:
            return bool(self.background.changed.wait_for(lambda: condition(self.status), timeout))

    def wait_for_request(self, timeout: float = 5.0) -> Request | None:
        """Return the unanswered request, or None if none comes in time."""
        with self.background.changed:
            return self.background.changed.wait_for(lambda: self.status.request, timeout)

    def set_mode(self, mode: str) -> Reply:
        """Switch to off, manual, non_interactive, cba or autonomous."""
        self._await(policy=mode == 'autonomous')
        return _reply(self.background.set_mode(mode))

    def demonstrate(self, action: object, request: Request) -> Reply:
        """Answer a request. The reply says whether it was stored, and whether carried out."""
        if not isinstance(request, Request):
            raise InputError(f'there is no request to answer: got {request!r:.60}')
        self._await(policy=request.reason != 'manual')
        return _reply(self.background.demonstrate(action, request))

    def correct(self, action: object, step: int) -> Reply:
        """Give the right action for one of the last thousand steps. This moves nothing."""
        self._await(policy=True)
        return _reply(self.background.correct(action, step))

    def undo(self) -> Reply:
        """Retract this teacher's last demonstration to this robot."""
        self._await(policy=True)
        return _reply(self.background.undo())

    def redo(self) -> Reply:
        """Put back the demonstration last undone."""
        self._await(policy=True)
        return _reply(self.background.undo(redo=True))

    def set_pace(
        self, paused: bool = False, interval: float = 0.0, single_step: bool = False
    ) -> Reply:
        """Pause the robot, let it take one step while paused, or keep its steps seconds apart."""
        self.connect()
        return _reply(self.background.set_pace(paused, interval, single_step))

    def stop(self, confirmation: float = 1.0) -> bool:
        """Interrupt the robot and leave it in off. Return whether it confirmed within a time."""
        if self.background.ended:  # A program's last act after Ctrl-C must still get through.
            self.background = RobotClient(self.robot, self.name, self.background.changed)
        _reply(self.background.stop())
        return self.wait_for_stop(confirmation)

    def wait_for_stop(self, timeout: float) -> bool:
        """Return whether the robot confirms a stop in time."""
        return self.wait_until(lambda s: self.background.heard and s.phase != 'stopping', timeout)

    def close(self) -> None:
        """Drop the link. The robot carries on in its mode."""
        self.background.close()

    def __enter__(self) -> Teacher:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _await(self, policy: bool) -> None:
        """Wait for nodes that are still starting. The robot reports a policy that is gone."""
        self.connect()
        if policy:
            self.wait_until(lambda status: status.policy_alive, self._timeout / 3)


def _reply(call: Future[Reply]) -> Reply:
    # A call ends by its own deadline, unless ROS is shut down meanwhile.
    if not wait([call], timeout=10.0).done:
        raise NoReply('ROS was shut down before the robot answered')
    return call.result()
