"""The action buttons, each over its score."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from python_qt_binding.QtCore import QRectF, Qt
from python_qt_binding.QtGui import QColor, QPainter, QPalette
from python_qt_binding.QtWidgets import QGridLayout, QPushButton, QScrollArea, QWidget

from cba_learner import display
from cba_learner.features import State
from cba_learner.records import Decision
from cba_learner.task import Task
from cba_rqt_gui.keys import action_keys
from cba_rqt_gui.parts import bolder, button, shrinkable, tip

_COLUMNS = 6
_VISIBLE_ROWS = 2


class ActionPanel(QScrollArea):
    """`keys` maps the name of a key to its action."""

    def __init__(self, pressed: Callable[[str], object]) -> None:
        super().__init__()
        self.keys: dict[str, str] = {}
        self.buttons: dict[str, QPushButton] = {}
        self.scores: dict[str, ScoreBar] = {}
        self._pressed = pressed
        self._task: Task | None = None
        self._marked: str | None = None
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_actions(self, task: Task, state: State, decision: Decision | None) -> None:
        """Offer the actions that a state allows, with a decision's scores if there is one."""
        if task is not self._task:
            self._build(task)
        scores = decision.scores if decision else {}
        threshold = decision.threshold if decision else None
        marks = [*scores.values(), *([] if threshold is None else [threshold])]
        low, high = min([0.0, *marks]), max([0.0, *marks])
        if low == 0 and math.isclose(sum(scores.values()), 1, abs_tol=0.01):
            high = max(high, 1.0)
        for action in task.actions:
            self.buttons[action.name].setEnabled(not state or action.only_if.holds(state))
            self.scores[action.name].show_score(scores.get(action.name), threshold, low, high)
        marked = decision.action if decision else None
        if marked != self._marked:
            self._marked = marked
            for name, one in self.buttons.items():
                one.setFont(bolder(self.font()) if name == marked else self.font())

    def _build(self, task: Task) -> None:
        self._task, self._marked = task, None
        self.keys, self.buttons, self.scores = {}, {}, {}
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for index, (action, keys) in enumerate(zip(task.actions, action_keys(task), strict=True)):
            self.keys |= dict.fromkeys(keys, action.name)
            condition = f' Only if {action.only_if.text}.' * bool(action.only_if.text)
            text, give = (
                f'{action.name}\n[{" or ".join(keys)}]',
                partial(self._pressed, action.name),
            )
            one = self.buttons[action.name] = button(text, f'Give {action.name}.{condition}', give)
            bar = self.scores[action.name] = ScoreBar(display.color(index))
            line, place = divmod(index, _COLUMNS)
            grid.addWidget(shrinkable(one), 2 * line, place)
            grid.addWidget(bar, 2 * line + 1, place)
        self.setWidget(holder)
        lines = grid.rowCount() // 2
        self.setFixedHeight(holder.sizeHint().height() * min(lines, _VISIBLE_ROWS) // lines + 2)


class ScoreBar(QWidget):
    """An action's score as a bar and a number, with a mark at the threshold."""

    def __init__(self, color: str) -> None:
        super().__init__()
        self.score: float | None = None
        self._scale: tuple[float | None, float, float] = None, 0.0, 1.0
        self._color = QColor(color)
        self._color.setAlpha(150)
        self.setFixedHeight(self.fontMetrics().height() + 2)
        self.setToolTip(
            tip('Its score. The robot acts alone when the best passes the upright mark.')
        )

    def show_score(
        self, score: float | None, threshold: float | None, low: float, high: float
    ) -> None:
        """Show a score, or none, on a scale from `low` to `high`."""
        if (score, (threshold, low, high)) != (self.score, self._scale):
            self.score, self._scale = score, (threshold, low, high)
            self.update()

    def paintEvent(self, event: Any) -> None:
        if self.score is None:
            return
        painter, (threshold, low, high) = QPainter(self), self._scale

        def x(score: float) -> float:
            return (score - low) / (high - low or 1) * (self.width() - 2)

        painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Base))
        painter.fillRect(QRectF(0, 0, x(self.score), self.height()), self._color)
        if threshold is not None:
            painter.fillRect(QRectF(x(threshold), 0, 2, self.height()), self.palette().text())
        shown = f'{self.score:.2f}' if 0.5 <= high < 100 else f'{self.score:.2g}'
        flags = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(self.rect().adjusted(4, 0, 0, 0), int(flags), shown)
