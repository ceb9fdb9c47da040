"""Checking someone's controller against the protocol."""

from __future__ import annotations

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from cba_learner.errors import InputError
from cba_learner.task import Action, Task
from cba_robot_bridges.sensing import clean_state, sensed
from cba_robot_bridges.tcp.bridge_types import OverTcp
from cba_robot_bridges.tcp.dialect import Dialect, Done, Event, Fault, Sensed, Stopped
from cba_robot_bridges.tcp.driver import IN_FLIGHT
from cba_robot_bridges.tcp.json_lines import JsonLines
from cba_robot_bridges.tcp.lines import printable
from cba_robot_bridges.tcp.transport import Connection, Transport

_BRIEF_TIMEOUT = 0.05


@dataclass(frozen=True)
class Finding:
    """The result of one check: ok, note or wrong."""

    verdict: str
    text: str


class _Wrong(Exception):
    """A check has failed, so that the later ones make no sense."""


class Probe:
    """Takes the bridge's place. It waits `patience` seconds for a connection."""

    def __init__(
        self, kind: OverTcp, settings: dict[str, Any], task: Task, robot: str, patience: float
    ) -> None:
        self._make = lambda send: kind.dialect(settings, task, robot, send)
        self._features = sensed(task)
        self._silence = settings['silence']
        self._patience = patience
        self._posts: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._transport = Transport(kind.address(settings), self._posts.put)
        self._connection: Connection | None = None
        self._dialect: Dialect = self._make(lambda data: None)
        self._events: list[Event] = []
        self._faults: dict[str, None] = {}
        self._why = 'no answer'

    def run(self, move: Action | None = None) -> Iterator[Finding]:
        """Make the checks. The robot is told to act only with `move`, and then three times."""
        with closing(self._transport):
            self._transport.start(self)
            try:
                yield from self._at_rest()
                if move and not self._faults:
                    yield from self._moving(move)
                yield from self._reconnecting()
            except _Wrong as wrong:
                # A bad line is the likelier cause of whatever then failed to come.
                self._faults = self._faults or {str(wrong): None}
            finally:
                self._dialect.stop()
        yield from (Finding('wrong', fault) for fault in list(self._faults)[:10])

    def opened(self, connection: Connection) -> None:
        if self._connection:
            connection.end('another controller is connected')
        else:
            self._connection, self._dialect = connection, self._make(connection.send)

    def received(self, connection: Connection, data: bytes) -> None:
        for event in self._dialect.feed(data) if connection is self._connection else ():
            self._events.append(event)
            if isinstance(event, Fault):
                self._faults[event.message] = None
            elif isinstance(event, Sensed):
                try:
                    clean_state(self._features, event.features)
                except InputError as error:
                    self._faults[str(error)] = None

    def closed(self, connection: Connection) -> None:
        if connection is self._connection:
            self._connection, self._why = None, f'the connection ended: {connection.why_ended}'

    def unreachable(self, why: str) -> None:
        self._why = why

    def _at_rest(self) -> Iterator[Finding]:
        self._connect()
        yield Finding('ok', f'connected at {self._transport.address}')
        state = self._expect(Sensed, 'no state came; end each line with a newline, and flush it')
        self._expect(Sensed, 'only one state came; keep sending them while idle')
        yield Finding('ok', 'states keep coming while it is idle')
        if unused := set(state.features) - {feature.name for feature in self._features}:
            yield Finding('note', f'the task does not use {printable(", ".join(sorted(unused)))}')
        if isinstance(self._dialect, JsonLines) and self._connection:
            for piece in (b'{"type": "from_a_later', b'_version"}\n{"type": "ping"}\n'):
                self._connection.send(piece)
                time.sleep(0.05)
            self._wait(lambda: False, IN_FLIGHT)
            self._expect(Sensed, 'no state after a line of an unknown type, sent in two pieces')
            yield Finding('ok', 'it ignores unknown types, and reads split and joined lines')
        if not self._dialect.beats:
            yield Finding('note', 'no pong: a lost link may go unnoticed until an action times out')
        if not self._dialect.confirms:
            yield Finding('note', 'no stopped: the next state is taken to confirm a stop')

    def _moving(self, action: Action) -> Iterator[Finding]:
        self._dialect.act(1_000_001, action.name, action.timeout)
        done = self._expect(Done, f'no done within the timeout of {action.name!r}', action.timeout)
        if done.id != 1_000_001:
            raise _Wrong(f'the done has the id {done.id}, but the act had 1000001')
        self._expect(Sensed, 'no state came after the done')
        yield Finding('ok' if done.ok else 'note', f'{action.name!r} ended with ok: {done.ok}')

        self._dialect.act(1_000_002, action.name, action.timeout)
        self._dialect.stop()
        self._rest('a stop during an action was not confirmed', Stopped)
        yield Finding('ok', 'a stop during an action is confirmed')

        if isinstance(self._dialect, JsonLines):
            self._dialect.act(1_000_003, action.name, _BRIEF_TIMEOUT)
            self._rest(f'it did not end an action by itself at a timeout of {_BRIEF_TIMEOUT} s')
            yield Finding('ok', 'it is idle again after an action with a very short timeout')

    def _reconnecting(self) -> Iterator[Finding]:
        if connection := self._connection:
            connection.end('the check hung up')
            self._wait(lambda: self._connection is not connection, self._patience)
        self._why = 'no answer'
        try:
            self._connect()
            self._expect(Sensed, 'no state came')
        except _Wrong as wrong:
            raise _Wrong(f'it does not come back after a lost connection: {wrong}') from None
        yield Finding('ok', 'it comes back after a lost connection')

    def _connect(self) -> None:
        if not self._wait(lambda: self._connection and self._dialect.admitted, self._patience):
            raise _Wrong('it was not admitted: check its token' if self._connection else self._why)
        self._dialect.greet()
        self._dialect.stop()

    def _rest(self, complaint: str, *also: type) -> None:
        """Expect a sign that the robot is idle again, by the rules that the bridge goes by."""
        self._events.clear()
        kinds = (Done, *also)
        if not self._wait(lambda: self._first(kinds), IN_FLIGHT):
            states = () if also and self._dialect.confirms else (Sensed,)
            self._expect((*kinds, *states), complaint, 1.0)
        self._expect(Sensed, 'no state came after an interrupted action')

    def _expect(self, kind: Any, complaint: str, seconds: float = 0.0) -> Any:
        self._events.clear()
        if event := self._wait(lambda: self._first(kind) or not self._connection, seconds):
            if event is not True:
                return event
            complaint += f' ({self._why})'
        raise _Wrong(complaint)

    def _first(self, kind: Any) -> Event | None:
        return next((event for event in self._events if isinstance(event, kind)), None)

    def _wait(self, condition: Callable[[], Any], seconds: float) -> Any:
        deadline = time.monotonic() + (seconds or self._silence)
        while not (result := condition()) and time.monotonic() < deadline:
            if self._connection and self._dialect.admitted:
                self._dialect.tick(time.monotonic())
            with suppress(queue.Empty):
                self._posts.get(timeout=0.05)()
        return result
