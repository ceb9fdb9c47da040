"""What a protocol must provide to run on the TCP transport."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from cba_learner.errors import InputError
from cba_robot_bridges.tcp.lines import TOO_LONG, Lines

Send = Callable[[bytes], None]


@dataclass(frozen=True)
class Sensed:
    """A state, not yet checked against the task."""

    features: Mapping[str, Any]


@dataclass(frozen=True)
class Done:
    """An action has ended."""

    id: int
    ok: bool
    message: str = ''


@dataclass(frozen=True)
class Stopped:
    """The robot has obeyed every stop that it was sent."""


@dataclass(frozen=True)
class Fault:
    """A line made no sense, or the robot reports a fault of its own."""

    message: str


Event = Sensed | Done | Stopped | Fault


class Dialect(ABC):
    """One connection's protocol, with no socket in it."""

    # Whether the peer may be given commands, whether it is heard during actions too, and whether
    # it answers each stop.
    admitted = True
    beats = False
    confirms = False

    def __init__(self, send: Send) -> None:
        self._send = send
        self._lines = Lines()

    def feed(self, data: bytes) -> Iterator[Event]:
        """Give the events in some bytes. No input makes it raise."""
        for line in self._lines.feed(data):
            try:
                event = Fault(TOO_LONG) if line is None else self._read(line)
            except InputError as error:
                event = Fault(str(error))
            if event:
                yield event

    @abstractmethod
    def _read(self, line: bytes) -> Event | None:
        """Return what a line means, or raise an InputError."""

    @abstractmethod
    def greet(self) -> None:
        """Open the conversation with an admitted peer."""

    @abstractmethod
    def act(self, number: int, action: str, timeout: float) -> None:
        """Start an action."""

    @abstractmethod
    def stop(self) -> None:
        """Stop whatever runs."""

    @abstractmethod
    def tick(self, now: float) -> None:
        """Send what is periodic."""

    def complain(self, message: str) -> None:  # noqa: B027
        """Tell the peer what it did wrong, if the protocol has words for that."""
