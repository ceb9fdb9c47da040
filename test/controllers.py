"""Controllers on real sockets, for tests of the TCP bridge."""

import json
import socket
import threading
import time
from contextlib import suppress

MINIMAL_TASK = {
    'features': [
        {'name': 'front', 'unit': 'm'},
        {'name': 'side', 'type': 'discrete', 'values': ['left', 'right']},
        {'name': 'bumped', 'type': 'boolean'},
    ],
    'actions': ['forward', 'turn_left', 'turn_right'],
}
STATE = {'front': 1.2, 'side': 'left', 'bumped': False}


def free_port():
    with socket.create_server(('127.0.0.1', 0)) as server:
        return server.getsockname()[1]


def line(**message):
    return json.dumps(message).encode() + b'\n'


class BasicController:
    """Knows only the four basic lines, leaves Nagle's algorithm on, and never answers a stop.

    An action lasts `duration` seconds, and ends in the state that `world(action)` returns.
    """

    def __init__(self, world=lambda action: STATE, rate=20, streams=False, duration=0.0, port=0):
        self.world, self.rate, self.streams, self.duration = world, rate, streams, duration
        self.state = world(None)
        self.acts, self.stops = [], 0
        self.running = None
        self._server = socket.create_server(('127.0.0.1', port))
        self.port = self._server.getsockname()[1]
        self._open = True
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open = False
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _accept(self):
        while self._open:
            with suppress(OSError), self._server.accept()[0] as stream:
                self._serve(stream)

    def _serve(self, stream):
        pending, sense_at, end_at = b'', 0.0, 0.0
        while self._open:
            now = time.monotonic()
            if self.running and now >= end_at:
                done, self.running = self.running, None
                self.state, sense_at = self.world(done['action']), now
                stream.sendall(line(type='done', id=done['id'], ok=True))
            if now >= sense_at:
                sense_at = now + 1 / self.rate
                if self.streams or not self.running:
                    stream.sendall(line(type='state', features=self.state))
            stream.settimeout(max(min(sense_at, end_at if self.running else sense_at) - now, 1e-4))
            with suppress(TimeoutError):
                if not (data := stream.recv(4096)):
                    return
                *lines, pending = (pending + data).split(b'\n')
                for message in map(json.loads, lines):
                    if message['type'] == 'act':
                        self.acts.append(message)
                        self.running, end_at = message, time.monotonic() + self.duration
                    elif message['type'] == 'stop':
                        self.stops, self.running = self.stops + 1, None
