"""Following one robot closely: its steps and pictures, and the teacher's joystick."""

from __future__ import annotations

import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from cba_lci.picture import Frame, Picture
from cba_lci.records import Step
from cba_lci.ros import conversions
from cba_lci.ros.listener import Listener
from cba_learner.errors import InputError
from cba_learner.ros.endpoints import NEWEST
from cba_msgs import msg

if TYPE_CHECKING:
    from cba_lci.ros.teacher import Teacher

# A window that opens late still gets the last steps.
STEPS = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# This hears reliable and best-effort publishers alike.
_SENSOR = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
_CAMERA = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Watcher(Listener):
    """Queues a robot's steps and pictures, each with the steady time at which it came.

    Pictures are a simulator's, or else those of the configured camera, by default topic image.
    """

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.steps: deque[tuple[float, Step]] = deque(maxlen=1000)
        self.pictures: deque[tuple[float, Picture | Frame]] = deque(maxlen=8)
        self._teacher = teacher
        self.listen(msg.Step, f'/{teacher.robot}/steps', self._on_step, STEPS)
        if not teacher.status.image:
            self.listen(msg.Picture, f'/{teacher.robot}/picture', self._on_picture, NEWEST)
        self._runtime.post(self._find_camera)

    def _find_camera(self) -> None:
        from sensor_msgs.msg import CompressedImage, Image

        topic = self._teacher.status.image or 'image'
        topic = topic if topic.startswith('/') else f'/{self._teacher.robot}/{topic}'
        kinds = {info.topic_type for info in self._node.get_publishers_info_by_topic(topic)}
        if 'sensor_msgs/msg/CompressedImage' in kinds:
            self.listen(CompressedImage, topic, lambda m: self._add(Frame(m.data)), _CAMERA)
        elif 'sensor_msgs/msg/Image' in kinds:
            self.listen(Image, topic, self._on_image, _CAMERA)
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


class Joystick(Listener):
    """Queues the pressed buttons of each sensor_msgs/Joy message on a topic."""

    def __init__(self, topic: str) -> None:
        from sensor_msgs.msg import Joy

        super().__init__()
        self.pressed: deque[set[int]] = deque(maxlen=50)
        self.listen(Joy, topic, self._on_joy, _SENSOR)

    def _on_joy(self, joy: Any) -> None:
        self.pressed.append({index for index, down in enumerate(joy.buttons) if down})
