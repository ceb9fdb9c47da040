"""A scripted lesson's way to a robot whose control loop and policy are nodes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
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


class RosPupil:
    """Is the robot's bridge and its teacher at once. `check` raises if waiting is in vain."""

    def __init__(self, robot: str, task: Task, check: Callable[[], object] = lambda: None) -> None:
        self._runtime, _ = client_runtime()
        self._check = check
        self._teacher = Teacher(robot, 'script')
        self._actions: deque[tuple[int, str]] = deque()
        self._puppet = Puppet(self._acted)
        self._runtime.call(lambda: BridgeNode(self._runtime, robot, task, lambda _: self._puppet))

    def set_mode(self, mode: str) -> None:
        self._wait(lambda status: status.policy_alive and status.phase != 'disconnected')
        self._teacher.set_mode(mode)

    def step(self, state: Mapping[str, Any], answer: Callable[[], str]) -> Move:
        self._runtime.post(lambda: self._puppet.show(state))
        asked = False
        while not self._actions:
            self._wait(lambda status: self._actions or status.request)
            if not self._actions and (request := self._teacher.status.request):
                asked = True
                self._teacher.demonstrate(answer(), request)
                self._learned()
        return Move(*self._actions.popleft(), asked)

    def correct(self, step: int, action: str) -> None:
        self._teacher.correct(action, step)
        self._learned()

    def _learned(self) -> None:
        """Keep in lock-step: other robots of this policy must not get the previous model."""
        self._wait(lambda status: not status.training)

    def _acted(self, action: str) -> None:
        with self._teacher.background.changed:
            self._actions.append((self._puppet.bridge.command, action))
            self._teacher.background.changed.notify_all()

    def _wait(self, condition: Callable[[Status], object]) -> None:
        for _ in range(int(_PATIENCE / 0.5)):
            if self._teacher.wait_until(condition, 0.5):
                return
            self._check()
            if self._teacher.status.policy.problem:
                break
        raise NoReply(f'{self._teacher.robot} makes no progress. {self._teacher.status.describe()}')
