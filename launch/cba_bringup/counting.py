"""Many like robots from one entry with a `count`."""

from __future__ import annotations

import re
from typing import Any

from cba_bringup import schema
from cba_learner.schema import conform

_NUMBER = re.compile(r'\{n(?:\s*\+\s*(\d{1,9}))?\}')


def expand(given: Any) -> list[dict[str, Any]]:
    """Return the robots of one entry of `robots`, each conforming to the schema.

    Robot n is named NAME_n. In any text, {n} stands for its number, and {n+9000} for a sum.
    """
    entry = conform(given, schema.COUNTED)
    if 'count' not in entry:
        return [conform(entry, schema.ROBOT)]
    if not _NUMBER.search(entry['name']):
        entry['name'] += '_{n}'
    return [conform(_numbered(entry, n + 1), schema.ROBOT) for n in range(entry['count'])]


def _numbered(data: Any, number: int) -> Any:
    if isinstance(data, dict):
        return {key: _numbered(item, number) for key, item in data.items()}
    if isinstance(data, list):
        return [_numbered(item, number) for item in data]
    if isinstance(data, str):
        return type(data)(_NUMBER.sub(lambda match: str(number + int(match[1] or 0)), data))
    return data
