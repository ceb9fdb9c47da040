"""What a teacher sees of a robot's world. cba_msgs/Picture and Shape describe their fields."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A rectangle or an ellipse around a centre, with or without a label."""

    kind: str
    x: float
    y: float
    width: float
    height: float
    color: str = ''
    label: str = ''
    angle: float = 0.0


@dataclass(frozen=True)
class Picture:
    """Shapes, from back to front. The origin is at the top left."""

    width: float
    height: float
    shapes: list[Shape]


@dataclass(frozen=True)
class Frame:
    """A camera's image, as in sensor_msgs/Image. A compressed one has only `data`."""

    data: bytes
    encoding: str = ''
    width: int = 0
    height: int = 0
    step: int = 0
    big_endian: bool = False
