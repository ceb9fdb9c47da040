"""Reading names, numbers and truth values as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from cba_learner.errors import InputError, unknown

_NUMBER = re.compile(r'[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?', re.ASCII)
_TRUTH = dict.fromkeys(('true', 'yes', 'on'), True) | dict.fromkeys(('false', 'no', 'off'), False)


def read_text(path: Path, limit: int) -> str:
    """Read a UTF-8 file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f'{path}: the file is larger than the limit of {limit >> 20} MB')
        return path.read_text(encoding='utf-8-sig')
    except OSError as error:
        raise InputError(f'{path}: {error.strerror}') from None
    except UnicodeDecodeError as error:
        line = error.object.count(b'\n', 0, error.start) + 1
        raise InputError(f'{path}:{line}: this is not UTF-8 text; save the file as UTF-8') from None


def fold(text: str) -> str:
    """Drop what does not tell names apart: letter case, spacing and how accents are encoded."""
    return ' '.join(unicodedata.normalize('NFKC', text).casefold().split())


def number(text: str) -> float | None:
    """Return the number that a text spells, if it does."""
    text = text.strip().replace('\N{MINUS SIGN}', '-')
    return float(text) if _NUMBER.fullmatch(text) else None


def truth(text: str) -> bool | None:
    """Return the truth value that a text spells, if it does."""
    return _TRUTH.get(fold(text))


class Names:
    """Finds a name by its exact spelling, or else by a loose one that fits no other."""

    def __init__(self, what: str, names: Iterable[object]) -> None:
        self._what = what
        self._exact: dict[str, int] = {}
        self._loose: dict[str | float, int | None] = {}
        for index, name in enumerate(map(str, names)):
            if self._exact.setdefault(name, index) != index:
                raise InputError(f'the {what} {name!r} is listed twice', (index,))
            key = self._key(name)
            self._loose[key] = None if key in self._loose else index

    def find(self, name: object) -> int | None:
        """Return the name's position, if it has one."""
        index = self._exact.get(str(name))
        return self._loose.get(self._key(str(name))) if index is None else index

    def index(self, name: object) -> int:
        """Return the name's position, or refuse it with a suggestion."""
        index = self.find(name)
        if index is None:
            raise InputError(unknown(self._what, name, self._exact))
        return index

    @staticmethod
    def _key(name: str) -> str | float:
        value = number(name)
        return fold(name) if value is None else value
