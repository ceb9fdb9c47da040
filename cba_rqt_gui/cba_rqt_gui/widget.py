"""The teaching widget, which the rqt plugin and the plain window both host."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from python_qt_binding import QtGui, QtWidgets
from python_qt_binding.QtCore import Qt, QTimer
from python_qt_binding.QtGui import QKeySequence, QPalette
from python_qt_binding.QtWidgets import QApplication, QStackedLayout, QTabWidget, QWidget

from cba_lci import MODES, Fleet
from cba_lci.ros.watcher import Joystick, Watcher
from cba_lci.settings import TOPIC
from cba_learner import display
from cba_rqt_gui import pictures, theme
from cba_rqt_gui.board import Board
from cba_rqt_gui.demonstrations_page import DemonstrationsPage
from cba_rqt_gui.header import StateBar
from cba_rqt_gui.holding import Holding
from cba_rqt_gui.parts import alarm, bolder, button, column, label, row, shrinkable, tip
from cba_rqt_gui.preferences import Preferences
from cba_rqt_gui.progress_page import ProgressPage
from cba_rqt_gui.session import Session
from cba_rqt_gui.settings_menu import SettingsMenu
from cba_rqt_gui.teach_page import TeachPage
from cba_rqt_gui.timeline import Timeline

# Qt 6 moved it.
QShortcut = getattr(QtGui, 'QShortcut', None) or QtWidgets.QShortcut

_FRAME_MS = 30
_FRAMES_PER_BOARD = 8
_EMPTY = (
    'No robot is running yet. Robots appear here by themselves.\n\n'
    'To teach a simulated car, run:   cba demo\n'
    'To teach your own robots, run:   cba up FILE\n\n'
    'If they are running already, check that ROS_DOMAIN_ID is the same here and there.'
)


class TeachingWidget(QWidget):
    """Draws a Session on a timer. Call `shutdown` before it is destroyed."""

    def __init__(self, name: str | None = None, fleet: Fleet | None = None) -> None:
        super().__init__()
        self.setObjectName('CbaTeaching')
        self.setWindowTitle('Teach by Demonstration')
        self.setAutoFillBackground(True)
        self.preferences = Preferences()
        self.session = session = Session(
            fleet or Fleet(name), self.preferences, lambda t: Timeline(Watcher(t), pictures.prepare)
        )
        self.holding = Holding(session)
        self._frames = self._switches = 0
        self._requests: set[int] = set()

        self.name = label()
        self.name.setFont(bolder(self.font(), 1.5))
        self.name.setMaximumWidth(300)
        self.bar = StateBar()
        halt = 'and set the mode to Off. This is no safety-rated emergency stop.'
        self.stop = button('Stop', f'Interrupt this robot {halt}', session.stop)
        self.stop_all = button(
            'Stop all [Esc]', f'Interrupt every robot {halt}', partial(session.stop, True)
        )
        settings = button('Settings', 'Preferences, and the list of keys.', lambda: None)
        self.menu = SettingsMenu(self, session, self.apply_preferences)
        settings.setMenu(self.menu)
        self.board = Board(session)
        self.teach = TeachPage(session, self.holding)
        self.demonstrations = DemonstrationsPage(session)
        self.progress = ProgressPage(session)
        self.tabs = QTabWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        pages = {
            'Teach': self.teach,
            'Demonstrations': self.demonstrations,
            'Progress': self.progress,
        }
        for index, (title, page) in enumerate(pages.items()):
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), tip(f'Ctrl+{index + 1}'))
            self._bind(f'Ctrl+{index + 1}', partial(self.tabs.setCurrentIndex, index))
        self.tabs.currentChanged.connect(self._turn_page)
        self.counts = label()
        self.tabs.setCornerWidget(self.counts)
        self.message = shrinkable(label())
        self.offer = button('', 'List them, to retract or relabel.', self._show_contradicted)
        self.undo = button('Undo', 'Retract your last demonstration (Ctrl+Z).', session.undo)
        self.redo = button('Redo', 'Put it back (Ctrl+Y).', partial(session.undo, redo=True))

        self.empty = label(_EMPTY)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        body = QWidget()
        body.setLayout(
            column(
                row(self.name, (self.bar, 1), self.stop, self.stop_all, settings),
                (row(self.board, (self.tabs, 1)), 1),
                row((self.message, 1), self.offer, self.undo, self.redo),
            )
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(body)
        self.board.hide()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        self._bind('Esc', partial(session.stop, everyone=True))
        self._bind('Ctrl+Z', session.undo)
        for key in ('Ctrl+Y', 'Ctrl+Shift+Z'):
            self._bind(key, partial(session.undo, redo=True))
        for number, mode in enumerate(MODES, 1):
            self._bind(f'F{number}', partial(session.set_mode, mode))
            self._bind(f'Shift+F{number}', partial(session.set_mode, mode, everyone=True))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.refresh)
        self._timer.start(_FRAME_MS)

    def load_preferences(self, text: object) -> None:
        """Take preferences that `preferences.dump` gave."""
        self.preferences.load(text)
        self.apply_preferences()

    def apply_preferences(self) -> None:
        """Bring the theme and the joystick into line with the preferences."""
        self.setPalette(theme.palette(self.preferences.theme))
        if self.holding.joystick:
            self.holding.joystick.close()
        topic = self.preferences.joystick
        self.holding.joystick = Joystick(topic) if re.match(TOPIC, topic) else None

    def shutdown(self) -> None:
        """Stop drawing, and drop every link. The robots carry on in their modes."""
        self._timer.stop()
        if self.holding.joystick:
            self.holding.joystick.close()
        self.session.close()

    def refresh(self) -> None:
        """Catch up with the robots, and draw them."""
        session, page = self.session, self.tabs.currentWidget()
        session.refresh(teaching=page is self.teach)
        if session.focus is None:
            return
        if self._stack.currentIndex() == 0:
            self._stack.setCurrentIndex(1)
            if self.hasFocus() or self.window().focusWidget() is None:
                page.setFocus()
        self.name.setText(session.focus.robot)
        self.bar.show_status(session.status, self.preferences.blind)
        page.refresh()
        self.holding.refresh(listening=page is self.teach and self.isVisible())
        self._refresh_footer()
        self._frames += 1
        if self._frames % _FRAMES_PER_BOARD == 1 or self._switches != session.switches:
            self._switches = session.switches
            self._refresh_fleet()

    def focusInEvent(self, event: Any) -> None:
        if self._stack.currentIndex():
            self.tabs.currentWidget().setFocus()

    def _refresh_footer(self) -> None:
        session = self.session
        text = f'⚠ {session.message}' if session.failed else session.message
        if text != self.message.text():
            self.message.setText(text)
            self.message.setToolTip(tip(text))
            colors = QPalette()
            if session.failed:
                colors.setColor(QPalette.ColorRole.WindowText, alarm(self.palette()))
            self.message.setPalette(colors)
        target = session.undo_target()
        self.undo.setText(
            f'Undo ({target.robot})' if target and target is not session.focus else 'Undo'
        )
        self.offer.setVisible(session.contradicted is not None)
        if session.contradicted:
            self.offer.setText(f'See {len(session.contradicted[1])} older that disagree')
        status = session.status
        alone = f', {status.autonomous_steps / status.steps:.0%} alone' if status.steps else ''
        self.counts.setText(
            f'{display.count(status.policy.demonstrations, "demonstration")}; '
            f'{display.count(status.steps, "step")}{alone}'
        )

    def _refresh_fleet(self) -> None:
        several = len(self.session.ranked) > 1
        self.board.setVisible(several)
        self.stop.setVisible(several)
        self.stop_all.setText('Stop all [Esc]' if several else 'Stop [Esc]')
        if several:
            self.board.refresh()
        statuses = [teacher.status for teacher in self.session.ranked]
        requests = {status.step for status in statuses if status.request and status.mode == 'cba'}
        if self.preferences.sound and requests - self._requests:
            QApplication.beep()
        self._requests = requests

    def _turn_page(self, index: int) -> None:
        self.tabs.widget(index).setFocus()

    def _show_contradicted(self) -> None:
        if self.session.contradicted:
            (teacher, numbers), self.session.contradicted = self.session.contradicted, None
            self.session.choose(teacher)
            self.session.refresh(teaching=False)
            self.tabs.setCurrentWidget(self.demonstrations)
            self.demonstrations.show_only(numbers)

    def _bind(self, key: str, command: Callable[[], object]) -> None:
        """Give a key to this widget alone, so that two of them in one rqt never share it."""
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(command)
