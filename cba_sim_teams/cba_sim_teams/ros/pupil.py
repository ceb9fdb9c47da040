"""A scripted lesson's way to a robot behind a TCP bridge, which hears its teammates over ROS."""

from __future__ import annotations

import select
import time
from collections import deque
from collections.abc import Callable

from cba_lci.lesson import Move
from cba_lci.records import Status
from cba_lci.ros.pupil import ScriptedTeacher
from cba_lci.ros.watcher import STEPS
from cba_learner.task import Task
from cba_msgs import msg
from cba_sim_teams.controller import Controller
from cba_sim_teams.world import Sensed


class TcpPupil(ScriptedTeacher):
    """Is the robot's controller and its teacher at once.

    The robot is paused, and is granted each step once its state has all that its teammates said.
    """

    def __init__(
        self, robot: str, task: Task, controller: Controller, check: Callable[[], object]
    ) -> None:
        super().__init__(robot, check)
        self._task = task
        self._controller = controller
        self._steps: deque[msg.Step] = deque()
        self._teacher.background.listen(msg.Step, f'/{robot}/steps', self._stepped, STEPS)

    def set_mode(self, mode: str) -> None:
        self._poll(lambda: self._controller.connected)
        self._await_nodes()
        # Setting a mode ends a pause, but keeps the interval between steps.
        self._teacher.set_pace(paused=True, interval=60)
        self._teacher.set_mode(mode)
        self._teacher.set_pace(paused=True)

    def show(self, state: Sensed) -> None:
        """End the last action, and report the robot's own part of a state."""
        self._controller.poll()
        self._controller.done()
        self._controller.report({name: state[name] for name in self._task.own.feature_names})

    def step(self, state: Sensed, answer: Callable[[], str]) -> Move:
        expected = self._task.state(state)

        def arrived() -> bool:
            self.show(state)  # A bridge passes over a state that comes too soon after the last.
            status = self._status()
            return status.phase == 'idle' and status.state == expected

        def sent() -> bool:
            self.show(state)  # Sending ends with the next state.
            return self._status().phase != 'acting'

        self._poll(arrived)
        self._teacher.set_pace(paused=True, single_step=True)
        asked = self._answer_until(self._steps, answer)
        step = self._steps.popleft()
        if self._task.action(step.action).send:
            self._poll(sent)
        else:
            self._poll(lambda: self._controller.action or self._stalled(step))
        return Move(step.id, self._controller.action or step.action, asked)

    def _stalled(self, step: msg.Step) -> bool:
        """Whether a bridge that was held up has refused or stopped a step."""
        status = self._teacher.status
        return status.last_step == step.id and status.phase != 'acting'

    def _status(self) -> Status:
        """Return the status as it is now. Any call's reply brings it."""
        self._teacher.set_pace(paused=True)
        return self._teacher.status

    def _poll(self, condition: Callable[[], object]) -> None:
        self._controller.poll()
        began = time.monotonic()
        while not condition():
            waited = time.monotonic() - began
            self._persist(waited)
            select.select([self._controller], [], [], min(0.002 + waited / 2, 0.1))
            self._controller.poll()

    def _stepped(self, step: msg.Step) -> None:
        with self._teacher.background.changed:
            self._steps.append(step)
            self._teacher.background.changed.notify_all()
