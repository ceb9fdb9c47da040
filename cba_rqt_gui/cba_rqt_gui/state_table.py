"""A state's features, against the range taught so far and the nearest demonstrations."""

from __future__ import annotations

from typing import Any

from python_qt_binding.QtCore import QPointF, QRectF, Qt
from python_qt_binding.QtGui import QPainter, QPalette
from python_qt_binding.QtWidgets import QStyledItemDelegate

from cba_learner import display
from cba_learner.features import Feature, State
from cba_learner.task import Task
from cba_rqt_gui.parts import alarm, tip
from cba_rqt_gui.table import Table

_RANGE = 2
_NEAREST = 3
_HEADERS = ['Feature', 'Value', 'Taught so far']


class StateTable(Table):
    """Local features first, then communicated ones. A value that is new says so."""

    def __init__(self) -> None:
        super().__init__(_HEADERS + [''] * _NEAREST, [12, 10, 0, *[11] * _NEAREST])
        self.positions: dict[int, float] = {}
        self._task: Task | None = None
        self._shown: object = None
        self._nearest = 0
        self.setItemDelegateForColumn(_RANGE, _RangeBar(self))
        self.horizontalHeader().setToolTip(tip('The last columns are the nearest demonstrations.'))

    def show_state(self, task: Task, state: State, explanation: dict[str, Any]) -> None:
        """Show a state with what the policy has said of it."""
        if (shown := (task, state, explanation)) == self._shown:
            return
        self._shown = shown
        if task is not self._task:
            self._task = task
            self.set_width(0, min(max(14, *map(len, task.feature_names)), 20))
        nearest, taught = explanation.get('nearest', []), explanation.get('taught', {})
        titles = [f'Like: {row["action"]}' for row in nearest]
        self.set_headers(_HEADERS + titles + [''] * (_NEAREST - len(titles)))
        rows: list[list[str]] = []
        headings, new, self.positions = [], [], {}
        for title, communicated in (('Local', False), ('Communicated', True)):
            features = [f for f in task.features if f.communicated == communicated]
            headings.append(len(rows))
            rows.append([title, '' if features else 'none', *[''] * (1 + _NEAREST)])
            for feature in features:
                known = taught.get(feature.name)
                words, position = _against(feature, state.get(feature.name), known)
                if position is not None and feature.continuous:
                    self.positions[len(rows)] = position
                if position is not None and not 0 <= position <= 1:
                    new.append(len(rows))
                others = [_words(feature, row['state'], unit=False) for row in nearest]
                others += [''] * (_NEAREST - len(others))
                rows.append([feature.name, _words(feature, state), words, *others])
        self.set_rows(rows, bold=headings, red=new)
        self._nearest = len(nearest)
        self._fit()

    @property
    def wanted_width(self) -> int:
        """The width at which the range and one nearest demonstration can both be read."""
        return self.columnWidth(0) + 44 * self.fontMetrics().horizontalAdvance('0')

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Show as many of the nearest demonstrations as leave room for the range."""
        unit = self.fontMetrics().horizontalAdvance('0')
        room = self.viewport().width() - self.columnWidth(0) - self.columnWidth(1) - 17 * unit
        fitting = min(self._nearest, max(1, room // (11 * unit + 10)))
        for index in range(_NEAREST):
            self.setColumnHidden(_RANGE + 1 + index, index >= fitting)


def _words(feature: Feature, state: State, unit: bool = True) -> str:
    if feature.name not in state:
        return ''
    item = state[feature.name]
    return f'{display.value(item)} {feature.unit * (unit and item is not None)}'.strip()


def _against(feature: Feature, item: Any, known: list[Any] | None) -> tuple[str, float | None]:
    """Word what was taught, and place a value in it: from 0 to 1 inside, and else outside."""
    if not known:
        return '', None
    words = (' to ' if feature.continuous else ', ').join(map(display.value, known))
    if item is None:
        return words, None
    if not feature.continuous:
        position = 0.5 if item in known else 2.0
    elif known[0] <= item <= known[1]:
        position = (item - known[0]) / (known[1] - known[0]) if known[1] > known[0] else 0.5
    else:
        position = -1.0 if item < known[0] else 2.0
    return words if 0 <= position <= 1 else f'new! {words}', position


class _RangeBar(QStyledItemDelegate):
    """Underlines the range, with a dot where the value lies."""

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        position = self.parent().positions.get(index.row())
        if position is None:
            return
        box = QRectF(option.rect).adjusted(8, 0, -10, 0)
        y, inside = box.bottom() - 3, 0 <= position <= 1
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(option.palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text))
        painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(option.palette.highlight() if inside else alarm(option.palette))
        x = box.left() + box.width() * min(max(position, -0.03), 1.03)
        painter.drawEllipse(QPointF(x, y), 3, 3)
        painter.restore()
