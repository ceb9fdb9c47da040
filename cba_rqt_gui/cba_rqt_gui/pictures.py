"""Drawing a simulator's shapes, or a camera's image."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from python_qt_binding.QtCore import QRectF, Qt
from python_qt_binding.QtGui import QColor, QImage, QPainter
from python_qt_binding.QtWidgets import QWidget

from cba_lci.picture import Frame, Picture, Shape
from cba_rqt_gui.parts import tip

# Images are kept for the timeline, at no more than this many pixels a side.
_SIDE = 560
# Each encoding's sample type, its samples per pixel, and which of those are red, green and blue.
_ENCODINGS = {
    'rgb8': ('u1', 3, [0, 1, 2]),
    'rgba8': ('u1', 4, [0, 1, 2]),
    'bgr8': ('u1', 3, [2, 1, 0]),
    '8UC3': ('u1', 3, [2, 1, 0]),
    'bgra8': ('u1', 4, [2, 1, 0]),
    **dict.fromkeys(('mono8', '8UC1'), ('u1', 1, [0] * 3)),
    **dict.fromkeys(('mono16', '16UC1'), ('u2', 1, [0] * 3)),
    '32FC1': ('f4', 1, [0] * 3),
    **dict.fromkeys(('yuv422', 'uyvy'), ('u1', 2, [1] * 3)),
    **dict.fromkeys(('yuv422_yuy2', 'yuyv'), ('u1', 2, [0] * 3)),
}


def prepare(picture: Picture | Frame) -> Any:
    """Return shapes as they are, a frame as a small image, or why it cannot be shown."""
    if isinstance(picture, Picture):
        return picture
    if picture.encoding and picture.encoding not in _ENCODINGS:
        return f'Images in the encoding {picture.encoding} cannot be shown.'
    try:
        image = _raw(picture) if picture.encoding else QImage.fromData(bytes(picture.data))
    except (TypeError, ValueError):
        image = QImage()
    if image.isNull():
        return 'The camera sent an image that cannot be read.'
    if max(image.width(), image.height()) <= _SIDE:
        return image
    return image.scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio)


def _raw(frame: Frame) -> QImage:
    sample, samples, channels = _ENCODINGS[frame.encoding]
    kind = np.dtype(('>' if frame.big_endian else '<') + sample)
    strides = frame.step, samples * kind.itemsize, kind.itemsize
    pixels: Any = np.ndarray(
        (frame.height, frame.width, samples), kind, frame.data, strides=strides
    )
    skip = max(1, max(frame.width, frame.height) // _SIDE)
    pixels = pixels[::skip, ::skip][..., channels]
    if kind.itemsize > 1:
        pixels = np.nan_to_num(pixels, posinf=0, neginf=0).clip(0)
        pixels = pixels * (255 / (pixels.max() or 1))
    height, width, _ = pixels.shape
    data = pixels.astype(np.uint8).tobytes()
    return QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class PictureView(QWidget):
    """Shows what `prepare` returns, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: Any = None
        self.setMinimumSize(120, 260)
        self.setToolTip(tip("The robot's world, now or at the selected step."))

    @property
    def aspect(self) -> float:
        """The picture's width over its height."""
        if isinstance(self.picture, QImage):
            return self.picture.width() / self.picture.height()
        if isinstance(self.picture, Picture) and self.picture.width > 0 < self.picture.height:
            return self.picture.width / self.picture.height
        return 1.0

    def show_picture(self, picture: Any) -> None:
        """Show another picture."""
        if picture is not self.picture:
            self.picture = picture
            self.update()

    def paintEvent(self, event: Any) -> None:
        painter, picture = QPainter(self), self.picture
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        width = min(self.width(), self.height() * self.aspect)
        frame = QRectF((self.width() - width) / 2, 0, width, width / self.aspect)
        if isinstance(picture, QImage):
            painter.drawImage(frame, picture)
        elif isinstance(picture, Picture) and picture.width > 0:
            painter.setClipRect(frame)
            painter.translate(frame.topLeft())
            for shape in picture.shapes:
                _draw(painter, shape, width / picture.width)
        else:
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            words = picture if isinstance(picture, str) else 'No picture of this step.'
            painter.drawText(self.rect(), int(flags), words)


def _draw(painter: QPainter, shape: Shape, scale: float) -> None:
    width, height = shape.width * scale, shape.height * scale
    color = QColor(shape.color)
    painter.save()
    painter.translate(shape.x * scale, shape.y * scale)
    if shape.color:
        painter.rotate(math.degrees(shape.angle))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        box = QRectF(-width / 2, -height / 2, width, height)
        (painter.drawEllipse if shape.kind == 'ellipse' else painter.drawRect)(box)
        painter.rotate(-math.degrees(shape.angle))
    if shape.label:
        light = bool(shape.color) and color.lightness() > 150
        painter.setPen(QColor('black' if light else 'white'))
        painter.drawText(QRectF(-300, -30, 600, 60), int(Qt.AlignmentFlag.AlignCenter), shape.label)
    painter.restore()
