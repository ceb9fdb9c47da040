"""The page that lists a policy's demonstrations, to filter, relabel, retract and restore."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from typing import Any

from python_qt_binding.QtCore import Qt
from python_qt_binding.QtWidgets import QAbstractItemView, QCheckBox, QComboBox, QMenu, QWidget

from cba_learner import display
from cba_learner.edits import Edit, Selection
from cba_rqt_gui.parts import button, column, label, row, tip
from cba_rqt_gui.session import Session
from cba_rqt_gui.table import Table

_PAGE = 200
_STANDINGS = {'In force': 'in_force', 'Retracted': 'retracted', 'Replaced': 'replaced', 'All': ''}
_AGES = {'Any time': 0, 'Last minute': 60, 'Last 10 min': 600, 'Last hour': 3600, 'Last day': 86400}
_RELOAD_EVERY = 2.0


class DemonstrationsPage(QWidget):
    """Shows the policy of the robot in focus. The list stands still while rows are selected."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: list[dict[str, Any]] = []
        self._selection = Selection()
        self._numbers: list[int] = []
        self._offset = self._total = 0
        self._policy = ''
        self._loaded: tuple[int, float] = -1, 0.0
        self._question = 0
        self._reverse: Edit | None = None
        self.action = self._choice('Only this action.', {'Any action': ''})
        self.teacher = self._choice('Only this teacher.', {'Any teacher': ''})
        self.robot = self._choice('Only this robot.', {'Any robot': ''})
        self.age = self._choice('Only those this recent.', _AGES)
        self.standing = self._choice('Nothing is ever erased.', _STANDINGS)
        self.flagged = QCheckBox('Likely slips')
        self.flagged.setToolTip(tip('Only those that their neighbours contradict.'))
        self.flagged.clicked.connect(self._filtered)
        headers = ['No.', 'Time', 'Robot', 'Teacher', 'Kind', 'Action', 'Note', 'State']
        self.table = Table(headers, [5, 13, 8, 7, 9, 10, 21, 0])
        self.table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.table.setTabKeyNavigation(False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.count = label()
        self.newer = button('Newer', 'The page before.', partial(self._turn, -1))
        self.older = button('Older', 'The next page.', partial(self._turn, 1))
        self.retract = button(
            'Retract', 'Unlearn the selected ones (Delete).', partial(self._edit, 'retract')
        )
        self.restore = button(
            'Restore', 'Put the selected ones back.', partial(self._edit, 'restore')
        )
        self.relabel = button('Relabel', 'Give the selected ones another action.', lambda: None)
        self.relabel.setMenu(QMenu(self.relabel))
        self.retract_all = button('', 'Unlearn all that the filters match.', self._retract_all)
        self.take_back = button(
            'Take that back', 'Restore what was just retracted.', self._take_back
        )
        edits = (self.retract, self.restore, self.relabel, self.retract_all, self.take_back)
        for one in (*edits, self.newer, self.older):
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        filters = (self.action, self.teacher, self.robot, self.age, self.standing, self.flagged)
        self.setLayout(
            column(
                row(*filters, None),
                self.table,
                row(*edits, None, self.count, self.newer, self.older),
            )
        )
        self.setFocusProxy(self.table)

    def show_only(self, numbers: list[int]) -> None:
        """List just these demonstrations, until a filter is changed."""
        self._follow_focus()
        self._reset_filters()
        self._numbers = numbers
        self._load()

    def refresh(self) -> None:
        """Load the list again if the policy has changed, and offer what can be done."""
        self._follow_focus()
        chosen, (version, when) = self._chosen(), self._loaded
        outdated = version != self._session.status.policy.version
        if outdated and not chosen and (version < 0 or time.monotonic() - when > _RELOAD_EVERY):
            self._load()
        standings = {one['standing'] for one in chosen}
        self.retract.setEnabled(standings == {'in_force'})
        self.relabel.setEnabled(standings == {'in_force'})
        self.restore.setEnabled(standings == {'retracted'})
        in_force = self.standing.currentData() == 'in_force' and not self.flagged.isChecked()
        self.retract_all.setText(f'Retract all {self._total:,}')
        self.retract_all.setEnabled(bool(self._selection) and in_force and self._total > 0)
        self.take_back.setEnabled(self._reverse is not None)
        self.newer.setEnabled(self._offset > 0)
        self.older.setEnabled(self._offset + _PAGE < self._total)

    def keyPressEvent(self, event: Any) -> None:
        if event.key() == Qt.Key.Key_Delete and self.retract.isEnabled():
            self.retract.click()
        else:
            super().keyPressEvent(event)

    def _choice(self, help_text: str, options: dict[str, Any]) -> QComboBox:
        box = QComboBox()
        for text, data in options.items():
            box.addItem(text, data)
        box.setToolTip(tip(help_text))
        box.activated.connect(self._filtered)
        return box

    def _follow_focus(self) -> None:
        policy, task = self._session.policy, self._session.task
        if policy == self._policy or not policy or task is None:
            return
        self._policy, self._reverse, self._loaded = policy, None, (-1, 0.0)
        self._reset_filters()
        self._show([])
        for box in (self.action, self.teacher, self.robot):
            while box.count() > 1:
                box.removeItem(1)
        _offer(self.action, task.action_names)
        self.relabel.menu().clear()
        for name in task.action_names:
            self.relabel.menu().addAction(
                name.replace('&', '&&'), partial(self._edit, 'relabel', name)
            )

    def _reset_filters(self) -> None:
        for box in (self.action, self.teacher, self.robot, self.age, self.standing):
            box.setCurrentIndex(0)
        self.flagged.setChecked(False)
        self._numbers, self._offset = [], 0

    def _filtered(self, *_: object) -> None:
        self._numbers, self._offset = [], 0
        self._load()

    def _turn(self, pages: int) -> None:
        self._offset = max(0, self._offset + pages * _PAGE)
        self._load()

    def _load(self) -> None:
        session, age = self._session, self.age.currentData()
        if session.focus is None or not session.status.policy_alive:
            return
        action, teacher, robot = (b.currentData() for b in (self.action, self.teacher, self.robot))
        since = time.time() - age if age else 0.0
        selection = Selection(self._numbers, action, teacher, robot, since=since)
        self._loaded = session.status.policy.version, time.monotonic()
        self._question = question = self._question + 1
        self._total = 0  # Until the answer is on screen, there is nothing to retract in bulk.

        def done(listing: dict[str, Any]) -> None:
            if question != self._question:
                return
            rows, self._total = listing['rows'], listing['total']
            # A bulk retraction takes what was listed, and nothing that was taught since.
            self._selection = selection and replace(selection, until=listing['time'])
            _offer(self.teacher, listing['teachers'])
            _offer(self.robot, listing['robots'])
            self.flagged.setText(f'Likely slips ({listing["flagged"]:,})')
            span = f'{self._offset + 1:,} to {self._offset + len(rows):,} of {self._total:,}'
            self.count.setText(f'{span} nearby' if self._numbers else span if rows else 'None')
            self._show(rows)

        view = {'standing': self.standing.currentData(), 'flagged': self.flagged.isChecked()}
        page = {'selection': vars(selection), 'offset': self._offset, 'limit': _PAGE}
        session.when(session.focus.review.inspect('listing', **view, **page), done)

    def _show(self, rows: list[dict[str, Any]]) -> None:
        # A selection follows its demonstrations, wherever they now stand.
        kept = {one['number'] for one in self._chosen()}
        self._rows = rows
        self.table.clearSelection()
        slips = [index for index, one in enumerate(rows) if one['suggested']]
        self.table.set_rows([_row(one) for one in rows], red=slips)
        for index, one in enumerate(rows):
            if one['number'] in kept:
                self.table.select(index)

    def _chosen(self) -> list[dict[str, Any]]:
        spans = self.table.selectionModel().selection()
        return [self._rows[at] for span in spans for at in range(span.top(), span.bottom() + 1)]

    def _edit(self, kind: str, action: str = '') -> None:
        numbers = [one['number'] for one in self._chosen()]
        self._send(Edit(kind, selection=Selection(numbers), action=action))

    def _retract_all(self) -> None:
        self._send(Edit('retract', selection=self._selection))

    def _take_back(self) -> None:
        if self._reverse:
            self._send(self._reverse)

    def _send(self, edit: Edit) -> None:
        def done(receipt: Any) -> None:
            back = Edit('restore', selection=Selection(edit=edit.id))
            self._reverse = back if edit.kind == 'retract' else None
            self._session.say(f'{self._policy}: {receipt.message}')
            self.table.clearSelection()
            self._load()

        if teacher := self._session.focus:
            self._session.when(teacher.review.edit(replace(edit, teacher=teacher.name)), done)


def _offer(box: QComboBox, names: list[str]) -> None:
    for name in names:
        if name and box.findData(name) < 0:
            box.addItem(name[:30], name)


def _row(one: dict[str, Any]) -> list[str]:
    note = f'slip? others say {one["suggested"]}' if one['suggested'] else ''
    return [
        *(str(one['number']), display.moment(one['time'])[5:], one['robot'], one['teacher']),
        *(one['kind'], one['action'], note if one['standing'] == 'in_force' else one['standing']),
        display.state(one['state']),
    ]
