"""URBI 1.x, as the server on an AIBO speaks it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from cba_learner.errors import InputError
from cba_learner.text import number
from cba_robot_bridges.tcp.dialect import Dialect, Done, Event, Send, Sensed, Stopped
from cba_robot_bridges.tcp.lines import printable

LARGEST_BINARY = 16 << 20
_REPLY = re.compile(r'\[\d+(?::([^\]]*))?\]\s*(.*)', re.DOTALL)
_BINARY = re.compile(r'BIN\s+([0-9]+)')
# Seconds after which questions that lack an answer are asked again.
_PATIENCE = 1.0


@dataclass(frozen=True)
class Question:
    """A feature's expression. The feature is absent while `when`, if given, is zero."""

    expression: str
    when: str = ''


@dataclass(frozen=True)
class Script:
    """The URBI that a configuration gives."""

    features: Mapping[str, Question]
    actions: Mapping[str, str]
    setup: Sequence[str]
    stop: Sequence[str]


class Urbi(Dialect):
    """Asks for all expressions in rounds, and runs each action in the background."""

    beats = confirms = True

    def __init__(self, send: Send, script: Script) -> None:
        super().__init__(send)
        self._script = script
        asked = (text for q in script.features.values() for text in (q.expression, q.when))
        self._expressions = list(dict.fromkeys(filter(None, asked)))
        # Tags recur, as a server has little memory, but only long after their replies are due.
        self._serials = {kind: cycle(range(32)) for kind in ('ask', 'act', 'stop')}
        self._questions: dict[str, str] = {}
        self._answers: dict[str, float | str] = {}
        self._asked = -math.inf
        self._action: tuple[str, int] | None = None
        self._stop_tag = ''

    def greet(self) -> None:
        self._write(*(f'{_single(command)};' for command in self._script.setup))

    def act(self, number: int, action: str, timeout: float) -> None:
        self._action = self._tag('act'), number
        # A comma runs it in the background. After a semicolon, a stop would wait for its end.
        self._write(f'{self._action[0]} +end: {_single(self._script.actions[action])},')

    def stop(self) -> None:
        self._stop_tag = self._tag('stop')
        *first, last = map(_single, self._script.stop)
        running = [f'stop {self._action[0]}'] if self._action else []
        self._action = None
        self._write(*(f'{line};' for line in (*running, *first, f'{self._stop_tag} +end: {last}')))

    def tick(self, now: float) -> None:
        if not self._questions or now - self._asked > _PATIENCE:
            self._asked = now
            self._ask()

    def _tag(self, kind: str) -> str:
        return f'cba_{kind}{next(self._serials[kind])}'

    def _write(self, *lines: str) -> None:
        self._send(''.join(f'{line}\n' for line in lines).encode())

    def _ask(self) -> None:
        """Begin a round. Late answers to the one before no longer count."""
        tag = self._tag('ask')
        self._questions = {f'{tag}_{i}': text for i, text in enumerate(self._expressions)}
        self._answers = {}
        self._write(*(f'{tag}: {_bare(text)};' for tag, text in self._questions.items()))

    def _read(self, line: bytes) -> Event | None:
        text = line.decode('latin-1')
        if not (reply := _REPLY.fullmatch(text)):
            raise InputError(f'this is no URBI reply: {printable(text)!r:.80}')
        tag, payload = reply[1] or 'notag', reply[2]
        if binary := _BINARY.match(payload):
            if len(binary[1]) > 10 or int(binary[1]) > LARGEST_BINARY:
                raise InputError(f'binary data is past the limit of {LARGEST_BINARY >> 20} MB')
            self._lines.skip(int(binary[1]))
        if payload.startswith('!!!'):
            return self._failed(tag, printable(payload[3:].strip()))
        if payload.startswith('***'):
            return self._ended(tag) if payload[3:].strip() == 'end' else None
        return self._answered(tag, payload) if tag in self._questions else None

    def _failed(self, tag: str, why: str) -> Event | None:
        if self._action and tag == self._action[0]:
            return self._ended(tag, why or 'URBI reports an error')
        if tag in self._questions:
            raise InputError(f'URBI cannot evaluate {self._questions.pop(tag)!r}: {why}')
        if tag == self._stop_tag:
            self._stop_tag = ''  # The end that follows confirms nothing.
            raise InputError(f'URBI cannot stop the robot: {why}')
        if tag == 'notag':
            raise InputError(f'URBI reports: {why}')
        return None

    def _ended(self, tag: str, failure: str = '') -> Event | None:
        event: Event
        if self._action and tag == self._action[0]:
            event, self._action = Done(self._action[1], not failure, failure), None
        elif tag == self._stop_tag:
            event, self._stop_tag = Stopped(), ''
        else:
            return None
        self._ask()
        return event

    def _answered(self, tag: str, payload: str) -> Sensed | None:
        answers, amount = self._answers, number(payload)
        answers[self._questions.pop(tag)] = payload.strip('"') if amount is None else amount
        if len(answers) < len(self._expressions):
            return None
        return Sensed(
            {
                name: answers[question.expression] if answers.get(question.when, 1) else None
                for name, question in self._script.features.items()
            }
        )


def _bare(command: str) -> str:
    return command.strip().rstrip(';, ')


def _single(command: str) -> str:
    """Make several commands one, so that a tag and a separator apply to them all."""
    command = _bare(command)
    return f'{{ {command} }}' if set(command) & set(';,|&') else command
