"""The robot's end of the link to a control loop: what every bridge and simulator shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from cba_lci.picture import Picture
from cba_lci.wire import HEARTBEAT, SILENCE, UNFINISHED, Clock, Command, Report
from cba_learner.errors import unknown
from cba_learner.task import Task

# A fast sensor is passed on no more often than this, in seconds.
SHORTEST_INTERVAL = 0.02
_RETIRED = 'the bridge was shut down'


class Driver(ABC):
    """One kind of robot. It reports to its `bridge`, in the thread that calls it."""

    bridge: Bridge

    def start(self) -> None:  # noqa: B027
        """Begin to sense: call `bridge.sense` with each state, or `bridge.trouble`."""

    @abstractmethod
    def act(self, action: str, timeout: float) -> None:
        """Start an action, and call `bridge.finish` when it has ended."""

    @abstractmethod
    def halt(self) -> None:
        """Stop whatever runs, and call `bridge.halted` once the robot has confirmed."""

    def tick(self) -> None:  # noqa: B027
        """Do periodic work. This is called about ten times a second."""

    def picture(self) -> Picture | None:
        """Draw the robot's world, if it is simulated. This is called only while someone looks."""
        return None

    def close(self) -> None:  # noqa: B027
        """Release the robot. No action runs by then, or it has been told to halt."""


class Bridge:
    """Carries out each command at most once, and stops an action that nobody commands any more."""

    def __init__(
        self,
        task: Task,
        driver: Driver,
        publish: Callable[[Report], None],
        clock: Clock,
        rng: Random,
    ) -> None:
        self.task = task
        self.driver = driver
        self._publish = publish
        self._clock = clock
        self.command = rng.getrandbits(52)
        self._result, self._message = 'ok', ''
        self._after_halt = 'stopped'
        self._deadline = self._heard = 0.0
        self._connected, self._problem = True, ''
        self._features: Mapping[str, Any] | None = None
        self._reading = 0
        self._sensed: float | None = None
        self._sent = -HEARTBEAT
        self._unsent = self._retired = False
        driver.bridge = self

    @property
    def busy(self) -> bool:
        """Whether an action runs, or a stop is not yet confirmed."""
        return self._result in UNFINISHED

    @property
    def problem(self) -> str:
        """Why there is no state, if something is wrong."""
        return self._problem

    def sense(self, features: Mapping[str, Any], paused: bool = False) -> None:
        """Pass on a state. In a `paused` world it does not age. During an action it is dropped."""
        self._connected, self._problem = True, ''
        if self.busy or self._retired:
            return
        first = self._features is None
        self._features, self._reading, self._unsent = features, self._reading + 1, True
        self._sensed = None if paused else self._clock()
        if first or self._clock() - self._sent >= SHORTEST_INTERVAL:
            self._report()

    def trouble(self, problem: str, connected: bool = True) -> None:
        """Say why there is no state. The robot holds still until the next `sense`."""
        news = (problem, connected) != (self._problem, self._connected)
        self._features, self._problem, self._connected = None, problem, connected
        if news:
            self._report()

    def finish(
        self,
        ok: bool,
        message: str = '',
        then: Mapping[str, Any] | None = None,
        paused: bool = False,
        state_follows: bool = False,
    ) -> None:
        """End the running action. `then` is the state after it, if that is already known.

        With `state_follows`, the end is reported with the next state, or else at the next tick.
        """
        if self._result == 'running':
            self._result, self._message = 'ok' if ok else 'failed', message
            if then is not None:
                self.sense(then, paused)
            elif state_follows:
                self._unsent = True
            else:
                self._report()

    def halted(self) -> None:
        """Confirm that the robot stands still."""
        if self._result == 'stopping':
            self._result = self._after_halt
            self._report()

    def abort(self, message: str) -> None:
        """Stop the running action, which has then failed."""
        if self._result == 'running':
            self._halt('failed', message)

    def receive(self, command: Command) -> None:
        """Take a command, or a repeat of one."""
        now = self._clock()
        if command.id == self.command:
            self._heard = now
        elif command.stop:
            self.command = command.id
            self._halt('stopped', 'stopped')
        elif command.after == self.command and not (self.busy or self._retired):
            self.command = command.id
            if objection := self._objection(command, now):
                self._result, self._message = 'failed', objection
                self._report()
                return
            self._result, self._message = 'running', ''
            self._heard, self._deadline = now, now + command.timeout
            self._start(command)

    def tick(self) -> None:
        """Watch over the running action, and keep the control loop informed."""
        now = self._clock()
        if now > self._deadline:
            self.abort('it timed out')
        elif now - self._heard > SILENCE:
            self.abort('whatever commanded it fell silent')
        self.driver.tick()
        if self._unsent or now - self._sent >= HEARTBEAT:
            self._report()

    def retire(self) -> None:
        """Stop the robot, and take no more actions."""
        self._retired = True
        self.abort(_RETIRED)

    def close(self) -> None:
        """Stop the robot, release it, and say goodbye."""
        self.retire()
        self.driver.close()
        self.trouble(_RETIRED, connected=False)

    def _start(self, command: Command) -> None:
        self._features = None
        self.driver.act(command.action, command.timeout)

    def _objection(self, command: Command, now: float) -> str:
        if command.action not in self.task.action_names:
            return unknown('action', command.action, self.task.action_names)
        if not 0 <= now - command.clock <= SILENCE:
            return 'the command came too late'
        if not 0 < command.timeout < float('inf'):
            return 'the command has no timeout'
        return self._problem or ('' if self._connected else 'the robot is not connected')

    def _halt(self, result: str, message: str) -> None:
        self._result, self._message, self._features = 'stopping', message, None
        self._after_halt = result
        self.driver.halt()
        if self._result == 'stopping':
            self._report()

    def _report(self) -> None:
        now = self._sent = self._clock()
        self._unsent = False
        self._publish(
            Report(
                *(now, self.command, self._result, self._message, self._connected, self._problem),
                reading=0 if self._features is None else self._reading,
                age=0.0 if self._sensed is None else now - self._sensed,
                features=self._features or {},
            )
        )
