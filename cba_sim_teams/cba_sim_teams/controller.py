"""A simulated robot's end of the TCP protocol."""

from __future__ import annotations

import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cba_learner.errors import InputError
from cba_sim_teams.world import Sensed

HOST = '127.0.0.1'


def free_ports(count: int) -> list[int]:
    """Return ports on which nothing listens now."""
    servers = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in servers]
    for server in servers:
        server.close()
    return ports


class Controller:
    """Listens for its bridge, and never blocks. `action` is what it has been told to do, until
    that is `done` or stopped, or the bridge is gone."""

    def __init__(self, port: int) -> None:
        self.action: str | None = None
        self.connected = False
        try:
            self._server = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f'cannot listen on port {port}: {error.strerror}') from None
        self._server.setblocking(False)
        self._stream = self._server
        self._unread = b''
        self._id = 0

    def fileno(self) -> int:
        """Return what to wait on before the next `poll`."""
        return self._stream.fileno()

    def poll(self) -> None:
        """Take what the bridge has sent."""
        for message in self._receive():
            match message['type']:
                case 'act':
                    self._id, self.action = message['id'], message['action']
                case 'stop':
                    self.action = None
                    self._send(type='stopped')

    def report(self, features: Sensed) -> None:
        """Send a state."""
        self._send(type='state', features=dict(features))

    def done(self, ok: bool = True) -> None:
        """End the action, if there is one."""
        if self.action is not None:
            self.action = None
            self._send(type='done', id=self._id, ok=ok)

    def close(self) -> None:
        """Hang up, and listen no more."""
        self._hang_up()
        self._server.close()

    def _receive(self) -> Iterator[dict[str, Any]]:
        try:
            if not self.connected:
                self._stream, self.connected = self._server.accept()[0], True
                self._stream.setblocking(False)
                self._stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            data = self._stream.recv(1 << 16)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b''
        *lines, self._unread = (self._unread + data).split(b'\n')
        for line in lines:
            with suppress(ValueError):
                yield json.loads(line)
        if not data:
            self._hang_up()

    def _send(self, **message: Any) -> None:
        try:
            if self.connected:
                self._stream.sendall(json.dumps(message).encode() + b'\n')
        except OSError:
            self._hang_up()

    def _hang_up(self) -> None:
        if self.connected:
            self._stream.close()
        self._stream, self.connected, self.action, self._unread = self._server, False, None, b''
