"""What a task says of communication: where a feature comes from, and what an action sends."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from cba_learner.conditions import Condition
from cba_learner.errors import InputError
from cba_learner.schema import record, seconds, value

# As the `robot` of a source, this names what the robot has sent itself.
SELF = 'self'

_COUNTING = ('count', 'any', 'all')
_TESTS = ('equals', 'below', 'above')
_OF_TEAMMATES = ('value', 'robot', 'combine', 'at_least', 'default', *_TESTS)
_OF_SENSORS = ('message', 'field')


def _single(description: str) -> dict[str, Any]:
    return {'description': description, 'not': {'type': ['array', 'object']}}


SOURCE = record(
    'Takes the feature from teammates, or from the topic of an outside sensor.',
    [],
    value=value('string', "What teammates share or send. By default this feature's name."),
    robot=value('string', 'The one teammate to take it from, or self for what this robot sent.'),
    combine=value('string', 'Makes one value of all teammates.', enum=[*_COUNTING, 'min', 'max']),
    equals=_single('For count, any and all: the value that counts. By default any true one.'),
    below=value('number', 'For count, any and all: values below this count.'),
    above=value('number', 'For count, any and all: values above this count.'),
    at_least=value(
        'integer', 'So many fresh teammates are enough to combine. By default all.', minimum=0
    ),
    default=_single('Stands in where a teammate is heard, but has no value or has sent none.'),
    max_age=seconds('The age at which a value is stale and the robot holds still'),
    topic=value(
        'string', "An outside sensor's topic.", pattern=r'^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$'
    ),
    message=value('string', "The topic's type, as std_msgs/Bool.", pattern=r'^\w+/(msg/)?\w+$'),
    field=value('string', 'The part of the message, as pose.position.x. By default data.'),
)

SEND = record(
    'Makes the action send a value to teammates, and do nothing else. A text is its name.',
    ['name'],
    name=value('string', 'The feature to send, or the name under which `value` is sent.'),
    value=_single('A constant to send.'),
    lasts=seconds('The time after which it is taken back'),
    until=value('string', 'It is taken back when this comes true, as in: docked == false'),
) | {'type': ['object', 'string']}


@dataclass(frozen=True)
class Source:
    """SOURCE describes the fields."""

    value: str
    robot: str = ''
    combine: str = ''
    equals: Any = None
    below: float | None = None
    above: float | None = None
    at_least: int | None = None
    default: Any = None
    max_age: float = 2.0
    topic: str = ''
    message: str = ''
    field: str = 'data'

    @classmethod
    def from_dict(cls, data: dict[str, Any], feature: str) -> Source:
        """Build a source from data that conforms to SOURCE."""

        def refuse(keys: tuple[str, ...], cause: str) -> None:
            for key in data.keys() & keys:
                raise InputError(cause, (key,))

        if 'topic' not in data:
            refuse(_OF_SENSORS, "this goes with a 'topic'")
        elif 'message' not in data:
            raise InputError("a 'topic' needs its type as 'message', such as std_msgs/Bool")
        else:
            refuse(_OF_TEAMMATES, "this is for teammates, and does not go with a 'topic'")
        if data.get('combine') not in _COUNTING:
            refuse(_TESTS, 'this goes with combine: count, any or all')
        if 'combine' in data:
            refuse(('robot',), "give either one 'robot', or 'combine' for all")
        else:
            refuse(('at_least',), "this goes with 'combine'")
        return cls(**data) if 'value' in data else cls(feature, **data)

    def merge(self, values: list[Any]) -> Any:
        """Make the feature's value of those of the teammates, in which None is an absent one."""
        values = [self.default if item is None else item for item in values]
        if not self.combine:
            return values[0]
        if self.combine in _COUNTING:
            count = sum(item is not None and self._counts(item) for item in values)
            return {'count': count, 'any': count > 0, 'all': count == len(values)}[self.combine]
        numbers = [self._number(item) for item in values if item is not None]
        return (min if self.combine == 'min' else max)(numbers, default=self.default)

    def _counts(self, item: Any) -> bool:
        if self.equals is not None:
            return item == self.equals
        if self.below is None and self.above is None:
            return bool(item)
        under = self.below is None or self._number(item) < self.below
        return under and (self.above is None or self._number(item) > self.above)

    def _number(self, item: Any) -> float:
        if isinstance(item, str):
            raise InputError(f'{self.value!r} of a teammate must be a number, not {item!r:.60}')
        return item


@dataclass(frozen=True)
class Send:
    """SEND describes the fields. With no `value`, it sends the feature of that name."""

    name: str
    value: Any = None
    lasts: float = float('inf')
    until: Condition = field(default_factory=Condition)
