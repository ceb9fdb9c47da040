"""Following one robot closely: its steps and pictures, and the teacher's joystick."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from cba_lci.picture import Frame, Picture
from cba_lci.records import Step
from cba_lci.ros import conversions
from cba_learner.errors import InputError
from cba_learner.ros.endpoints import NEWEST, subscription
from cba_learner.ros.runtime import client_runtime
from cba_msgs import msg

if TYPE_CHECKING:
    from cba_lci.ros.teacher import Teacher

# A window that opens late still gets the last steps.
STEPS = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# This hears reliable and best-effort publishers alike.
_SENSOR = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
_CAMERA = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class _Listener:
    """Subscriptions of its own, made and ended in the runtime's thread."""

    def __init__(self) -> None:
        self._runtime, self._node = client_runtime()
        self._subscriptions: list[Any] = []
        self._closed = False

    def close(self) -> None:
        """Stop listening."""
        self._closed = True
        self._runtime.post(self._unsubscribe)

    def _listen(self, kind: type, topic: str, callback: Callable[[Any], None], qos: Any) -> None:
        def subscribe() -> None:
            if not self._closed:
                self._subscriptions.append(subscription(self._node, kind, topic, callback, qos))

        self._runtime.post(subscribe)

    def _unsubscribe(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.pop())


class Watcher(_Listener):
    """Queues a robot's steps and pictures, each with the steady time at which it came.

    Pictures are a simulator's, or else those of the configured camera, by default topic image.
    """

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.steps: deque[tuple[float, Step]] = deque(maxlen=1000)
        self.pictures: deque[tuple[float, Picture | Frame]] = deque(maxlen=8)
        self._teacher = teacher
        self._listen(msg.Step, f'/{teacher.robot}/steps', self._on_step, STEPS)
        if not teacher.status.image:
            self._listen(msg.Picture, f'/{teacher.robot}/picture', self._on_picture, NEWEST)
        self._runtime.post(self._find_camera)

    def _find_camera(self) -> None:
        from sensor_msgs.msg import CompressedImage, Image

        topic = self._teacher.status.image or 'image'
        topic = topic if topic.startswith('/') else f'/{self._teacher.robot}/{topic}'
        kinds = {info.topic_type for info in self._node.get_publishers_info_by_topic(topic)}
        if 'sensor_msgs/msg/CompressedImage' in kinds:
            self._listen(CompressedImage, topic, lambda m: self._add(Frame(m.data)), _CAMERA)
        elif 'sensor_msgs/msg/Image' in kinds:
            self._listen(Image, topic, self._on_image, _CAMERA)
        elif not self._closed:
            self._runtime.later(0.5, self._find_camera)

    def _on_step(self, message: msg.Step) -> None:
        with suppress(InputError):  # It is from before the task changed.
            if task := self._teacher.background.task:
                self.steps.append((time.monotonic(), conversions.step_from(message, task)))

    def _on_picture(self, message: msg.Picture) -> None:
        self._add(conversions.picture_from(message))

    def _on_image(self, image: Any) -> None:
        size = image.width, image.height, image.step
        self._add(Frame(image.data, image.encoding, *size, bool(image.is_bigendian)))

    def _add(self, picture: Picture | Frame) -> None:
        self.pictures.append((time.monotonic(), picture))


class Joystick(_Listener):
    """Queues the pressed buttons of each sensor_msgs/Joy message on a topic."""

    def __init__(self, topic: str) -> None:
        from sensor_msgs.msg import Joy

        super().__init__()
        self.pressed: deque[set[int]] = deque(maxlen=50)
        self._listen(Joy, topic, self._on_joy, _SENSOR)

    def _on_joy(self, joy: Any) -> None:
        self.pressed.append({index for index, down in enumerate(joy.buttons) if down})
