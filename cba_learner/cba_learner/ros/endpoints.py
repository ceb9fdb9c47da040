"""Topics and services with the project's quality of service, and calls with deadlines."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.task import Future

from cba_learner.errors import NoReply
from cba_learner.ros.runtime import Runtime

# Reliable, and only the newest message counts. A late subscriber gets a latched one too.
NEWEST = QoSProfile(depth=1)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Room for a call from each robot of a large fleet at once.
_CALLS = QoSProfile(depth=500)


def publisher(node: Node, kind: type, topic: str, qos: QoSProfile) -> Any:
    """Create a publisher, less the event handlers that an executor would poll at each wake-up."""
    events = PublisherEventCallbacks(use_default_callbacks=False)
    return node.create_publisher(kind, topic, qos, event_callbacks=events)


def subscription(
    node: Node, kind: type, topic: str, callback: Callable[[Any], None], qos: QoSProfile
) -> Any:
    """Create a subscription, less the event handlers."""
    events = SubscriptionEventCallbacks(use_default_callbacks=False)
    return node.create_subscription(kind, topic, callback, qos, event_callbacks=events)


def service(node: Node, kind: Any, name: str, answer: Callable[[Any], Any]) -> None:
    """Serve calls with the response that `answer(request)` returns."""
    node.create_service(kind, name, lambda request, _: answer(request), qos_profile=_CALLS)


def deferred_service(
    node: Node, kind: Any, name: str, handle: Callable[[Any, Callable[[Any], None]], None]
) -> None:
    """Serve calls with `handle(request, respond)`, which may respond later, and blocks nothing."""

    async def serve(request: Any, _: Any) -> Any:
        response = Future(executor=node.executor)
        handle(request, response.set_result)
        return await response

    group = ReentrantCallbackGroup()
    node.create_service(kind, name, serve, qos_profile=_CALLS, callback_group=group)


@dataclass(eq=False)
class _Call:
    request: Any
    done: Callable[[Any], None]
    deadline: float
    resend: float
    send_at: float = 0.0
    futures: list[Future] = field(default_factory=list)


class Caller:
    """A service client whose every call ends in `done(response)` or `done(NoReply)`.

    A server that has just started can lose a reply, so a call is sent again after each third of its
    time, unless `resend` is off. The server must therefore recognise a repeat.
    """

    def __init__(
        self, runtime: Runtime, node: Node, kind: Any, name: str, who: str, resend: bool = True
    ) -> None:
        self._runtime = runtime
        self._node = node
        self._client = node.create_client(kind, name, qos_profile=_CALLS)
        self._who = who
        self._resend = resend
        self._calls: list[_Call] = []
        self._proven = False
        runtime.add_tick(self._tick)

    def call(self, request: Any, done: Callable[[Any], None], timeout: float) -> None:
        """Start a call. Use this in the runtime's thread."""
        call = _Call(
            request, done, time.monotonic() + timeout, timeout / 3 if self._resend else math.inf
        )
        self._calls.append(call)
        self._send(call)

    def close(self) -> None:
        """Give up on all calls."""
        self._runtime.remove_tick(self._tick)
        for call in list(self._calls):
            self._end(call, NoReply(f'the link to {self._who} was closed'))
        self._node.destroy_client(self._client)

    def _send(self, call: _Call) -> None:
        if call not in self._calls or call.send_at > time.monotonic():
            return
        if not (self._proven or self._client.service_is_ready()):
            if call.send_at == 0:
                self._runtime.later(0.01, partial(self._send, call))
            return
        call.send_at = time.monotonic() + call.resend
        call.futures.append(future := self._client.call_async(call.request))
        future.add_done_callback(partial(self._answered, call))

    def _answered(self, call: _Call, future: Future) -> None:
        self._proven = True
        self._end(call, future.result())

    def _tick(self) -> None:
        for call in list(self._calls):
            if time.monotonic() > call.deadline:
                self._proven = False
                self._end(call, NoReply(f'{self._who} did not answer in time'))
            elif call.futures:
                self._send(call)

    def _end(self, call: _Call, result: Any) -> None:
        if call in self._calls:
            self._calls.remove(call)
            for future in call.futures:
                if not future.done():
                    self._client.remove_pending_request(future)
            call.done(result)
