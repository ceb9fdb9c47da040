"""One robot's share of the event log, sent to its policy in batches."""

from __future__ import annotations

from collections import deque
from typing import Any

from cba_lci.wire import Clock
from cba_learner.errors import CbaError
from cba_learner.port import PolicyPort
from cba_learner.records import Event, new_id

# Seconds between batches, and between those that only count steps.
_INTERVAL = 1.0
_QUIET_INTERVAL = 4.0
# While the policy is gone, no more events than this are kept, the newest ones.
_BACKLOG = 20_000


class Journal:
    """Keeps each batch until the policy confirms it. Autonomous steps are only counted."""

    def __init__(self, robot: str, policy: PolicyPort, clock: Clock) -> None:
        self._robot = robot
        self._policy = policy
        self._clock = clock
        self._events: deque[Event] = deque(maxlen=_BACKLOG)
        self._autonomous = 0
        self._mode = ''
        self._batch: tuple[str, list[Event]] | None = None
        self._sending = False
        self._sent = clock()

    @property
    def written(self) -> bool:
        """Whether the policy has confirmed everything."""
        return not (self._batch or self._events or self._autonomous)

    def add(self, kind: str, step: int = 0, **details: Any) -> None:
        """Note an event."""
        self._close_count()
        self._events.append(Event(kind, self._robot, step, details))

    def count_autonomous(self, mode: str) -> None:
        """Note a step that the policy decided."""
        if mode != self._mode:
            self._close_count()
            self._mode = mode
        self._autonomous += 1

    def tick(self, now: bool = False) -> None:
        """Send a batch if one is due, or `now`."""
        interval = _INTERVAL if self._events or self._batch else _QUIET_INTERVAL
        if self._sending or self.written or not (now or self._clock() - self._sent >= interval):
            return
        if self._batch is None:
            self._close_count()
            self._batch = new_id(), list(self._events)
            self._events.clear()
        self._sending, self._sent = True, self._clock()
        self._policy.log(*self._batch, self._confirmed)

    def _confirmed(self, error: CbaError | None) -> None:
        self._sending = False
        if error is None:
            self._batch = None

    def _close_count(self) -> None:
        if self._autonomous:
            details = {'steps': self._autonomous, 'mode': self._mode}
            self._events.append(Event('autonomous', self._robot, 0, details))
            self._autonomous = 0
