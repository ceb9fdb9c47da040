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
        self.running = self.done_at = None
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
                self.done_at = now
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


class Wire:
    """One connection, which a test writes and reads line by line."""

    def __init__(self, stream):
        self.stream = stream
        self.lines = []
        self.ended = False
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self.stream.shutdown(socket.SHUT_RDWR)
        self.stream.close()

    def send(self, **message):
        self.stream.sendall(line(**message))

    def of(self, kind):
        return [m for m in map(json.loads, list(self.lines)) if m['type'] == kind]

    def _read(self):
        with suppress(OSError), self.stream.makefile('rb') as lines:
            for text in lines:
                self.lines.append(text)
        self.ended = True


class UrbiServer:
    """Gives canned replies, in the form of an AIBO's. An action ends when `finish` is called."""

    GREETING = (
        b'[00000010:start] *** **************\n[00000010:start] *** URBI Language specif 1.0\n'
        b'[00000010:ident] *** ID: U595075704\n'
    )

    def __init__(self, values):
        self.values = values
        self.commands = []
        self.running = None
        self._server = socket.create_server(('127.0.0.1', 0))
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.close()

    def reply(self, tag, payload):
        self._stream.sendall(f'[00012345:{tag}] {payload}\n'.encode())

    def finish(self, payload='*** end'):
        tag, self.running = self.running, None
        self.reply(tag, payload)

    def _serve(self):
        while self._server.fileno() >= 0:
            with suppress(OSError), self._server.accept()[0] as self._stream:
                self._stream.sendall(self.GREETING)
                for text in self._stream.makefile():
                    self._obey(text.strip())

    def _obey(self, text):
        tag, _, rest = text.partition(': ')
        if rest and not tag.endswith(' +end'):
            self.reply('power', '*** Battery at 80%')
            self.reply('camera', 'BIN 12 jpeg 208 160\n[0:x] !!! \x00\x01')
            self.reply(tag, self.values.get(rest[:-1], f'!!! Unknown identifier: {rest[:-1]}'))
            return
        if rest.endswith(','):
            self.running = tag.removesuffix(' +end')
        self.commands.append(rest or text)
        if rest.endswith(';'):
            self.reply(tag.removesuffix(' +end'), '*** end')
