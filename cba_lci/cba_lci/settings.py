"""What can be set for one robot's control loop."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cba_learner.errors import InputError
from cba_learner.schema import seconds, value

TOPIC = r'^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$'

PROPERTIES = {
    'state_timeout': seconds('The age at which a state is stale and the robot holds still'),
    'max_failures': value(
        'integer', 'After so many failures of one action in a row, it holds and asks.', minimum=1
    ),
    'image': value(
        'string', 'An Image or CompressedImage topic to show to the teacher.', pattern=TOPIC
    ),
    'when_unfamiliar': value(
        'string',
        'What an autonomous robot does in a state unlike any it was taught: hold, act, or the '
        'name of a fallback action.',
    ),
}


@dataclass(frozen=True)
class Settings:
    """PROPERTIES describes the fields."""

    state_timeout: float = 2.0
    max_failures: int = 3
    when_unfamiliar: str = 'hold'
    image: str = ''


def check_name(name: str) -> None:
    """Refuse a name that cannot be a ROS namespace."""
    if not re.fullmatch(r'[A-Za-z_][A-Za-z0-9_]{0,99}', name):
        raise InputError(
            f'{name!r:.80} cannot be a ROS namespace: use up to 100 unaccented letters, digits '
            'and underscores, and no digit first'
        )
