"""The Learning Control Interface: one control loop per robot, and its teacher."""

from typing import TYPE_CHECKING, Any

from cba_lci.records import MODES, Refused, Reply, Request, Status, Step
from cba_learner.errors import NoReply

if TYPE_CHECKING:
    from cba_lci.ros.fleet import Fleet
    from cba_lci.ros.teacher import Teacher

__all__ = ['MODES', 'Fleet', 'NoReply', 'Refused', 'Reply', 'Request', 'Status', 'Step', 'Teacher']


def __getattr__(name: str) -> Any:
    # The control loop also runs where there is no ROS.
    if name == 'Teacher':
        from cba_lci.ros.teacher import Teacher

        return Teacher
    if name == 'Fleet':
        from cba_lci.ros.fleet import Fleet

        return Fleet
    raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
