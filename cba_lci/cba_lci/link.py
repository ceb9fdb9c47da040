"""The control loop's end of the link to a robot: its newest state, and the command under way."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cba_lci.noise import Noise
from cba_lci.wire import HEARTBEAT, SILENCE, UNFINISHED, Clock, Command, Report
from cba_learner.errors import InputError
from cba_learner.features import State
from cba_learner.task import Task


@dataclass(frozen=True)
class Outcome:
    """How an action ended."""

    command: Command
    ok: bool
    message: str


class RobotLink:
    """Gives only a state that is fresh, whole and from after the last action."""

    def __init__(
        self, task: Task, send: Callable[[Command], None], clock: Clock, state_timeout: float
    ) -> None:
        self.noise = Noise(task)
        self.command: Command | None = None
        self._task = task
        self._send = send
        self._clock = clock
        self._state_timeout = state_timeout
        self._sensors = [feature for feature in task.features if not feature.builtin]
        self._builtins = [feature for feature in task.features if feature.builtin]
        self._report: Report | None = None
        self._heard = self._sensed = self._sent = 0.0
        self._state: State | None = None
        self._fault = ''
        self._last: Outcome | None = None
        self._ended: dict[str, float] = {}

    @property
    def connected(self) -> bool:
        """Whether the bridge is heard, and reaches the robot."""
        return self._alive() and self._report is not None and self._report.connected

    @property
    def stopping(self) -> bool:
        """Whether a stop awaits the robot's confirmation."""
        asked = self.command is not None and self.command.stop
        return asked or (self._report is not None and self._report.result == 'stopping')

    def receive(self, report: Report) -> Outcome | None:
        """Take a bridge's report, and return the outcome of an action that it ends."""
        now, before = self._clock(), self._report
        self._report, self._heard = report, now
        same = before and (before.command, before.reading) == (report.command, report.reading)
        if report.reading:
            self._sensed = now - report.age
        elif not same:
            self._sensed = now
        if not same:
            self._read(report)
        command = self.command
        if command is None:
            return None
        if report.command == command.id:
            if report.result in UNFINISHED:
                return None
            return self._end(Outcome(command, report.result == 'ok', report.message))
        if command.stop or report.command == command.after:
            return None  # It has yet to arrive.
        return self._end(Outcome(command, False, 'the bridge restarted, or obeyed another'))

    def state(self) -> State | None:
        """Return the state to decide on, if the robot is ready for a command."""
        report, now = self._report, self._clock()
        if self.command or self._state is None or report is None or report.result in UNFINISHED:
            return None
        if now - self._sensed > self._state_timeout or not self.connected:
            return None
        if not self._builtins:
            return self._state
        state = self._state | self._own_values(now)
        return {name: state[name] for name in self._task.feature_names}

    def trouble(self) -> str:
        """Say what keeps the robot from having a state, beyond the usual wait for the next."""
        if self._report is None or not self._alive():
            return 'no word from its bridge'
        if self._report.problem or not self._report.connected:
            return self._report.problem or 'its bridge does not reach the robot'
        if self._report.result == 'stopping':
            return self._report.message
        age = self._clock() - self._sensed
        if not self.command and age > self._state_timeout:
            return f'its state is stale: none for over {self._state_timeout:g} s'
        return self._fault

    def act(self, step: int, action: str) -> None:
        """Send an action. Call this only while there is a state."""
        assert self._report is not None
        timeout = self._task.action(action).timeout
        self._issue(Command(step, False, action, timeout, self._report.command, self._report.clock))

    def stop(self, command_id: int) -> Outcome | None:
        """Send a stop, and return the outcome of the action that it interrupts."""
        outcome = self._end(Outcome(self.command, False, 'stopped')) if self.command else None
        self._issue(Command(command_id, stop=True))
        return outcome

    def tick(self) -> None:
        """Repeat the command under way."""
        if self.command and self._clock() - self._sent >= HEARTBEAT:
            self._issue(self.command)

    def _issue(self, command: Command) -> None:
        self.command, self._sent = command, self._clock()
        self._send(command)

    def _alive(self) -> bool:
        return self._clock() - self._heard <= SILENCE

    def _read(self, report: Report) -> None:
        self._state, self._fault = None, ''
        if report.reading:
            try:
                self._state = {f.name: f.clean(report.features.get(f.name)) for f in self._sensors}
            except InputError as error:
                self._fault = str(error)
            else:
                self.noise.add(self._state, report.command)

    def _end(self, outcome: Outcome) -> Outcome | None:
        self.command = None
        if outcome.command.stop:
            return None
        self._last, self._ended[outcome.command.action] = outcome, self._clock()
        return outcome

    def _own_values(self, now: float) -> State:
        values: State = dict.fromkeys(feature.name for feature in self._builtins)
        for feature in self._builtins if self._last else ():
            assert self._last is not None
            if feature.builtin == 'last_action':
                values[feature.name] = self._last.command.action
            elif feature.builtin == 'last_result':
                values[feature.name] = 'ok' if self._last.ok else 'failed'
            elif feature.since in self._ended:
                values[feature.name] = now - self._ended[feature.since]
        return values
