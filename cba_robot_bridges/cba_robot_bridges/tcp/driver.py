"""The driver of a robot behind a TCP connection, in any dialect."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from cba_lci.bridge import Driver
from cba_lci.wire import Clock
from cba_learner.errors import InputError
from cba_learner.task import Task
from cba_robot_bridges.sensing import clean_state, sensed
from cba_robot_bridges.tcp.dialect import Dialect, Done, Event, Fault, Send, Sensed, Stopped
from cba_robot_bridges.tcp.transport import Connection, Transport

# Seconds after a command in which a state may still be from before it.
IN_FLIGHT = 0.3
# So many later states show that a controller keeps streaming through the running action.
_STREAMING = 3
_COMPLAINT_INTERVAL = 1.0
# Seconds for which a new connection waits for the old one to close, as when a robot restarts.
_HANDOVER = 1.0


@dataclass
class _Peer:
    connection: Connection
    dialect: Dialect
    heard: float


@dataclass
class _Motion:
    """An action that the robot may still be carrying out."""

    number: int
    began: float
    deadline: float
    states: int = 0


class TcpDriver(Driver):
    """Sends each action once, on the connection of that moment, and opens each one with a stop.

    A robot that has been silent for `silence` seconds counts as gone, and after twice as long its
    connection is given up.
    """

    def __init__(
        self,
        task: Task,
        transport: Transport,
        dialect: Callable[[Send], Dialect],
        silence: float,
        clock: Clock,
        rng: Random,
        warn: Callable[[str], object],
    ) -> None:
        self._features = sensed(task)
        self._transport = transport
        self._dialect = dialect
        self._silence = silence
        self._clock = clock
        self._warn = warn
        self._peers: dict[Connection, _Peer] = {}
        self._robot: _Peer | None = None
        self._silent = False
        # Small enough for a microcontroller's integers, and unlike those of an earlier run.
        self._number = rng.randrange(1 << 30)
        self._motion: _Motion | None = None
        self._stop_sent: float | None = None
        self._complained = -math.inf

    def start(self) -> None:
        self.unreachable(f'not yet connected at {self._transport.address}')
        self._transport.start(self)

    def act(self, action: str, timeout: float) -> None:
        if self._robot is None or self._stop_sent is not None:
            self.bridge.finish(False, 'the robot is not ready')
            return
        now = self._clock()
        self._number = (self._number + 1) % (1 << 31)
        self._motion = _Motion(self._number, now, now + timeout)
        self._robot.dialect.act(self._number, action, timeout)

    def halt(self) -> None:
        self._stop_sent = self._clock()
        if self._robot:
            self._robot.dialect.stop()

    def tick(self) -> None:
        now = self._clock()
        for peer in list(self._peers.values()):
            if peer is not self._robot and peer.connection in self._peers:
                self._consider(peer)
        if robot := self._robot:
            robot.dialect.tick(now)
            quiet, why = now - self._due(robot), f'silent for over {self._silence:g} s'
            if quiet > 2 * self._silence:
                robot.connection.end(f'it was {why}')
            elif quiet > self._silence and not self._silent:
                self._silent = True
                self._lose(f'the robot at {robot.connection.peer} has been {why}')
                self.halt()

    def close(self) -> None:
        self._transport.close()

    def opened(self, connection: Connection) -> None:
        peer = _Peer(connection, self._dialect(connection.send), self._clock())
        self._peers[connection] = peer
        self._consider(peer)

    def received(self, connection: Connection, data: bytes) -> None:
        if (peer := self._peers.get(connection)) is None:
            return
        events: list[Event] = []
        for event in peer.dialect.feed(data):
            if isinstance(event, Fault) and not peer.dialect.admitted:
                self._refuse(peer, event.message)
                return
            if isinstance(event, Sensed) and events and isinstance(events[-1], Sensed):
                events.pop()  # Only the newest counts.
            events.append(event)
        if peer is not self._robot:
            self._consider(peer)
        if peer is self._robot:
            peer.heard, self._silent = self._clock(), False
            self._follow(events)

    def closed(self, connection: Connection) -> None:
        peer = self._peers.pop(connection, None)
        if peer and peer is self._robot:
            self._robot = None
            self._lose(f'lost the robot at {connection.peer}: {connection.why_ended}')

    def unreachable(self, why: str) -> None:
        if self._robot is None:
            self.bridge.trouble(why, connected=False)

    def _consider(self, peer: _Peer) -> None:
        """Make a newcomer the robot, let it wait, or turn it away."""
        waited = self._clock() - peer.heard
        if not peer.dialect.admitted:
            if waited > self._silence:
                self._refuse(peer, 'it sent no token')
        elif self._robot is None or self._silent:
            self._adopt(peer)
        elif waited > _HANDOVER:
            self._refuse(peer, 'another controller is connected')

    def _adopt(self, peer: _Peer) -> None:
        if self._robot:
            self._robot.connection.end('it was replaced')
            del self._peers[self._robot.connection]
        self._robot, self._silent, peer.heard = peer, False, self._clock()
        peer.dialect.greet()
        self.halt()
        self.bridge.trouble(f'the robot at {peer.connection.peer} has sent no state yet')

    def _refuse(self, peer: _Peer, why: str) -> None:
        peer.dialect.complain(why)
        peer.connection.end(why)
        del self._peers[peer.connection]
        problem = f'refused a controller at {peer.connection.peer.host}: {why}'
        self.unreachable(problem)
        if self._may_complain():
            self._warn(problem)

    def _lose(self, why: str) -> None:
        self._warn(why)
        self.bridge.trouble(why, connected=False)
        self.bridge.finish(False, why)
        if self._motion:
            self._motion.deadline = -math.inf  # It excuses no more silence.

    def _due(self, robot: _Peer) -> float:
        """Return when silence began to count. A basic controller says nothing while it acts."""
        motion = self._motion
        if motion is None or robot.dialect.beats or motion.states >= _STREAMING:
            return robot.heard
        return max(robot.heard, motion.deadline)

    def _follow(self, events: list[Event]) -> None:
        for event in events:
            match event:
                case Sensed(features) if self._at_rest():
                    try:
                        self.bridge.sense(clean_state(self._features, features))
                    except InputError as error:
                        self._fault(str(error))
                case Done(number, ok, message) if self._motion and number == self._motion.number:
                    self._motion = None
                    if self._stop_sent is None:
                        self.bridge.finish(ok, message, state_follows=True)
                    else:
                        self._confirm()
                case Stopped() if self._stop_sent is not None:
                    self._confirm()
                case Fault(message):
                    self._fault(message)

    def _at_rest(self) -> bool:
        """Take note of a state, and return whether the robot was idle in it.

        In the basic protocol a state says that the robot is idle, so one confirms a stop.
        """
        assert self._robot is not None
        now, motion = self._clock(), self._motion
        if self._stop_sent is None:
            if motion and now - motion.began > IN_FLIGHT:
                motion.states += 1
            return motion is None
        if self._robot.dialect.confirms or (motion and now - self._stop_sent < IN_FLIGHT):
            return False
        self._confirm()
        return True

    def _confirm(self) -> None:
        self._motion = self._stop_sent = None
        self.bridge.halted()

    def _fault(self, message: str) -> None:
        assert self._robot is not None
        self.bridge.trouble(message)
        if self._may_complain():
            self._warn(message)
            self._robot.dialect.complain(message)

    def _may_complain(self) -> bool:
        now = self._clock()
        if due := now - self._complained >= _COMPLAINT_INTERVAL:
            self._complained = now
        return due
