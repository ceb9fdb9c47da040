"""ROS interface types, found by name: paths into their messages, and messages from plain data."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cba_learner.errors import InputError, unknown
from cba_learner.schema import Schema, record

_TYPE = re.compile(r'([a-z][a-z0-9_]*)/(?:(msg|srv|action)/)?([A-Za-z]\w*)', re.ASCII)
_LIST = re.compile(r'sequence<(?P<item>.+?)(?:, (?P<bound>\d+))?>|(?P<each>.+)\[(?P<size>\d+)\]')
_STEP = re.compile(r'(\w+)(?:\[([^\]]+)\])?')
_INTEGER = re.compile(r'(u?)int(\d+)')
_POSITION = re.compile(r'-?[0-9]{1,9}')


def load(name: str, kind: str = 'msg') -> Any:
    """Return the class of a type such as std_msgs/msg/Bool, or suggest an installed one."""
    if not (parts := _TYPE.fullmatch(name)) or parts[2] not in (None, kind):
        raise InputError(f'{name!r} is not of the form package/{kind}/Name')
    package = parts[1]
    try:
        module = importlib.import_module(f'{package}.{kind}')
    except ModuleNotFoundError:
        from ament_index_python import get_resources

        others = sorted(set(get_resources('rosidl_interfaces')) - {package})
        complaint = unknown(f'package of {kind} types', package, others)
        raise InputError(f'{complaint} (is it installed and sourced?)') from None
    classes = {key: item for key, item in vars(module).items() if isinstance(item, type)}
    if parts[3] not in classes:
        raise InputError(f'{package}: {unknown("type", parts[3], classes)}')
    return classes[parts[3]]


def type_name(kind: type) -> str:
    """Return a class's name as the ROS graph and bags spell it."""
    return '/'.join([*kind.__module__.split('.')[:2], kind.__name__])


@dataclass(frozen=True)
class Slot:
    """A field's type. `base` is a message class, or the name of a plain type."""

    base: Any
    listed: bool = False
    least: int = 0
    most: int | None = None

    @classmethod
    def parse(cls, text: str) -> Slot:
        """Read a type as `get_fields_and_field_types` spells it."""
        if not (parts := _LIST.fullmatch(text)):
            return cls(load(text) if '/' in text else text)
        most = parts['bound'] or parts['size']
        base = cls.parse(parts['item'] or parts['each']).base
        return cls(base, True, int(parts['size'] or 0), int(most) if most else None)

    @property
    def fields(self) -> dict[str, str]:
        """The fields within it. A list or a plain value has none."""
        plain = self.listed or isinstance(self.base, str)
        return {} if plain else self.base.get_fields_and_field_types()


class FieldPath:
    """A checked way into a message, such as pose.position.x, ranges[0] or position[elbow].

    A name in brackets is looked up in the list `name` beside the field, as JointState has it.
    """

    def __init__(self, kind: type, text: str) -> None:
        self.text = text
        self.slot = Slot(kind)
        self._steps: list[tuple[str, int | str | None]] = []
        for part in filter(None, text.split('.')):
            fields = self.slot.fields
            if not (step := _STEP.fullmatch(part)) or step[1] not in fields:
                raise InputError(unknown('field', step[1] if step else part, fields))
            name, index = step.groups()
            self.slot = Slot.parse(fields[name])
            if index is not None:
                if not self.slot.listed:
                    raise InputError(f'{name!r} is no list')
                if _POSITION.fullmatch(index):
                    index = int(index)
                elif fields.get('name') != 'sequence<string>':
                    raise InputError(f'{name}[{index}] needs a number in the brackets')
                self.slot = Slot(self.slot.base)
            elif self.slot.listed:
                raise InputError(f'{name!r} is a list: choose an entry, as in {name}[0]')
            self._steps.append((name, index))

    def __call__(self, message: Any) -> Any:
        for name, index in self._steps:
            item = getattr(message, name)
            try:
                if isinstance(index, str):
                    index = list(message.name).index(index)
                message = item if index is None else item[index]
            except (IndexError, ValueError):
                raise InputError(f'the message has no {self.text}') from None
        return message


def schema_of(kind: Any) -> Schema:
    """Describe the plain data that makes a message. rclpy itself may abort on a wrong value."""
    fields = {name: Slot.parse(text) for name, text in Slot(kind).fields.items()}
    return record(type_name(kind), [], **{name: _schema(slot) for name, slot in fields.items()})


def build(kind: Any, values: Mapping[str, Any], now: Callable[[], Any]) -> Any:
    """Make a message from data that conforms to its schema. An unstamped header gets the time."""
    message, fields = kind(), Slot(kind).fields
    for name, given in values.items():
        slot = Slot.parse(fields[name])
        items = [_item(slot.base, item, now) for item in (given if slot.listed else [given])]
        setattr(message, name, items if slot.listed else items[0])
    if fields.get('header') == 'std_msgs/Header' and 'stamp' not in values.get('header', {}):
        message.header.stamp = now()
    return message


def _item(base: Any, given: Any, now: Callable[[], Any]) -> Any:
    if not isinstance(base, str):
        return build(base, given, now)
    if base == 'octet':
        return bytes([int(given)])
    return float(given) if base in ('float', 'double') else given


def _schema(slot: Slot) -> Schema:
    base = slot.base
    if slot.listed:
        most = {} if slot.most is None else {'maxItems': slot.most}
        return {'type': 'array', 'items': _schema(Slot(base)), 'minItems': slot.least, **most}
    if not isinstance(base, str):
        return schema_of(base)
    if integer := _INTEGER.fullmatch('uint8' if base == 'octet' else base):
        count = 1 << int(integer[2])
        least = 0 if integer[1] else -count // 2
        return {'type': 'integer', 'minimum': least, 'maximum': least + count - 1}
    if 'string' in base:
        bound = base.partition('<')[2].rstrip('>')
        return {'type': 'string', **({'maxLength': int(bound)} if bound else {})}
    return {'type': 'boolean' if base == 'boolean' else 'number'}
