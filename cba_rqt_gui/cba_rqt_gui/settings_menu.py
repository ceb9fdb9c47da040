"""The menu of preferences."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from python_qt_binding.QtWidgets import QInputDialog, QMenu, QMessageBox, QWidget

from cba_lci.settings import TOPIC
from cba_rqt_gui import keys
from cba_rqt_gui.session import Session
from cba_rqt_gui.theme import THEMES

_SWITCHES = {
    'auto_next': 'Bring up the next waiting robot by itself',
    'sound': 'Sound the bell at a request',
    'blind': 'Hide recommendations and scores',
}


class SettingsMenu(QMenu):
    """Changes the session's preferences, and then calls `changed`."""

    def __init__(self, parent: QWidget, session: Session, changed: Callable[[], None]) -> None:
        super().__init__(parent)
        self._session, self._changed = session, changed
        self.switches = {
            name: self.addAction(text, partial(self._flip, name))
            for name, text in _SWITCHES.items()
        }
        themes = self.addMenu('Theme')
        self.themes = {
            t: themes.addAction(t.capitalize(), partial(self._set, 'theme', t)) for t in THEMES
        }
        for entry in (*self.switches.values(), *self.themes.values()):
            entry.setCheckable(True)
        self.addAction('Joystick…', self._ask_joystick)
        self.addSeparator()
        self.addAction('Keys…', self._show_keys)
        self.aboutToShow.connect(self._tick_boxes)

    def _tick_boxes(self) -> None:
        preferences = self._session.preferences
        for name, entry in self.switches.items():
            entry.setChecked(getattr(preferences, name))
        for theme, entry in self.themes.items():
            entry.setChecked(theme == preferences.theme)

    def _flip(self, name: str) -> None:
        self._set(name, not getattr(self._session.preferences, name))

    def _set(self, name: str, item: object) -> None:
        setattr(self._session.preferences, name, item)
        self._changed()

    def _ask_joystick(self) -> None:
        dialog = QInputDialog(self.parentWidget())
        dialog.setWindowTitle('Joystick')
        dialog.setLabelText(
            'A sensor_msgs/Joy topic such as /joy, or nothing.\n'
            'Its first button gives the first action, and so on.'
        )
        dialog.setTextValue(self._session.preferences.joystick)
        dialog.textValueSelected.connect(self._set_joystick)
        dialog.show()

    def _set_joystick(self, topic: str) -> None:
        if topic.strip() and not re.match(TOPIC, topic.strip()):
            self._session.say(f'{topic!r} is not the name of a topic.', failed=True)
        else:
            self._set('joystick', topic.strip())

    def _show_keys(self) -> None:
        rows = ''.join(
            f'<tr><td><b>{key}</b>&nbsp;</td><td>{does}</td></tr>' for key, does in keys.HELP
        )
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, 'Keys', f'<table>{rows}</table>', parent=self.parentWidget()
        )
        box.setModal(False)  # The stop buttons stay within reach.
        box.show()
