"""A table of plain text."""

from __future__ import annotations

from collections.abc import Container

from python_qt_binding.QtCore import Qt
from python_qt_binding.QtGui import QColor, QStandardItem, QStandardItemModel
from python_qt_binding.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from cba_rqt_gui.parts import alarm, bolder, tip

Role = Qt.ItemDataRole


class Table(QTableView):
    """Rows of text. `widths` are in characters, and a column of width 0 takes the room left.

    Its model is Qt's own, so that painting never waits for the interpreter.
    """

    def __init__(self, headers: list[str], widths: list[int]) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self._marks: list[tuple[bool, QColor | None]] = []
        self._headers: list[str] = []
        self._model = QStandardItemModel(self)
        self.set_headers(headers)
        self.setModel(self._model)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setMouseTracking(True)
        self.entered.connect(lambda index: self.setToolTip(tip(index.data() or '')))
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

    def set_width(self, column: int, characters: int) -> None:
        """Set a column's width."""
        self.setColumnWidth(column, characters * self.fontMetrics().horizontalAdvance('0') + 10)

    def set_headers(self, headers: list[str]) -> None:
        """Rename the columns."""
        if headers != self._headers:
            self._headers = headers
            self._model.setHorizontalHeaderLabels(headers)

    def set_rows(
        self, rows: list[list[str]], bold: Container[int] = (), red: Container[int] = ()
    ) -> None:
        """Show rows, some of them marked, keeping the scroll position."""
        model, alert = self._model, alarm(self.palette())
        marks = [(row in bold, alert if row in red else None) for row in range(len(rows))]
        model.setRowCount(len(rows))
        for row, (texts, mark) in enumerate(zip(rows, marks, strict=True)):
            kept = row < len(self.rows) and self._marks[row] == mark
            for column, text in enumerate(texts):
                if not kept:
                    item = QStandardItem(text)
                    item.setData(bolder(self.font()) if mark[0] else None, Role.FontRole)
                    item.setData(mark[1], Role.ForegroundRole)
                    model.setItem(row, column, item)
                elif text != self.rows[row][column]:
                    model.item(row, column).setText(text)
        self.rows, self._marks = rows, marks

    def select(self, row: int) -> None:
        """Add a row to the selection."""
        flags = self.selectionModel().SelectionFlag
        self.selectionModel().select(self._model.index(row, 0), flags.Select | flags.Rows)

    def highlight(self, row: int | None) -> None:
        """Mark one row as the chosen one, or none, and bring it into view when that changes."""
        chosen = self.selectionModel()
        if [index.row() for index in chosen.selectedRows()] != ([] if row is None else [row]):
            chosen.clearSelection()
            if row is not None:
                self.select(row)
            self.scrollTo(self._model.index(row or 0, 0))
