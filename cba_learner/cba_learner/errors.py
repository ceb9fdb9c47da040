"""Errors whose message is all that a user needs to see."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

Place = tuple[str | int, ...]


class CbaError(Exception):
    """The base of every error that is reported without a traceback."""


class InputError(CbaError, ValueError):
    """Bad input. `place` holds the keys that lead to the fault within nested data."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        self.cause = cause
        self.place = place
        path = ''.join(f'[{key}]' if isinstance(key, int) else f'.{key}' for key in place)
        super().__init__(f'{path.removeprefix(".")}: {cause}' if place else cause)


class StoreError(CbaError):
    """The store could not be read or written. It is as it was."""


class NoReply(CbaError, TimeoutError):
    """A robot or a policy did not answer in time."""


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Put a place before that of any InputError from within."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, (*place, *error.place)) from None


def unknown(what: str, name: object, known: Iterable[object]) -> str:
    """Word the complaint about a name that is none of the known ones."""
    options = {str(option).casefold(): str(option) for option in known}
    complaint = f'unknown {what} {str(name)[:80]!r}'
    if near := difflib.get_close_matches(str(name)[:80].casefold(), options, n=1):
        return f'{complaint}; did you mean {options[near[0]]!r}?'
    if not options:
        return complaint
    listed = list(options.values())
    return f'{complaint}; choose from {", ".join(listed[:12])}{", ..." * (len(listed) > 12)}'
