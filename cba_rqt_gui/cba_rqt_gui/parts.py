"""Small widgets that the pages share. Text from users stays plain text in all of them."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import Any

from python_qt_binding.QtCore import Qt
from python_qt_binding.QtGui import QColor, QFont, QPalette
from python_qt_binding.QtWidgets import (
    QBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
)

RED = '#c62828'


def tip(text: str) -> str:
    """Make a tooltip, which Qt would otherwise read as HTML."""
    return text and f'<p>{html.escape(text)}</p>'


def label(text: str = '', bold: bool = False, wrap: bool = False) -> QLabel:
    """Make a label. One that wraps never widens the window."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)
    if bold:
        made.setFont(bolder(made.font()))
    return made


def bolder(font: QFont, scale: float = 1.0) -> QFont:
    """Return a bold copy of a font."""
    font = QFont(font)
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * scale)
    return font


def button(text: str, help_text: str, clicked: Callable[[], object]) -> QPushButton:
    """Make a button that leaves the keyboard with the page."""
    made = QPushButton(text.replace('&', '&&'))
    made.setToolTip(tip(help_text))
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda *_: clicked())
    return made


def shrinkable(widget: Any) -> Any:
    """Let a widget be narrower than its text."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
    return widget


def row(*items: Any) -> QBoxLayout:
    """Lay out widgets and layouts side by side. None is a spring, and (item, n) stretches."""
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: Any) -> QBoxLayout:
    """Lay out from top to bottom, as `row` does."""
    return _box(QBoxLayout.Direction.TopToBottom, items)


def _box(direction: Any, items: Sequence[Any]) -> QBoxLayout:
    box = QBoxLayout(direction)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def is_dark(palette: QPalette) -> bool:
    """Whether a palette has light text on a dark ground."""
    return palette.color(QPalette.ColorRole.Window).lightness() < 128


def alarm(palette: QPalette) -> QColor:
    """Return a red that can be read on a palette's ground."""
    return QColor('#ff8a80' if is_dark(palette) else RED)
