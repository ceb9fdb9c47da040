"""The subscriptions that feed a robot's senses."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from cba_learner.errors import InputError
from cba_learner.ros.endpoints import LATCHED
from cba_robot_bridges.ros import graph
from cba_robot_bridges.stack.senses import Senses
from cba_robot_bridges.stack.sources import Source

# A best-effort subscription hears reliable and best-effort publishers alike.
_ANY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Sensors:
    """Subscribes once to each topic. `on_message` is called after each message."""

    def __init__(self, node: Any, sources: list[Source], on_message: Callable[[], None]) -> None:
        self.senses = senses = Senses(sources, self._decode)
        self._node = node
        self._on_message = on_message
        self.names = {topic: self._subscribe(topic, _ANY).topic_name for topic in senses.kinds}
        self._unlatched = {one.topic for one in senses.inputs if one.max_age == math.inf}

    def fetch_latched(self) -> None:
        """Get what a kept topic had before the bridge started, once a publisher offers that."""
        for topic in list(self._unlatched):
            offers = self._node.get_publishers_info_by_topic(self.names[topic])
            if any(o.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for o in offers):
                self._unlatched.remove(topic)
                self._subscribe(topic, LATCHED)

    def why_silent(self, topic: str) -> str:
        """Explain a topic's silence."""
        return graph.why_silent(self._node, self.names[topic], self.senses.kinds[topic])

    def _subscribe(self, topic: str, qos: QoSProfile) -> Any:
        def heard(data: bytes) -> None:
            self.senses.hear(topic, data, time.monotonic())
            self._on_message()

        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        return self._node.create_subscription(
            self.senses.kinds[topic], topic, heard, qos, event_callbacks=events, raw=True
        )

    def _decode(self, topic: str, data: bytes) -> Any:
        try:
            return deserialize_message(data, self.senses.kinds[topic])
        except RuntimeError:
            cause = 'is its publisher built with another definition of the type?'
            raise InputError(f'{self.names[topic]} cannot be decoded; {cause}') from None
