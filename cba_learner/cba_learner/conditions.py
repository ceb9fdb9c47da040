"""Conditions on a state, such as `front > 0.3 and bumped == false`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cba_learner.errors import InputError

if TYPE_CHECKING:
    from cba_learner.features import Feature, Value

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    '<=': operator.le,
    '>=': operator.ge,
    '==': operator.eq,
    '!=': operator.ne,
    '<': operator.lt,
    '>': operator.gt,
}
_COMPARISON = re.compile(rf'(.+?)({"|".join(_OPERATORS)})(.+)')


@dataclass(frozen=True)
class Condition:
    """Comparisons that must all hold. With none, it always holds."""

    text: str = ''
    comparisons: tuple[tuple[str, str, Value], ...] = ()

    @classmethod
    def parse(cls, text: str, feature_named: Callable[[str], Feature]) -> Condition:
        """Read comparisons of a feature with a value, joined by `and`."""
        comparisons = []
        for part in re.split(r'\s+and\s+', text, flags=re.IGNORECASE):
            if not (match := _COMPARISON.fullmatch(part.strip())):
                raise InputError(f'expected a comparison such as "front > 0.3", not {part!r}')
            name, sign, given = (piece.strip().strip('\'"') for piece in match.groups())
            feature = feature_named(name)
            bound = None if feature.optional and given == 'absent' else feature.clean(given)
            numbers = feature.continuous or not any(isinstance(v, str) for v in feature.values)
            if sign not in ('==', '!=') and (bound is None or not numbers):
                raise InputError(f'{part!r}: only == and != can compare with {given!r}')
            comparisons.append((feature.name, sign, bound))
        return cls(text, tuple(comparisons))

    def holds(self, state: Mapping[str, Value]) -> bool:
        """Test a clean state. An absent value is neither less nor more than anything."""
        return all(
            (state[name] is not None or sign in ('==', '!='))
            and _OPERATORS[sign](state[name], bound)
            for name, sign, bound in self.comparisons
        )
