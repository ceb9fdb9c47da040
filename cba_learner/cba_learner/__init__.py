"""Policies that learn from demonstrations and know when to ask. Needs no ROS."""

from typing import TYPE_CHECKING, Any

from cba_learner.errors import CbaError, InputError, StoreError
from cba_learner.records import Decision, Demonstration
from cba_learner.task import Task

if TYPE_CHECKING:
    from cba_learner.policy import Policy

__all__ = ['CbaError', 'Decision', 'Demonstration', 'InputError', 'Policy', 'StoreError', 'Task']


def __getattr__(name: str) -> Any:
    # A bridge needs only Task, and may run on a computer too small for the numerical libraries.
    if name == 'Policy':
        from cba_learner.policy import Policy

        return Policy
    raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
