"""Small widgets that the pages share. Text from users stays plain text in all of them."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import Any

from python_qt_binding.QtCore import QAbstractTableModel, QModelIndex, Qt
from python_qt_binding.QtGui import QColor, QFont, QPalette
from python_qt_binding.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QTableView,
)

Role = Qt.ItemDataRole
RED = '#c62828'


def tip(text: str) -> str:
    """Make a tooltip, which Qt would otherwise read as HTML."""
    return f'<p>{html.escape(text)}</p>'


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


class _Rows(QAbstractTableModel):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.headers: list[str] = []
        self.rows: list[list[str]] = []
        self.bold: set[int] = set()
        self.red: set[int] = set()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.headers)

    def headerData(self, section: int, orientation: Any, role: Any = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.headers):
            text = self.headers[section]
            return (
                text
                if role == Role.DisplayRole
                else tip(text)
                if role == Role.ToolTipRole
                else None
            )
        return None

    def data(self, index: Any, role: Any = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.rows[index.row()][index.column()]
        if role == Role.FontRole and index.row() in self.bold:
            return bolder(self.parent().font())
        if role == Role.ForegroundRole and index.row() in self.red:
            return alarm(self.parent().palette())
        if role == Role.ToolTipRole and (text := self.rows[index.row()][index.column()]):
            return tip(text)
        return None


class Table(QTableView):
    """Rows of text. `widths` are in characters, and a column of width 0 takes the room left."""

    def __init__(self, headers: list[str], widths: list[int]) -> None:
        super().__init__()
        self._rows = _Rows(self)
        self._rows.headers = headers
        self.setModel(self._rows)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for index, width in enumerate(widths):
            if width:
                self.set_width(index, width)
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)

    @property
    def rows(self) -> list[list[str]]:
        """The text that is shown."""
        return self._rows.rows

    def set_width(self, column: int, characters: int) -> None:
        """Set a column's width."""
        self.setColumnWidth(column, characters * self.fontMetrics().horizontalAdvance('0') + 10)

    def set_headers(self, headers: list[str]) -> None:
        """Rename the columns."""
        if headers != self._rows.headers:
            self._rows.headers = headers
            self._rows.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headers) - 1)

    def set_rows(
        self, rows: list[list[str]], bold: Sequence[int] = (), red: Sequence[int] = ()
    ) -> None:
        """Show rows, some of them marked, keeping the scroll position."""
        model, old = self._rows, len(self._rows.rows)
        if (rows, set(bold), set(red)) == (model.rows, model.bold, model.red):
            return
        if len(rows) > old:
            model.beginInsertRows(QModelIndex(), old, len(rows) - 1)
        elif len(rows) < old:
            model.beginRemoveRows(QModelIndex(), len(rows), old - 1)
        model.rows, model.bold, model.red = rows, set(bold), set(red)
        if len(rows) != old:
            (model.endInsertRows if len(rows) > old else model.endRemoveRows)()
        self.viewport().update()

    def select(self, row: int) -> None:
        """Add a row to the selection."""
        flags = self.selectionModel().SelectionFlag
        self.selectionModel().select(self._rows.index(row, 0), flags.Select | flags.Rows)

    def highlight(self, row: int | None) -> None:
        """Mark one row as the chosen one, or none, and bring it into view when that changes."""
        chosen = self.selectionModel()
        if [index.row() for index in chosen.selectedRows()] != ([] if row is None else [row]):
            chosen.clearSelection()
            if row is not None:
                self.select(row)
            self.scrollTo(self._rows.index(row or 0, 0))
