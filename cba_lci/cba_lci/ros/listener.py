"""Subscribing from any thread."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cba_learner.ros.endpoints import subscription
from cba_learner.ros.runtime import client_runtime


class Listener:
    """Has subscriptions of its own, which one of the client runtimes makes, serves and ends."""

    def __init__(self, lane: int = 0) -> None:
        self._runtime, self._node = client_runtime(lane)
        self._subscriptions: list[Any] = []
        self._closed = False

    def listen(self, kind: type, topic: str, callback: Callable[[Any], None], qos: Any) -> None:
        """Subscribe to a topic until `close`."""

        def subscribe() -> None:
            if not self._closed:
                self._subscriptions.append(subscription(self._node, kind, topic, callback, qos))

        self._runtime.post(subscribe)

    def close(self) -> None:
        """Stop listening."""
        self._closed = True
        self._runtime.post(self._release)

    def _release(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())
