"""What the benchmarks of real nodes share: a running configuration, and a TCP controller."""

from __future__ import annotations

import json
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select
from typing import Any

from cba_bringup import demos
from cba_bringup.config import Config


@contextmanager
def configured(task: dict[str, Any], *robots: dict[str, Any]) -> Iterator[Config]:
    """Write a configuration into a folder that is removed afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        yield demos.write({'tasks': {'task': task}, 'robots': list(robots)}, Path(folder))


def wait(condition: Callable[[], Any], timeout: float = 120.0) -> Any:
    """Wait until a condition gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError('the nodes made no progress')
        time.sleep(0.005)
    return result


class Controller(threading.Thread):
    """A robot that knows only the protocol's basic lines. An action takes `duration` seconds.

    `acted` is called with each action, and the seconds since the first state before it was sent.
    """

    def __init__(self, sense: Callable[[], dict[str, Any]], acted: Callable[[str, float], None]):
        super().__init__(daemon=True)
        self.duration = 0.0
        self.moving = False
        self._sense, self._acted = sense, acted
        self._server = socket.create_server(('127.0.0.1', 0))
        self.bridge = {'type': 'tcp', 'host': '127.0.0.1', 'port': self._server.getsockname()[1]}
        self.start()

    def run(self) -> None:
        while True:
            with suppress(OSError), self._server.accept()[0] as link:
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._serve(link)
            self.moving = False

    def _serve(self, link: socket.socket) -> None:
        pending, act, began, sensed = b'', {}, 0.0, 0.0
        while True:
            out = []
            if self.moving and time.monotonic() - began >= self.duration:
                self.moving = False
                out.append({'type': 'done', 'id': act['id'], 'ok': True})
            if not self.moving:
                out.append({'type': 'state', 'features': self._sense()})
                lines = ''.join(f'{json.dumps(message)}\n' for message in out).encode()
                sensed = sensed or time.monotonic()
                link.sendall(lines)
            if select([link], [], [], 0.005 if self.moving else 0.1)[0]:
                if not (data := link.recv(65536)):
                    return
                *received, pending = (pending + data).split(b'\n')
                for message in map(json.loads, received):
                    if message['type'] == 'act':
                        act, began, self.moving = message, time.monotonic(), True
                        self._acted(act['action'], began - sensed)
                        sensed = 0.0
                    self.moving &= message['type'] != 'stop'
