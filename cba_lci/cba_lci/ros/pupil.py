"""A scripted lesson's way to a robot whose control loop and policy are nodes."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Mapping, Sized
from typing import Any

from cba_lci.lesson import Move
from cba_lci.local import Puppet
from cba_lci.records import Status
from cba_lci.ros.bridge_node import BridgeNode
from cba_lci.ros.teacher import Teacher
from cba_learner.errors import NoReply
from cba_learner.ros.runtime import client_runtime
from cba_learner.task import Task

_PATIENCE = 120.0


class ScriptedTeacher:
    """What every pupil behind nodes needs of its teacher. `check` raises if waiting is in vain."""

    def __init__(self, robot: str, check: Callable[[], object]) -> None:
        self._teacher = Teacher(robot, 'script')
        self._check = check

    def correct(self, step: int, action: str) -> None:
        self._teacher.correct(action, step)
        self._learned()

    def _await_nodes(self) -> None:
        self._wait(lambda status: status.policy_alive and status.phase != 'disconnected')

    def _answer_until(self, moves: Sized, answer: Callable[[], str]) -> bool:
        """Answer requests until there is a move, and return whether there were any."""
        asked = False
        while not moves:
            self._wait(lambda status: moves or status.request)
            if not moves and (request := self._teacher.status.request):
                asked = True
                self._teacher.demonstrate(answer(), request)
                self._learned()
        return asked

    def _learned(self) -> None:
        """Keep in lock-step: other robots of this policy must not get the previous model."""
        self._wait(lambda status: not status.training)

    def _wait(self, condition: Callable[[Status], object]) -> None:
        began = time.monotonic()
        while not self._teacher.wait_until(condition, 0.5):
            self._persist(time.monotonic() - began)

    def _persist(self, waited: float) -> None:
        """Raise unless it is worth waiting on."""
        self._check()
        status = self._teacher.status
        if waited > _PATIENCE or status.policy.problem:
            raise NoReply(f'{self._teacher.robot} makes no progress. {status.describe()}')


class RosPupil(ScriptedTeacher):
    """Is the robot's bridge and its teacher at once."""

    def __init__(self, robot: str, task: Task, check: Callable[[], object] = lambda: None) -> None:
        super().__init__(robot, check)
        self._runtime = client_runtime()[0].lane()
        self._actions: deque[tuple[int, str]] = deque()
        self._puppet = Puppet(self._acted)
        BridgeNode(self._runtime, robot, task, lambda _: self._puppet)
        self._runtime.start()

    def set_mode(self, mode: str) -> None:
        self._await_nodes()
        self._teacher.set_mode(mode)

    def step(self, state: Mapping[str, Any], answer: Callable[[], str]) -> Move:
        self._runtime.post(lambda: self._puppet.show(state))
        asked = self._answer_until(self._actions, answer)
        return Move(*self._actions.popleft(), asked)

    def _acted(self, action: str) -> None:
        with self._teacher.background.changed:
            self._actions.append((self._puppet.bridge.command, action))
            self._teacher.background.changed.notify_all()
