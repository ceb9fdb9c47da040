"""The page that shows how teaching is going, and a map of the policy."""

from __future__ import annotations

import html
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from python_qt_binding.QtCore import QEvent, QRectF
from python_qt_binding.QtGui import QColor, QPalette
from python_qt_binding.QtWidgets import QComboBox, QWidget

from cba_learner import display
from cba_learner.task import Task
from cba_rqt_gui.parts import bolder, button, column, label, row, tip
from cba_rqt_gui.session import Session

# isort: split
import pyqtgraph as pg  # It uses whichever Qt has been imported before it.

_SYMBOLS = ('o', 's', 't', 'd', 't1', 'p', 'star', 'h')
_PIXELS = 320


class ProgressPage(QWidget):
    """Shows the policy of the robot in focus."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._task: Task | None = None
        self._policy = ''
        self._polls = {'progress': 0.0, 'map': 0.0}
        self._mapped: object = None
        self.verdict = label()
        self.verdict.setFont(bolder(self.font(), 1.2))
        self.evidence = label(wrap=True)
        self.autonomy = _Curve('Steps taken alone, %', 'Of the recent steps in mode CBA.')
        self.error = _Curve('Estimated error, %', "The policy's own estimate, if it keeps one.")
        self.map = _Map()
        self.across, self.up = QComboBox(), QComboBox()
        self.across.setToolTip(tip('The feature along the bottom.'))
        self.up.setToolTip(tip('The feature up the side.'))
        self.here = button(
            'Hold as now', "Hold the other features at the robot's present values.", self._hold
        )
        self.held = label(wrap=True)
        self._at: Any = None
        left = column(self.verdict, self.evidence, (self.autonomy, 1), (self.error, 1))
        choices = row(label('Map of'), (self.up, 1), label('over'), (self.across, 1), self.here)
        self.setLayout(row((left, 1), (column(choices, (self.map, 1), self.held), 1)))

    def refresh(self) -> None:
        """Ask for the progress each second, and for the map when it is out of date."""
        status, task = self._session.status, self._session.task
        if task is None or not status.policy_alive:
            return
        if (self._session.policy, task) != (self._policy, self._task):
            self._start(self._session.policy, task)
        self._poll('progress', 1.0, self._show_progress)
        blind = self._session.preferences.blind
        self.map.setVisible(not blind)
        wanted = {'x': self.across.currentData(), 'y': self.up.currentData(), 'at': self._at}
        if blind or not status.policy.demonstrations:
            self.held.setText('The map is hidden.' if blind else 'Nothing has been taught yet.')
            self.map.clear_map()
            self._mapped = None
            return
        subject = wanted, status.policy.version
        if subject != self._mapped and self._poll('map', 1.0, self._show_map, **wanted):
            self._mapped = subject

    def _start(self, policy: str, task: Task) -> None:
        self._policy, self._task, self._mapped, self._at = policy, task, None, None
        measured = sorted(range(len(task.features)), key=lambda i: not task.features[i].continuous)
        for box, first in ((self.across, measured[0]), (self.up, measured[:2][-1])):
            box.clear()
            for name in task.feature_names:
                box.addItem(name[:30], name)
            box.setCurrentIndex(first)

    def _hold(self) -> None:
        self._at = self._session.status.state or self._at

    def _poll(self, view: str, pause: float, show: Callable[[Any], None], **arguments: Any) -> bool:
        """Ask for a view, unless the last answer is still to come or came within `pause`."""
        session, policy = self._session, self._policy
        if session.focus is None or time.monotonic() < self._polls[view]:
            return False

        def done(result: Any) -> None:
            self._polls[view] = time.monotonic() + pause
            if isinstance(result, str):
                session.say(result, failed=True)
            elif policy == self._policy:
                show(result)

        self._polls[view] = float('inf')
        session.when(session.focus.review.inspect(view, **arguments), done, done)
        return True

    def _show_progress(self, progress: dict[str, Any]) -> None:
        self.verdict.setText(progress['verdict'])
        self.evidence.setText(' '.join(progress['evidence']))
        self.autonomy.show_curve(progress['autonomy'], progress['steps'], top=100)
        self.error.show_curve(progress['error'], progress['steps'])

    def _show_map(self, found: dict[str, Any]) -> None:
        assert self._task is not None
        self.map.show_map(found, self._task.action_names)
        held = f' Held: {display.state(found["held"], most=8)}.' * bool(found['held'])
        self.held.setText(f'Hatched: where it asks. Marks: demonstrations.{held}')


class _Plot(pg.PlotWidget):
    """A plot that follows the palette, and stays as it is under the mouse."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._ready = True
        self._recolor()

    def changeEvent(self, event: Any) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and '_ready' in vars(self):
            self._recolor()

    def name_axis(self, side: str, name: str) -> None:
        """Label an axis with plain text."""
        self.getAxis(side).enableAutoSIPrefix(False)
        self.setLabel(side, html.escape(name))
        self._recolor()

    def _recolor(self) -> None:
        self.setBackground(self.palette().color(QPalette.ColorRole.Base))
        for side in ('left', 'bottom'):
            self.getAxis(side).setPen(self.palette().color(QPalette.ColorRole.Text))
            self.getAxis(side).setTextPen(self.palette().color(QPalette.ColorRole.Text))


class _Curve(_Plot):
    def __init__(self, name: str, help_text: str) -> None:
        super().__init__()
        self.name_axis('left', name)
        self.name_axis('bottom', 'step')
        self.setToolTip(tip(help_text))
        self.showGrid(y=True, alpha=0.2)
        self.line = self.plot(pen=pg.mkPen('#2f8fdd', width=2))

    def show_curve(self, points: list[list[float]], steps: int, top: float = 0) -> None:
        values = np.array(points, float).reshape(-1, 2) * (1, 100)
        self.line.setData(values[:, 0], values[:, 1])
        self.setRange(xRange=(0, max(steps, 10)), yRange=(0, top or values[:, 1].max(initial=5)))


class _Map(_Plot):
    def __init__(self) -> None:
        super().__init__()
        self.image = pg.ImageItem(axisOrder='row-major')
        self._marks = pg.ScatterPlotItem(size=7, pen=pg.mkPen('#202020'))
        self._labels: list[Any] = []
        self.addItem(self.image)
        self.addItem(self._marks)

    def clear_map(self) -> None:
        if self.image.image is not None:
            self.image.clear()
            self._marks.clear()
        while self._labels:
            self.removeItem(self._labels.pop())

    def show_map(self, found: dict[str, Any], actions: list[str]) -> None:
        self.clear_map()
        cells = np.array(found['actions'])
        height, width = cells.shape
        colors = [QColor(display.color(index)) for index in range(len(actions))]
        tints = np.array([color.getRgb()[:3] for color in colors] + [(128, 128, 128)]) * 0.55 + 110
        along = np.arange(_PIXELS)
        grid = np.ix_(along * height // _PIXELS, along * width // _PIXELS)
        pixels = tints[cells[grid]]
        pixels[np.array(found['asks'])[grid] & ((along[:, None] + along) % 7 < 2)] = 70
        self.image.setImage(pixels.astype(np.uint8), levels=(0, 255))
        self.image.setRect(QRectF(-0.5, -0.5, width, height))
        brushes = [pg.mkBrush(color) for color in colors]
        points = found['points']
        self._marks.setData(
            pos=np.array([point[:2] for point in points]).reshape(-1, 2),
            brush=[brushes[point[2]] for point in points],
            symbol=[_SYMBOLS[point[2] % len(_SYMBOLS)] for point in points],
        )
        for x, y, action in found['labels']:
            anchor = min(max((x + 0.5) / width, 0), 1), 1 - (y + 0.5) / height
            text = pg.TextItem(actions[action], '#000000', anchor=anchor, fill='#ffffffe0')
            text.setPos(x, y)
            self.addItem(text)
            self._labels.append(text)
        for side, axis in (('bottom', found['x']), ('left', found['y'])):
            self.getAxis(side).setTicks([display.ticks(axis) if axis['name'] else []])
            self.name_axis(side, axis['name'])
        self.setRange(xRange=(-0.5, width - 0.5), yRange=(-0.5, height - 0.5), padding=0.02)
