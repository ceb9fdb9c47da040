"""Topics, services and action servers, as things that an action sends one message to."""

from __future__ import annotations

import hashlib
import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.qos import QoSProfile, qos_profile_action_status_default
from unique_identifier_msgs.msg import UUID

from cba_learner.ros.endpoints import publisher, subscription
from cba_robot_bridges.ros import graph
from cba_robot_bridges.stack.deeds import Deed

Ended = Callable[[bool, str], None]

_ACTIVE = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
_FAILURES = {GoalStatus.STATUS_ABORTED: 'aborted', GoalStatus.STATUS_CANCELED: 'cancelled'}
_UNKNOWN = CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID
# A server says this of a goal that it is still cancelling, too.
_TERMINATED = CancelGoal.Response.ERROR_GOAL_TERMINATED
# Seconds between requests to cancel, and after which a goal that its server does not know is lost.
_CANCEL_INTERVAL = 0.5
_LOST = 2.0


class Outlet(ABC):
    """Sends each message once, and never again."""

    @property
    def busy(self) -> bool:
        """Whether the robot may still be doing something that it was sent."""
        return False

    @abstractmethod
    def absence(self) -> str:
        """Say why there is nobody to send to, or nothing if there is."""

    @abstractmethod
    def send(self, message: Any, timeout: float, ended: Ended) -> None:
        """Send a message, and report how that ends."""

    def cancel(self) -> None:  # noqa: B027
        """Ask the robot to give up what it was sent."""

    def tick(self) -> None:  # noqa: B027
        """Do periodic work."""


class Topic(Outlet):
    """A topic to publish on."""

    def __init__(self, node: Any, deed: Deed) -> None:
        self._node = node
        self._kind = deed.interface
        self._publisher = publisher(node, deed.interface, deed.name, QoSProfile(depth=10))

    def absence(self) -> str:
        if self._publisher.get_subscription_count():
            return ''
        return graph.why_unheard(self._node, self._publisher.topic_name, self._kind)

    def send(self, message: Any, timeout: float, ended: Ended) -> None:
        self._publisher.publish(message)
        ended(True, '')


class Service(Outlet):
    """A call cannot be taken back, so the robot counts as busy until its reply or its timeout."""

    def __init__(self, node: Any, deed: Deed) -> None:
        self._name = node.resolve_service_name(deed.name)
        self._client = _Client(node, deed.interface, deed.name)
        self._deadline = -math.inf

    @property
    def busy(self) -> bool:
        return time.monotonic() < self._deadline

    def absence(self) -> str:
        return '' if self._client.ready else f'there is no service {self._name} of that type'

    def send(self, message: Any, timeout: float, ended: Ended) -> None:
        def answered(response: Any) -> None:
            self._deadline = -math.inf
            ok = getattr(response, 'success', True) is not False
            ended(ok, '' if ok else f'{self._name} failed{_details(response)}')

        self._client.forget()
        self._deadline = time.monotonic() + timeout
        self._client.call(message, answered)


@dataclass
class _Goal:
    id: bytes
    ended: Ended
    sent: float
    accepted: bool = False
    wanted: bool = True


class ActionServer(Outlet):
    """An action server, reached through the services and the status topic that make up an action.

    Each goal's id begins with a mark of the robot. So a bridge that was killed and started again
    knows the goal that it left running, and cancels that one alone. A status is sent only when it
    changes, so such a stray is remembered until its server disowns it, even while out of reach.
    """

    def __init__(self, node: Any, deed: Deed) -> None:
        self._name = name = node.resolve_topic_name(deed.name)
        self._types = types = deed.interface.Impl
        self._goals = _Client(node, types.SendGoalService, f'{name}/_action/send_goal')
        self._results = _Client(node, types.GetResultService, f'{name}/_action/get_result')
        self._cancels = _Client(node, CancelGoal, f'{name}/_action/cancel_goal')
        status, qos = f'{name}/_action/status', qos_profile_action_status_default
        self._status = subscription(node, GoalStatusArray, status, self._on_status, qos)
        self._mark = hashlib.sha256(node.get_fully_qualified_name().encode()).digest()[:6]
        self._goal: _Goal | None = None
        self._last = b''
        self._active: set[bytes] = set()
        self._cancelled = -math.inf

    @property
    def busy(self) -> bool:
        return bool(self._goal or (self._strays and self._status.get_publisher_count()))

    @property
    def _strays(self) -> set[bytes]:
        return self._active - {self._last}

    def absence(self) -> str:
        ready = self._goals.ready and self._results.ready and self._cancels.ready
        return '' if ready else f'there is no action server {self._name} of that type'

    def send(self, message: Any, timeout: float, ended: Ended) -> None:
        goal = self._goal = _Goal(self._mark + os.urandom(10), ended, time.monotonic())
        self._last = goal.id

        def answered(response: Any) -> None:
            if response.accepted:
                self._accepted(goal)
            else:
                self._end(goal, False, f'{self._name} rejected the goal')

        request = self._types.SendGoalService.Request(goal_id=_uuid(goal.id), goal=message)
        self._goals.call(request, answered)

    def cancel(self) -> None:
        if self._goal:
            self._goal.wanted = False
        self._cancel_unwanted()

    def tick(self) -> None:
        if self._goal and not self._goals.ready:
            self._lose(self._goal, f'the action server {self._name} is gone')
        elif time.monotonic() - self._cancelled >= _CANCEL_INTERVAL:
            self._cancel_unwanted()

    def _on_status(self, message: Any) -> None:
        statuses = {bytes(s.goal_info.goal_id.uuid): s.status for s in message.status_list}
        ours = (key for key in statuses if key.startswith(self._mark))
        self._active = {key for key in ours if statuses[key] in _ACTIVE}
        if self._goal and self._goal.id in statuses:
            self._accepted(self._goal)  # A server that has just started can lose its reply.

    def _accepted(self, goal: _Goal) -> None:
        def finished(response: Any) -> None:
            ok = response.status == GoalStatus.STATUS_SUCCEEDED
            how = _FAILURES.get(response.status, 'lost')
            why = f'{self._name} {how} the goal{_details(response.result)}'
            self._end(goal, ok, '' if ok else why)

        if goal is self._goal and not goal.accepted:
            goal.accepted = True
            self._results.call(
                self._types.GetResultService.Request(goal_id=_uuid(goal.id)), finished
            )
            self._cancel_unwanted()

    def _cancel_unwanted(self) -> None:
        given_up = [self._goal.id] if self._goal and not self._goal.wanted else []
        self._cancels.forget()
        for key in [*self._strays, *given_up]:
            self._cancelled = time.monotonic()
            request = CancelGoal.Request()
            request.goal_info.goal_id = _uuid(key)
            self._cancels.call(request, partial(self._on_cancel_reply, key))

    def _on_cancel_reply(self, key: bytes, response: Any) -> None:
        if response.return_code == _UNKNOWN:
            self._active.discard(key)
        over = response.return_code in (_UNKNOWN, _TERMINATED) and key not in self._active
        goal = self._goal
        if over and goal and goal.id == key and time.monotonic() - goal.sent > _LOST:
            self._lose(goal, f'{self._name} no longer has the goal')

    def _lose(self, goal: _Goal, why: str) -> None:
        self._last = b''  # Should it run after all, it is a stray.
        self._end(goal, False, why)

    def _end(self, goal: _Goal, ok: bool, message: str) -> None:
        if goal is self._goal:
            self._goal = None
            self._goals.forget()
            self._results.forget()
            goal.ended(ok, message)


OUTLETS: dict[str, Callable[[Any, Deed], Outlet]] = {
    'publish': Topic,
    'call': Service,
    'goal': ActionServer,
}


class _Client:
    """Sends a request at once or not at all, so that none can go out after a stop."""

    def __init__(self, node: Any, kind: Any, name: str) -> None:
        self._client = node.create_client(kind, name)
        self._pending: set[Any] = set()

    @property
    def ready(self) -> bool:
        return self._client.service_is_ready()

    def call(self, request: Any, answered: Callable[[Any], None]) -> None:
        def done(future: Any) -> None:
            if future in self._pending:
                self._pending.remove(future)
                answered(future.result())

        self._pending.add(future := self._client.call_async(request))
        future.add_done_callback(done)

    def forget(self) -> None:
        while self._pending:
            self._client.remove_pending_request(self._pending.pop())


def _uuid(key: bytes) -> Any:
    return UUID(uuid=list(key))


def _details(result: Any) -> str:
    """Return what a reply says of a failure, in the fields that std_srvs and Nav2 use."""
    said = [getattr(result, name, None) for name in ('message', 'error_msg', 'error_code')]
    return ''.join(f': {item!s:.200}' for item in said if item)
