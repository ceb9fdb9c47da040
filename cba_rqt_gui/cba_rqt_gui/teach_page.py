"""The page on which a person answers requests and corrects steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from python_qt_binding.QtCore import Qt
from python_qt_binding.QtWidgets import QComboBox, QWidget

from cba_rqt_gui.actions import ActionPanel
from cba_rqt_gui.board import MODE_NAMES
from cba_rqt_gui.explainer import Explainer
from cba_rqt_gui.holding import Holding
from cba_rqt_gui.keys import name_of
from cba_rqt_gui.parts import button, column, label, row, shrinkable, tip
from cba_rqt_gui.pictures import PictureView
from cba_rqt_gui.session import Session
from cba_rqt_gui.state_table import StateTable
from cba_rqt_gui.table import Table
from cba_rqt_gui.timeline import Moment

_MODE_HELP = {
    'off': 'The robot does nothing.',
    'manual': 'You drive, and nothing is stored.',
    'non_interactive': 'You drive, and every step is stored.',
    'cba': 'Confidence-Based Autonomy: the robot acts where it is sure, and asks where it is not.',
    'autonomous': 'The robot follows its policy, and never asks.',
}
_PACES = {
    'Full speed': 0.0,
    '4 steps a second': 0.25,
    '2 steps a second': 0.5,
    '1 step a second': 1.0,
    '3 s a step': 3.0,
}


class TeachPage(QWidget):
    """It alone takes the keys that teach, and only while it has the keyboard."""

    def __init__(self, session: Session, holding: Holding) -> None:
        super().__init__()
        self._session, self._holding = session, holding
        self._explainer = Explainer(session)
        self.modes = {
            mode: button(name, f'{_MODE_HELP[mode]} (F{number})', partial(session.set_mode, mode))
            for number, (mode, name) in enumerate(MODE_NAMES.items(), 1)
        }
        for one in self.modes.values():
            one.setCheckable(True)
        self.pause = button(
            'Pause', 'Hold back the steps it takes alone (Space).', self._toggle_pause
        )
        self.single = button('One step', 'Let it take one step, and pause (full stop).', self._step)
        self.pace = QComboBox()
        self.pace.addItems(list(_PACES))
        self.pace.setToolTip(tip('Slow down the steps that it takes alone.'))
        self.pace.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pace.activated.connect(self._set_interval)
        self.picture = PictureView()
        self.state = StateTable()
        self.steps = Table(['Ago', 'Action', 'By'], [3, 0, 5])
        self.steps.setFixedWidth(23 * self.fontMetrics().horizontalAdvance('0'))
        self.steps.pressed.connect(self._select)
        self.prompt = shrinkable(label(bold=True))
        self.live = button('Back to now [End]', 'Leave this step as it is.', self._to_present)
        self.actions = ActionPanel(session.press)
        self.setLayout(
            column(
                row(*self.modes.values(), None, self.pause, self.single, self.pace),
                (row((self.picture, 100), (self.state, 1), self.steps), 1),
                row((self.prompt, 1), self.live),
                self.actions,
            )
        )
        self.prompt.setMinimumHeight(self.live.sizeHint().height())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._commands: dict[str, Callable[[], object]] = {
            'Return': session.accept,
            'Enter': session.accept,
            'Backspace': partial(session.browse, 1),
            'PgUp': partial(session.browse, 1),
            'PgDown': partial(session.browse, -1),
            'End': self._to_present,
            'Space': self._toggle_pause,
            '.': self._step,
            'N': partial(session.cycle, 1),
            'P': partial(session.cycle, -1),
        }

    def refresh(self) -> None:
        """Draw the session."""
        session, task = self._session, self._session.task
        status, moment, blind = session.status, session.selected, session.preferences.blind
        if task is None or session.timeline is None:
            return
        for mode, one in self.modes.items():
            one.setChecked(mode == status.mode)
        self.pause.setText('Go on' if status.paused else 'Pause')
        if not self.pace.view().isVisible():
            gaps = [abs(interval - status.interval) for interval in _PACES.values()]
            self.pace.setCurrentIndex(gaps.index(min(gaps)))

        self.picture.setVisible(session.timeline.picture is not None)
        self.picture.show_picture(moment.picture if moment else session.timeline.picture)
        if self.picture.picture is not None:
            # The state's columns come first: a picture can be read when it is small.
            widest = max(self.width() - self.steps.width() - self.state.wanted_width, 200)
            self.picture.setMaximumWidth(
                int(min(self.state.height() * self.picture.aspect, widest))
            )

        state = moment.step.state if moment else status.state
        if state or status.phase != 'idle':  # Between two steps the last state stays on screen.
            self.state.show_state(task, state, self._explainer.explain(state))
            decision = None if moment or blind else status.decision
            self.actions.show_actions(task, state, decision)
            self.prompt.setText(self._prompt())
        elif not self.actions.buttons:
            self.actions.show_actions(task, state, None)
        self.live.setVisible(moment is not None)
        rows = [_row(back, past) for back, past in enumerate(session.moments, 1)]
        self.steps.set_rows(rows)
        self.steps.highlight(session.moments.index(moment) if moment else None)

    def keyPressEvent(self, event: Any) -> None:
        key = _key_of(event)
        if key in self._commands:
            if not event.isAutoRepeat() or key in ('Backspace', 'PgUp', 'PgDown'):
                self._commands[key]()
        elif key not in self.actions.keys:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._holding.press(_source(event), self.actions.keys[key])

    def keyReleaseEvent(self, event: Any) -> None:
        if not event.isAutoRepeat():
            self._holding.release(_source(event))

    def focusOutEvent(self, event: Any) -> None:
        self._holding.release()  # The key's release will go elsewhere.

    def _prompt(self) -> str:
        session = self._session
        status, request = session.status, session.request
        if moment := session.selected:
            return f'Correcting a past step, where it did {moment.step.action}. What was right?'
        if request and request.decision.action and not session.preferences.blind:
            return (
                f'Recommended: {request.decision.action}. Press Enter to accept, or choose another.'
            )
        if request:
            return 'Which action is right here?'
        if status.phase == 'acting':
            return f'Running: {status.action}'
        return 'Choose CBA to start teaching.' if status.mode == 'off' else ''

    def _select(self, index: Any) -> None:
        self._session.selected = self._session.moments[index.row()]

    def _to_present(self) -> None:
        self._session.selected = None

    def _toggle_pause(self) -> None:
        status = self._session.status
        self._session.set_pace(not status.paused, status.interval)

    def _step(self) -> None:
        status = self._session.status
        self._session.set_pace(True, status.interval, single_step=True)

    def _set_interval(self, index: int) -> None:
        self._session.set_pace(self._session.status.paused, list(_PACES.values())[index])


def _row(back: int, moment: Moment) -> list[str]:
    step = moment.step
    if moment.corrected:
        return [str(back), moment.corrected, 'fixed']
    return [str(back), step.action, 'robot' if step.autonomous else 'asked']


def _key_of(event: Any) -> str:
    """Name a key with its modifiers. Shift counts only for letters, as digits may need it."""
    name, held, kinds = name_of(event.key()), event.modifiers(), Qt.KeyboardModifier
    prefixes = {'Ctrl+': kinds.ControlModifier, 'Alt+': kinds.AltModifier}
    if len(name) == 1 and name.isalpha():
        prefixes['Shift+'] = kinds.ShiftModifier
    return ''.join(prefix for prefix, kind in prefixes.items() if held & kind) + name


def _source(event: Any) -> int:
    """Identify the physical key, whose meaning may change before it is released."""
    return event.nativeScanCode() or event.key()
