"""A named part of a robot's state, and the values that it can take."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cba_learner.communication import SOURCE, Source
from cba_learner.errors import InputError, at
from cba_learner.schema import record, value
from cba_learner.text import Names, number, truth

Value = float | int | bool | str | None
State = dict[str, Value]

# Squares of differences between values must stay finite, also in single precision.
LARGEST = 1e18

NAME = value('string', 'Any text.', minLength=1, maxLength=200)
SCHEMA = record(
    'A feature. The names last_action and last_result, with no type, are built in.',
    ['name'],
    name=NAME,
    type=value(
        'string',
        'The default is real. An angle is in radians, unless its unit is deg.',
        enum=['real', 'boolean', 'discrete', 'angle'],
    ),
    unit=value('string', 'Shown to the teacher, and guarded by the store.'),
    values=value(
        'array',
        'What a discrete feature can be.',
        items={'type': ['string', 'number'], 'minLength': 1},
        minItems=1,
        maxItems=1000,
    ),
    optional=value('boolean', 'Whether it may be absent, which is then information.'),
    communicated=value('boolean', 'Whether the window lists it as such. "from" implies it.'),
    share=value('boolean', 'Whether teammates are told of it at a fixed interval.'),
    tolerance=value(
        'number', 'A change up to this is sensor noise. Estimated when left out.', minimum=0
    ),
    time_since=value('string', 'Makes this the seconds since the named action last ended.'),
    **{'from': SOURCE},
) | {'type': ['object', 'string']}


@dataclass(frozen=True)
class Feature:
    """One feature. `builtin` is last_action, last_result or time_since if the robot's control
    loop supplies the value; `since` then names the timed action."""

    name: str
    type: str = 'real'
    unit: str = ''
    values: tuple[int | float | str, ...] = ()
    optional: bool = False
    communicated: bool = False
    tolerance: float | None = None
    builtin: str = ''
    since: str = ''
    share: bool = False
    source: Source | None = None

    @classmethod
    def from_dict(cls, data: dict[str, Any] | str, actions: list[str]) -> Feature:
        """Build a feature from data that conforms to SCHEMA."""
        fields: dict[str, Any] = {'name': data} if isinstance(data, str) else dict(data)
        name = fields['name']
        builtin = name in ('last_action', 'last_result') and 'type' not in fields
        origins = builtin, 'time_since' in fields, 'from' in fields, fields.get('share', False)
        if sum(origins) > 1:
            raise InputError(f'{name!r} can be only one of built in, shared and "from" elsewhere')
        if 'from' in fields:
            with at('from'):
                source = Source.from_dict(fields.pop('from'), name)
            fields |= {'source': source, 'communicated': True}
            if source.combine in ('any', 'all'):
                fields.setdefault('type', 'boolean')
        if 'time_since' in fields:
            since = actions[Names('action', actions).index(fields.pop('time_since'))]
            fields |= {'type': 'real', 'unit': 's', 'optional': True}
            return cls(**fields, builtin='time_since', since=since)
        if builtin:
            values = tuple(actions) if name == 'last_action' else ('ok', 'failed')
            return cls(name, 'discrete', values=values, optional=True, builtin=name)
        if ('values' in fields) != (fields.get('type') == 'discrete'):
            raise InputError(f'{name!r}: "type: discrete" and "values" go together')
        fields['values'] = tuple(map(_plain, fields.get('values', ())))
        feature = cls(**fields)
        with at('values'):
            _ = feature._values  # Refuses a value that is listed twice.
        if feature.source and feature.source.default is not None and not feature.source.combine:
            with at('from', 'default'):
                feature.clean(feature.source.default)
        return feature

    @cached_property
    def period(self) -> float:
        """A full turn, in an angle's unit."""
        return 360.0 if self.unit.casefold() in ('deg', 'degree', 'degrees', '°') else math.tau

    @cached_property
    def continuous(self) -> bool:
        """Whether its values are measurements, and not categories."""
        return self.type in ('real', 'angle')

    def clean(self, given: Any) -> Value:
        """Return a value in its one proper form, or say what is wrong with it."""
        if type(given) is float and self.continuous and abs(given) <= LARGEST:
            return given
        if given is None or given != given:  # Only NaN differs from itself.
            if self.optional:
                return None
            raise InputError(f'feature {self.name!r} is {"missing" if given is None else "NaN"}')
        if self.type == 'discrete':
            return self.values[self._values.index(given)]
        if isinstance(given, str):
            if self.type == 'boolean' and truth(given) is not None:
                return truth(given)
            amount = number(given)
        else:
            try:
                amount = float(given)
            except (TypeError, ValueError, OverflowError):
                amount = None
        if self.type == 'boolean':
            if amount in (0.0, 1.0):
                return bool(amount)
            raise InputError(f'feature {self.name!r} must be true or false, not {given!r:.60}')
        if amount is None or not math.isfinite(amount):
            raise InputError(f'feature {self.name!r} must be a finite number, not {given!r:.60}')
        if abs(amount) > LARGEST:
            raise InputError(f'feature {self.name!r} is {amount:g}, past the limit of {LARGEST:g}')
        return amount

    def code(self, clean: Value) -> float:
        """Return a clean value as a number: a discrete one as its position, an absent one NaN."""
        if clean is None:
            return math.nan
        return self._values.index(clean) if self.values else float(clean)

    def gap(self, first: float, second: float) -> float:
        """Return `first - second`, for an angle the short way round."""
        return (
            math.remainder(first - second, self.period) if self.type == 'angle' else first - second
        )

    @cached_property
    def _values(self) -> Names:
        return Names(f'{self.name!r} value', self.values)


def _plain(given: int | float | str) -> int | float | str:
    """Make a declared value a number if it is spelt just as that number is."""
    amount = number(str(given))
    if amount is None or not math.isfinite(amount):
        return given
    plain = int(amount) if amount.is_integer() else amount
    return plain if str(given) in (str(plain), str(amount)) else given
