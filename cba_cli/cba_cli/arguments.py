"""Types of command-line arguments."""

from __future__ import annotations

import argparse
import re
import time
from collections.abc import Callable
from datetime import datetime


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    """Return the type of a number from `low` to `high`."""

    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f'{text} is not from {low} to {high}')
        return kind(text)

    return number


def moment(text: str) -> float:
    """Read a local time in ISO form, or an age, as seconds since the Unix epoch."""
    if age := re.fullmatch(r'(\d+(?:\.\d+)?) ?([smhd])', text):
        return time.time() - float(age[1]) * {'s': 1, 'm': 60, 'h': 3600, 'd': 86400}[age[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError:
        hint = 'such as "2027-01-31 14:05", 10m or 2h'
        raise argparse.ArgumentTypeError(f'{text!r} is not a time {hint}') from None
