"""The driver of a Gymnasium environment."""

from __future__ import annotations

import time
from array import array
from functools import partial

from gymnasium.error import DependencyNotInstalled
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import Float64

from cba_lci.bridge import Driver
from cba_lci.bridge_type import Host
from cba_learner.ros.endpoints import NEWEST, publisher
from cba_robot_bridges.episodes import Episodes

# Seconds between frames: at the least, and while nothing moves.
_FRAME_INTERVAL = 0.05
_STILL_INTERVAL = 0.5


class GymnasiumDriver(Driver):
    """Takes one step for each action, and stands still in between.

    Publishes: image, only while something subscribes, and episode_return.
    """

    def __init__(self, episodes: Episodes, rate: float, host: Host) -> None:
        self._episodes = episodes
        self._host = host
        self._interval = 1 / rate if rate else 0.0
        self._images = publisher(host.node, Image, 'image', NEWEST)
        self._returns = publisher(host.node, Float64, 'episode_return', QoSProfile(depth=100))
        self._stepped = self._drawn = 0.0
        self._draws = True

    def start(self) -> None:
        self.bridge.sense(self._episodes.state, paused=True)

    def act(self, action: str, timeout: float) -> None:
        step = partial(self._step, self.bridge.command, action)
        if (wait := self._stepped + self._interval - time.monotonic()) > 0:
            self._host.later(wait, step)
        else:
            step()

    def halt(self) -> None:
        self.bridge.halted()
        self.start()

    def tick(self) -> None:
        self._draw(_FRAME_INTERVAL if self._stepped > self._drawn else _STILL_INTERVAL)

    def close(self) -> None:
        self._episodes.close()

    def _step(self, command: int, action: str) -> None:
        if self.bridge.command == command and self.bridge.busy:
            self._stepped = time.monotonic()
            if (total := self._episodes.step(action)) is not None:
                self._returns.publish(Float64(data=total))
            self.bridge.finish(True, then=self._episodes.state, paused=True)
            self._draw(_FRAME_INTERVAL)

    def _draw(self, interval: float) -> None:
        now, node = time.monotonic(), self._host.node
        if now - self._drawn < interval or not (
            self._draws and self._images.get_subscription_count()
        ):
            return
        self._drawn = now
        try:
            frame = self._episodes.frame()
        except DependencyNotInstalled as error:
            node.get_logger().warning(f'there is no picture: {error}')
            frame = None
        self._draws = frame is not None
        if self._draws:
            height, width, _ = frame.shape
            image = Image(height=height, width=width, encoding='rgb8', step=3 * width)
            image.header.stamp = node.get_clock().now().to_msg()
            image.data = array('B', frame.tobytes())
            self._images.publish(image)
