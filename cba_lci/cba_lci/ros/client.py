"""A teacher's link to one robot, with calls that never wait."""

from __future__ import annotations

import json
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from std_msgs.msg import String

from cba_lci.records import Refused, Reply, Request, Status
from cba_lci.ros import conversions
from cba_lci.ros.listener import Listener
from cba_learner.errors import CbaError, InputError
from cba_learner.records import new_id
from cba_learner.ros.conversions import features_message
from cba_learner.ros.endpoints import LATCHED, Caller
from cba_learner.task import Task
from cba_msgs import msg, srv

_SERVICES = {
    'demonstrate': srv.Demonstrate,
    'correct': srv.Correct,
    'undo': srv.Undo,
    'set_mode': srv.SetMode,
    'set_pace': srv.SetPace,
    'stop': srv.Stop,
}
_SILENCE = 2.0
# Longer than the robot waits for its policy, so that its own account of a failure arrives.
_TIMEOUT = 4.5
# An executor slows down with every robot that it has, so a fleet is spread over several.
_LANES, _PER_LANE = 16, 4
_clients = count()


class RobotClient(Listener):
    """Each call returns a future of its Reply, which fails with Refused or NoReply.

    Any thread may use it. `changed` is notified of each new status.
    """

    def __init__(self, robot: str, name: str, changed: threading.Condition) -> None:
        super().__init__(next(_clients) // _PER_LANE % _LANES)
        self.robot = robot
        self.task: Task | None = None
        self.changed = changed
        self._name = name
        self._status = Status(cause='no word from its control loop')
        self._message: Any = None
        self._heard = -float('inf')
        self._callers: dict[str, Caller] = {}
        self.listen(String, f'/{robot}/task', self._on_task, LATCHED)
        self.listen(msg.Status, f'/{robot}/status', self._on_status, LATCHED)
        self._runtime.post(lambda: self._caller('stop'))

    @property
    def ended(self) -> bool:
        """Whether ROS was shut down under it, as rclpy does on Ctrl-C."""
        return not self._runtime.context.ok()

    @property
    def heard(self) -> bool:
        """Whether the robot's control loop has been heard lately."""
        return time.monotonic() - self._heard <= _SILENCE

    @property
    def status(self) -> Status:
        """The newest status. While the control loop is silent, the robot is disconnected."""
        status = self._status
        if self.heard:
            return status
        phase = 'stopping' if status.phase == 'stopping' else 'disconnected'
        return replace(status, phase=phase, cause='no word from its control loop', state={})

    @property
    def waited(self) -> float:
        """For how long its request has waited by now, in seconds."""
        return self._status.waited + time.monotonic() - self._heard

    def prepare(self) -> None:
        """Link up ahead of the first answer, which otherwise waits for discovery."""
        self._runtime.post(lambda: self._caller('demonstrate'))

    def demonstrate(self, action: object, request: Request, shown: float = 0.0) -> Future[Reply]:
        """Answer a request, which has been on screen for `shown` seconds."""
        features = features_message(request.state)
        fields = {'step': request.step, 'features': features, 'shown': float(shown)}
        return self._call('demonstrate', action=str(action), **fields)

    def correct(self, action: object, step: int) -> Future[Reply]:
        """Give the right action for a recent step."""
        if not 0 < step < 2**63:
            raise InputError(f'{step!r} is not the id of a step')
        return self._call('correct', step=step, action=str(action))

    def undo(self, redo: bool = False) -> Future[Reply]:
        """Retract this teacher's last demonstration, or put it back."""
        return self._call('undo', redo=redo)

    def set_mode(self, mode: str) -> Future[Reply]:
        """Change the mode."""
        return self._call('set_mode', mode=str(mode))

    def set_pace(self, paused: bool, interval: float, single_step: bool = False) -> Future[Reply]:
        """Pause, single-step or slow down the steps that the policy decides."""
        return self._call(
            'set_pace', paused=paused, interval=float(interval), single_step=single_step
        )

    def stop(self) -> Future[Reply]:
        """Interrupt the robot, and leave it in mode off."""
        return self._call('stop')

    def _release(self) -> None:
        super()._release()
        while self._callers:
            self._callers.popitem()[1].close()

    def _caller(self, name: str) -> Caller:
        if name not in self._callers:
            path, who = f'/{self.robot}/{name}', f'robot {self.robot!r}'
            self._callers[name] = Caller(self._runtime, self._node, _SERVICES[name], path, who)
        return self._callers[name]

    def _call(self, name: str, **fields: Any) -> Future[Reply]:
        # With no status seen, the call must not pass for one from a tool that gives no clock.
        call = msg.Call(id=new_id(), teacher=self._name, clock=self._status.clock or -1.0)
        request = _SERVICES[name].Request(call=call, **fields)
        future: Future[Reply] = Future()

        def done(response: Any) -> None:
            if isinstance(response, CbaError):
                future.set_exception(response)
                return
            self._on_status(response.reply.status)
            if response.reply.ok:
                future.set_result(conversions.reply_from(response.reply))
            else:
                future.set_exception(Refused(response.reply.message))

        self._runtime.post(lambda: self._caller(name).call(request, done, _TIMEOUT))
        return future

    def _on_task(self, message: String) -> None:
        with suppress(ValueError, RecursionError):
            self.task = _task(message.data)
            if self._message is not None:
                self._on_status(self._message)

    def _on_status(self, message: msg.Status) -> None:
        if self.heard and message.clock < self._status.clock:
            return  # A reply has overtaken it.
        self._message = message
        # A status that does not fit is ahead of the task's message, which brings it up again.
        with suppress(InputError), self.changed:
            if self.task is not None:
                self._status = conversions.status_from(message, self.task)
                self._heard = time.monotonic()
                self.changed.notify_all()


@lru_cache(maxsize=32)
def _task(definition: str) -> Task:
    return Task.from_dict(json.loads(definition))
