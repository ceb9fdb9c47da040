"""All robots, in the order in which they need help."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from python_qt_binding.QtWidgets import QMenu, QWidget

from cba_lci.records import MODES, Status
from cba_learner import display
from cba_rqt_gui.parts import button, column, label, row
from cba_rqt_gui.session import Session
from cba_rqt_gui.table import Table

if TYPE_CHECKING:
    from cba_lci import Teacher

MODE_NAMES = dict(
    zip(MODES, ('Off', 'Manual', 'Non-interactive', 'CBA', 'Autonomous'), strict=True)
)
_SHORT = MODE_NAMES | {'non_interactive': 'Non-int.', 'autonomous': 'Auto'}
_PHASES = {'disconnected': 'no link', 'holding': 'holds', 'stopping': 'stopping'}


class Board(QWidget):
    """A click brings a robot into focus."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: list[Teacher] = []
        self._summary = label(bold=True)
        self.table = Table(['Robot', 'State', 'Mode', 'Alone'], [0, 9, 6, 5])
        self.table.pressed.connect(self._chosen)
        self.next = button(
            'Next [N]', 'Go to the robot that needs help most.', lambda: session.cycle(1)
        )
        self.modes = button(
            'Mode of all', 'Set the mode of every robot (Shift+F1 to F5).', lambda: None
        )
        menu = QMenu(self.modes)
        for mode, name in MODE_NAMES.items():
            menu.addAction(name, partial(session.set_mode, mode, everyone=True))
        self.modes.setMenu(menu)
        self.setLayout(column(self._summary, self.table, row(self.next, self.modes)))
        self.layout().setContentsMargins(0, 0, 0, 0)
        self.setFixedWidth(37 * self.fontMetrics().horizontalAdvance('0'))

    def refresh(self) -> None:
        """Show the session's robots."""
        self._listed = self._session.ranked
        statuses = [teacher.status for teacher in self._listed]
        waiting = [index for index, status in enumerate(statuses) if status.request]
        rows = [_row(t.robot, status) for t, status in zip(self._listed, statuses, strict=True)]
        self.table.set_rows(rows, red=waiting)
        focus = self._session.focus
        self.table.highlight(self._listed.index(focus) if focus in self._listed else None)
        self._summary.setText(f'{display.count(len(rows), "robot")}, {len(waiting)} waiting')

    def _chosen(self, index: Any) -> None:
        self._session.choose(self._listed[index.row()])


def _row(robot: str, status: Status) -> list[str]:
    state = _PHASES.get(status.phase, 'paused' if status.paused else 'runs')
    if status.request:
        waited = status.waited
        state = f'asks {waited:.0f} s' if waited < 100 else f'asks {waited / 60:.0f} min'
    elif status.mode == 'off' and status.phase in ('idle', 'holding'):
        state = 'idle'
    alone = f'{status.autonomous_steps / status.steps:.0%}' if status.steps else '–'
    return [robot, state, _SHORT.get(status.mode, status.mode), alone]
