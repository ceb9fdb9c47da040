"""How values and actions are shown to people, in the window, the terminal and the report."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping
from typing import Any

from cba_learner.features import Value

# Okabe and Ito's palette, which stays distinct with any kind of colour blindness.
_COLORS = ('#e69f00', '#56b4e9', '#009e73', '#cc79a7', '#f0e442', '#0072b2', '#d55e00', '#999999')


def color(action: int) -> str:
    """Return the colour of the action at a position."""
    return _COLORS[action % len(_COLORS)]


def value(item: Value) -> str:
    """Word a feature's value."""
    if item is None:
        return 'absent'
    if isinstance(item, bool):
        return 'yes' if item else 'no'
    if isinstance(item, float):
        return f'{item:.0f}' if 1000 <= abs(item) < 1e9 else f'{item:.3g}'
    return str(item)


def count(number: int, noun: str) -> str:
    """Word a number of things."""
    return f'{number:,} {noun}{"s" * (number != 1)}'


def state(values: Mapping[str, Value], most: int = 12) -> str:
    """Word the first features of a state."""
    words = [f'{name} {value(item)}' for name, item in list(values.items())[:most]]
    return ', '.join(words + ['…'] * (len(values) > most))


def moment(seconds: float) -> str:
    """Word a time since the Unix epoch, in local time."""
    return time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(seconds))


def ticks(axis: dict[str, Any]) -> list[tuple[float, str]]:
    """Word a few round values or categories of a map's axis, each with its position in cells."""
    values = axis['values']
    if not axis['even']:
        return [(at, value(values[at])) for at in range(0, len(values), -(-len(values) // 10))]
    low, span = values[0], values[-1] - values[0]
    power = 10 ** math.floor(math.log10(span / 3))
    step = next(power * factor for factor in (5, 2, 1) if power * factor <= span / 3 or factor == 1)
    marks = [n * step for n in range(math.ceil(low / step), math.floor(values[-1] / step) + 1)]
    return [((mark - low) / span * (len(values) - 1), f'{mark:g}') for mark in marks]
