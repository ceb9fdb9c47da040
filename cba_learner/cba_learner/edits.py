"""Choosing demonstrations in a store, and changing which are in force."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from cba_learner.records import new_id

KINDS = ('undo', 'redo', 'retract', 'restore', 'relabel')
STANDINGS = ('in_force', 'retracted', 'replaced')

_CLAUSES = {
    'numbers': 'number IN (SELECT value FROM json_each(?))',
    'action': 'action = ?',
    'teacher': 'teacher = ?',
    'robot': 'robot = ?',
    'kind': 'kind = ?',
    'since': 'time >= ?',
    'until': 'time <= ?',
    'edit': 'retracted_by = (SELECT number FROM edits WHERE id = ?)',
}


@dataclass(frozen=True)
class Selection:
    """The demonstrations that meet every criterion given. cba_msgs/Selection describes them."""

    numbers: list[int] = field(default_factory=list)
    action: str = ''
    teacher: str = ''
    robot: str = ''
    kind: str = ''
    since: float = 0.0
    until: float = 0.0
    edit: str = ''

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def where(self) -> tuple[str, list[Any]]:
        """Return an SQL condition and its parameters."""
        given = {name: item for name, item in vars(self).items() if item}
        parameters = [json.dumps(v) if name == 'numbers' else v for name, v in given.items()]
        return ' AND '.join(_CLAUSES[name] for name in given) or '1', parameters


@dataclass(frozen=True)
class Edit:
    """A change to which demonstrations are in force. cba_msgs/Edit describes the fields."""

    kind: str
    robot: str = ''
    teacher: str = ''
    selection: Selection = field(default_factory=Selection)
    action: str = ''
    id: str = field(default_factory=new_id)
