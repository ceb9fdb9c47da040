"""The robot in focus at a glance: its name and its state bar."""

from __future__ import annotations

from typing import Any

from python_qt_binding.QtCore import Qt
from python_qt_binding.QtGui import QColor, QPainter
from python_qt_binding.QtWidgets import QWidget

from cba_lci.records import Status
from cba_rqt_gui.parts import RED, bolder, tip

BLACK, GREY = '#000000', '#666666'


class StateBar(QWidget):
    """Black when not connected, red when a demonstration is wanted, else grey; and so in words."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.color = '', BLACK
        self.setFont(bolder(self.font(), 1.1))
        self.setMinimumHeight(self.fontMetrics().height() + 14)

    def show_status(self, status: Status, blind: bool) -> None:
        """Show a status. With `blind`, the reason for a request is left out."""
        text = status.describe()
        if blind and status.request and status.mode == 'cba':
            text = 'Waiting for you'
        color = {'disconnected': BLACK, 'waiting': RED}.get(status.phase, GREY)
        if (text, color) != (self.text, self.color):
            self.text, self.color = text, color
            self.setToolTip(tip(text))
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: Any) -> None:
        painter, box = QPainter(self), self.rect().adjusted(10, 0, -10, 0)
        painter.fillRect(self.rect(), QColor(self.color))
        painter.setPen(QColor('white'))
        text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, int(Qt.AlignmentFlag.AlignVCenter), text)
