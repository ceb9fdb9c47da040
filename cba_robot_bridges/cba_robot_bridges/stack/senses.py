"""The newest message of each topic, and the state that they make: live, or from a bag."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from cba_learner.errors import InputError
from cba_learner.features import State, Value
from cba_robot_bridges.stack.sources import Input, Source


class Silent(InputError):
    """A required feature's topic has no message that is young enough."""

    def __init__(self, feature: str, topic: str, max_age: float) -> None:
        lately = f' in the last {max_age:g} s' if math.isfinite(max_age) else ''
        super().__init__(f'feature {feature!r} has no message{lately}')
        self.topic = topic


class Senses:
    """Keeps messages as bytes, so that those of a fast topic are not all decoded."""

    def __init__(self, sources: list[Source], decode: Callable[[str, bytes], Any]) -> None:
        self.inputs: set[Input] = {one for source in sources for one in source.inputs}
        self.kinds = {one.topic: one.kind for one in self.inputs}
        self._sources = sources
        self._decode = decode
        self._heard = dict.fromkeys(self.kinds, -math.inf)
        self._undecoded: dict[str, bytes] = {}
        self._messages: dict[str, Any] = {}

    def hear(self, topic: str, data: bytes, now: float) -> None:
        """Take a topic's newest message."""
        self._undecoded[topic], self._heard[topic] = data, now

    def age(self, topic: str, now: float) -> float:
        """Return the seconds since a topic's newest message, which are infinite with none."""
        return now - self._heard[topic]

    def renewed(self, since: float, now: float) -> bool:
        """Return whether no awaited message that still counts is from before a time."""
        return not any(
            one.awaited and self._heard[one.topic] <= since and self._fresh(one, now)
            for one in self.inputs
        )

    def state(self, now: float) -> State:
        """Return every feature's value, or raise an InputError that names the one at fault."""
        return {source.feature.name: self._value(source, now) for source in self._sources}

    def _value(self, source: Source, now: float) -> Value:
        feature = source.feature
        for one in source.inputs:
            if not self._fresh(one, now):
                if feature.optional:
                    return None
                raise Silent(feature.name, one.topic, one.max_age)
        messages = [self._message(one.topic) for one in source.inputs]
        try:
            measured = source.measure(*messages)
        except InputError as error:
            if feature.optional:
                return None
            raise InputError(f'feature {feature.name!r}: {error}') from None
        except (ValueError, OverflowError):  # As the math module has it for an infinite pose.
            measured = math.nan
        return feature.clean(measured)

    def _fresh(self, one: Input, now: float) -> bool:
        return self.age(one.topic, now) < one.max_age

    def _message(self, topic: str) -> Any:
        if topic in self._undecoded:
            self._messages[topic] = self._decode(topic, self._undecoded[topic])
            del self._undecoded[topic]
        return self._messages[topic]
