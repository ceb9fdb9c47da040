"""Which key gives which action."""

from __future__ import annotations

import string

from python_qt_binding.QtGui import QKeySequence

from cba_learner.task import Task

# Keys that the window itself uses, which no action can have.
_TAKEN = ('N', 'P', 'Space', '.', 'Return', 'Enter', 'Backspace', 'PgUp', 'PgDown', 'End', 'Esc')
_LETTERS = [letter for letter in string.ascii_uppercase if letter not in _TAKEN]
_SUPPLY = [
    *'1234567890',
    *_LETTERS,
    *(f'{held}+{key}' for held in ('Shift', 'Alt', 'Alt+Shift') for key in string.ascii_uppercase),
]

HELP = [
    ('1, 2, 3 …', 'Give that action. Hold the key to drive in Manual and Non-interactive.'),
    ('Enter', 'Accept the recommendation.'),
    ('Backspace, Page Up', 'Go back a step, to correct it with an action key.'),
    ('Page Down, End', 'Go forward a step, or back to the present.'),
    ('Space, full stop', 'Pause or go on; take one step.'),
    ('N, P', 'Go to the robot that needs help next; to the previous robot.'),
    ('Ctrl+Z, Ctrl+Y', 'Undo your last demonstration; redo it.'),
    ('F1 to F5', 'Set the mode. With Shift, of all robots.'),
    ('Esc', 'Stop all robots.'),
    ('Ctrl+1, Ctrl+2, Ctrl+3', 'Change the page.'),
]


def name_of(key: str | int) -> str:
    """Return the one spelling of a key, or nothing if there is no such key."""
    return QKeySequence(key).toString()


def action_keys(task: Task) -> list[list[str]]:
    """Return each action's keys: the one from its configuration if usable, then a numbered one."""
    own = [name_of(action.key) for action in task.actions]
    own = [key if key not in (*_TAKEN, *own[:index]) else '' for index, key in enumerate(own)]
    supply = [key if key not in own else '' for key in _SUPPLY] + [''] * len(own)
    spare = iter([key for key in supply[len(own) :] if key])
    keys = [[key for key in pair if key] for pair in zip(own, supply, strict=False)]
    return [found or [key for key in [next(spare, '')] if key] for found in keys]
