"""Recent steps, for corrections and for telling a late teacher what became of a request."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import dataclass
from typing import Generic, TypeVar

from cba_lci.records import Step
from cba_learner.features import State

K = TypeVar('K')
V = TypeVar('V')

REMEMBERED = 1000


class Recent(OrderedDict[K, V], Generic[K, V]):
    """A mapping that forgets its oldest entries."""

    def __setitem__(self, key: K, item: V) -> None:
        super().__setitem__(key, item)
        if len(self) > REMEMBERED:
            self.popitem(last=False)


@dataclass(frozen=True)
class Past:
    """A step that can be corrected: its state, and what the policy proposed for it."""

    state: State
    proposed: str | None


class History:
    """The last thousand steps, and counts of all."""

    def __init__(self) -> None:
        self.last: Step | None = None
        self.steps = self.autonomous_steps = 0
        self.correctable: Recent[int, Past] = Recent()
        self._closed: Recent[int, str] = Recent()

    def add(self, step: Step, proposed: str | None) -> None:
        """Note a step that is carried out."""
        self.last = step
        self.steps += 1
        self.autonomous_steps += step.autonomous
        self.correctable[step.id] = Past(step.state, proposed)

    def close(self, step: int, why: str) -> None:
        """Note why a request takes no more answers."""
        self._closed[step] = why

    def why_closed(self, step: int) -> str:
        """Say why a step takes no answer."""
        return self._closed.get(step, 'that step is not waiting for an answer')
