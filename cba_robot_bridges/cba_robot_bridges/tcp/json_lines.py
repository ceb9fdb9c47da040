"""The bridge's side of the JSON-lines protocol, which docs/tcp-protocol.md describes."""

from __future__ import annotations

import hmac
import json
import math
from typing import Any

from cba_learner.errors import InputError
from cba_robot_bridges.tcp.dialect import Dialect, Done, Event, Fault, Send, Sensed, Stopped
from cba_robot_bridges.tcp.lines import printable

VERSION = 1
PING_INTERVAL = 0.2


class JsonLines(Dialect):
    """The side that listens checks the `token`, and the side that connects presents it."""

    def __init__(self, send: Send, robot: str, token: str = '', listening: bool = False) -> None:
        super().__init__(send)
        self.admitted = not (token and listening)
        self._robot = robot
        self._token = token
        self._presents = bool(token) and not listening
        self._unanswered_stops = 0
        self._pinged = -math.inf

    def greet(self) -> None:
        token = {'token': self._token} if self._presents else {}
        self._write(type='hello', protocol=VERSION, robot=self._robot, **token)

    def act(self, number: int, action: str, timeout: float) -> None:
        self._write(type='act', id=number, action=action, timeout=timeout)

    def stop(self) -> None:
        self._unanswered_stops += 1
        self._write(type='stop')

    def tick(self, now: float) -> None:
        if now - self._pinged >= PING_INTERVAL:
            self._pinged = now
            self._write(type='ping')

    def complain(self, message: str) -> None:
        self._write(type='error', message=message)

    def _write(self, **message: Any) -> None:
        self._send(json.dumps(message, ensure_ascii=False).encode() + b'\n')

    def _read(self, line: bytes) -> Event | None:
        message = _parse(line)
        if not self.admitted:
            self._admit(message)
        match message['type']:
            case 'state':
                if not isinstance(message.get('features'), dict):
                    raise InputError('a state needs "features": an object of names and values')
                return Sensed(message['features'])
            case 'done':
                return _done(message)
            case 'stopped':
                self._unanswered_stops = max(self._unanswered_stops - 1, 0)
                if not self._unanswered_stops:
                    self.confirms = True
                    return Stopped()
            case 'pong':
                self.beats = True
            case 'fault':
                return Fault(f'the robot reports: {_words(message) or "a fault"}')
        return None

    def _admit(self, message: dict[str, Any]) -> None:
        token = message.get('token')
        if message['type'] != 'hello' or not isinstance(token, str):
            raise InputError('the first line must be {"type": "hello", "token": "..."}')
        if not hmac.compare_digest(token.encode(errors='replace'), self._token.encode()):
            raise InputError('wrong token')
        self.admitted = True


def _parse(line: bytes) -> dict[str, Any]:
    try:
        message = json.loads(line.decode('utf-8-sig'))
    except UnicodeDecodeError:
        raise InputError('a line is not UTF-8') from None
    except json.JSONDecodeError as error:
        raise InputError(f'a line is not JSON: {error.msg} at column {error.colno}') from None
    except (ValueError, RecursionError):
        raise InputError('a line has too long a number, or is nested too deeply') from None
    if not isinstance(message, dict) or not isinstance(message.get('type'), str):
        raise InputError('a line must be a JSON object with a "type"')
    return message


def _done(message: dict[str, Any]) -> Done:
    number, ok = message.get('id'), message.get('ok')
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if type(number) is not int:
        raise InputError('a done needs "id": the number that came with the act')
    if ok not in (True, False):
        raise InputError('a done needs "ok": true or false')
    return Done(number, bool(ok), _words(message))


def _words(message: dict[str, Any]) -> str:
    words = message.get('message')
    return printable(words) if isinstance(words, str) else ''
