"""Types of command-line arguments."""

from __future__ import annotations

import argparse
from collections.abc import Callable


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    """Return the type of a number from `low` to `high`."""

    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f'{text} is not from {low} to {high}')
        return kind(text)

    return number
