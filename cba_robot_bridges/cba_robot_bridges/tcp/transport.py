"""Sockets that connect or listen, and keep trying. All waiting happens in threads of their own."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol

Post = Callable[[Callable[[], object]], None]

MOST_CONNECTIONS = 16
_READ_SIZE = 1 << 14
_CONNECT_TIMEOUT = 3.0
_RETRY = 0.25


@dataclass(frozen=True)
class Address:
    """Where to connect, or to listen."""

    host: str
    port: int
    listen: bool = False

    def __str__(self) -> str:
        return f'[{self.host}]:{self.port}' if ':' in self.host else f'{self.host}:{self.port}'


class Connection:
    """One peer. No call blocks."""

    def __init__(self, stream: socket.socket, peer: Address) -> None:
        self.peer = peer
        self.why_ended = ''
        self._stream = stream

    def send(self, data: bytes) -> None:
        """Send now or never: a command must not wait in a queue of ours."""
        try:
            if self._stream.send(data, socket.MSG_DONTWAIT) < len(data):
                raise BlockingIOError
        except BlockingIOError:
            self.end('it does not read what it is sent')
        except OSError as error:
            self.end(_cause(error))

    def end(self, why: str) -> None:
        """Hang up. The owner is then told that the connection has closed."""
        self.why_ended = self.why_ended or why
        with suppress(OSError):
            self._stream.shutdown(socket.SHUT_RDWR)


class Owner(Protocol):
    """Whoever uses a transport. It is called only through `post`."""

    def opened(self, connection: Connection) -> None: ...

    def received(self, connection: Connection, data: bytes) -> None: ...

    def closed(self, connection: Connection) -> None: ...

    def unreachable(self, why: str) -> None: ...


class Transport:
    """Hands each connection's bytes to an owner, and stays at most two reads ahead of it."""

    def __init__(self, address: Address, post: Post) -> None:
        self.address = address
        self._post = post
        self._closing = threading.Event()
        self._connections: set[Connection] = set()
        self._room = threading.Semaphore(MOST_CONNECTIONS)
        self._server: socket.socket | None = None

    def start(self, owner: Owner) -> None:
        """Begin to connect, or to listen."""
        self._owner = owner
        threading.Thread(target=self._keep_trying, daemon=True).start()

    def close(self) -> None:
        """Hang up on everyone. The owner is called no more."""
        self._closing.set()
        for connection in list(self._connections):
            connection.end('the bridge was shut down')
        if self._server:
            with suppress(OSError):
                self._server.shutdown(socket.SHUT_RDWR)

    def _keep_trying(self) -> None:
        address = self.address
        attempt, verb = (self._listen, 'listen on') if address.listen else (self._dial, 'reach')
        while not self._closing.is_set():
            try:
                attempt()
            except (OSError, UnicodeError) as error:
                self._tell(self._owner.unreachable, f'cannot {verb} {address}: {_cause(error)}')
            self._closing.wait(_RETRY)

    def _dial(self) -> None:
        address = self.address
        with socket.create_connection((address.host, address.port), _CONNECT_TIMEOUT) as stream:
            # With no listener on a local port, TCP can connect a socket to itself.
            if stream.getsockname() != stream.getpeername():
                self._serve(stream, address)

    def _listen(self) -> None:
        address = self.address
        family = socket.AF_INET6 if ':' in address.host else socket.AF_INET
        with socket.create_server((address.host, address.port), family=family) as self._server:
            self._tell(self._owner.unreachable, f'no controller has connected to {address}')
            while not self._closing.is_set():
                stream, peer = self._server.accept()
                if self._room.acquire(blocking=False):
                    arguments = stream, Address(*peer[:2])
                    threading.Thread(target=self._host, args=arguments, daemon=True).start()
                else:
                    stream.close()

    def _host(self, stream: socket.socket, peer: Address) -> None:
        with stream:
            self._serve(stream, peer)
        self._room.release()

    def _serve(self, stream: socket.socket, peer: Address) -> None:
        connection = Connection(stream, peer)
        self._connections.add(connection)
        try:
            stream.settimeout(None)
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            taken = self._hand(self._owner.opened, connection)
            while not self._closing.is_set() and (data := stream.recv(_READ_SIZE)):
                # A peer that uses Nagle's algorithm holds its next line until this is acknowledged.
                if hasattr(socket, 'TCP_QUICKACK'):
                    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                before, taken = taken, self._hand(self._owner.received, connection, data)
                self._await(before)
            connection.end('it hung up')
        except OSError as error:
            connection.end(_cause(error))
        self._tell(self._owner.closed, connection)
        self._connections.discard(connection)

    def _tell(self, method: Callable[..., None], *arguments: object) -> None:
        """Call the owner in its own thread, and wait until it has returned."""
        self._await(self._hand(method, *arguments))

    def _hand(self, method: Callable[..., None], *arguments: object) -> threading.Event:
        taken = threading.Event()
        if not self._closing.is_set():
            self._post(partial(self._deliver, partial(method, *arguments), taken.set))
        return taken

    def _await(self, taken: threading.Event) -> None:
        while not (self._closing.is_set() or taken.wait(1.0)):
            pass

    def _deliver(self, call: Callable[[], None], then: Callable[[], None]) -> None:
        try:
            if not self._closing.is_set():
                call()
        finally:
            then()


def _cause(error: Exception) -> str:
    return (getattr(error, 'strerror', None) or str(error)).lower()
