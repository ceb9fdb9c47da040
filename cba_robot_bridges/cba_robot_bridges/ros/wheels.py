"""The robot's velocity topic."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.qos import QoSProfile

from cba_learner.ros.endpoints import publisher
from cba_robot_bridges.ros import graph
from cba_robot_bridges.stack.deeds import STILL

# Seconds after a start within which DDS finds the subscribers that were there before it.
_DISCOVERY = 10.0


class Wheels:
    """Publishes a Twist or a TwistStamped, reliably, which suits a best-effort reader too."""

    def __init__(self, node: Any, settings: Mapping[str, Any]) -> None:
        self.interval = 1 / settings['rate']
        self._node = node
        self._frame = settings['frame']
        self.kind = Twist if settings['type'] == 'Twist' else TwistStamped
        # Only the newest is kept, so that no motion is delivered late, ahead of its zero.
        self._publisher = publisher(node, self.kind, settings['topic'], QoSProfile(depth=1))
        self._zeros_owed, self._listeners = 3, 0
        self._starting_until = time.monotonic() + _DISCOVERY

    @property
    def heard(self) -> bool:
        """Whether anything subscribes."""
        return self._publisher.get_subscription_count() > 0

    def why_unheard(self) -> str:
        """Explain why nothing does."""
        return graph.why_unheard(self._node, self._publisher.topic_name, self.kind)

    def drive(self, velocity: tuple[float, ...]) -> None:
        """Publish a velocity once."""
        self._zeros_owed, self._starting_until = 0, 0.0
        self._publish(velocity)

    def zero(self) -> None:
        """Publish zero now, and twice more in case a best-effort reader misses it."""
        self._zeros_owed = 2
        self._publish(STILL)

    def tick(self) -> None:
        """Send the zeros that are owed.

        The last bridge may have died in mid-motion, so each subscriber found at a start gets some.
        """
        if time.monotonic() < self._starting_until:
            before, self._listeners = self._listeners, self._publisher.get_subscription_count()
            if self._listeners > before:
                self._zeros_owed = 3
        if self._zeros_owed and self.heard:
            self._zeros_owed -= 1
            self._publish(STILL)

    def _publish(self, velocity: tuple[float, ...]) -> None:
        x, y, z, roll, pitch, yaw = velocity
        message = Twist(linear=Vector3(x=x, y=y, z=z), angular=Vector3(x=roll, y=pitch, z=yaw))
        if self.kind is TwistStamped:
            message = TwistStamped(twist=message)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._frame
        self._publisher.publish(message)
