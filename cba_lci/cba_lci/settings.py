"""What can be set for one robot's control loop."""

from __future__ import annotations

from dataclasses import dataclass

from cba_learner.schema import seconds, value

PROPERTIES = {
    'state_timeout': seconds('The age at which a state is stale and the robot holds still'),
    'max_failures': value(
        'integer', 'After so many failures of one action in a row, it holds and asks.', minimum=1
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
