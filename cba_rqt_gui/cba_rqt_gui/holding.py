"""Driving by holding a key or a joystick's button."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from cba_rqt_gui.session import DRIVEN, Session

if TYPE_CHECKING:
    from cba_lci.ros.watcher import Joystick

# A shorter press, in seconds, is a tap and gives one step.
_TAP = 0.25
# A joystick that is silent for this long has let go.
_SILENCE = 0.5


class Holding:
    """Answers each new step with the held action, in modes manual and non_interactive only.

    A hold ends for good when the robot in focus or its mode changes.
    """

    def __init__(self, session: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self.joystick: Joystick | None = None
        self._session = session
        self._clock = clock
        self._held: tuple[object, str, float, object] | None = None
        self._buttons: set[int] | None = None
        self._heard = 0.0

    def press(self, source: object, action: str) -> None:
        """Give an action once, and go on giving it until `source` is released."""
        correcting = self._session.selected is not None
        self._session.press(action)
        driving = self._session.status.mode in DRIVEN and not correcting
        self._held = (source, action, self._clock(), self._context()) if driving else None

    def release(self, source: object = None) -> None:
        """End the hold of one source, or of any."""
        if self._held and source in (None, self._held[0]):
            self._held = None

    def refresh(self, listening: bool) -> None:
        """Read the joystick, and answer a new step, but only while the teacher sees the step."""
        self._read_joystick(listening)
        if self._held and (self._held[3] != self._context() or not listening):
            self._held = None
        if self._held and self._session.request and self._clock() - self._held[2] >= _TAP:
            self._session.press(self._held[1])

    def _context(self) -> object:
        session = self._session
        return session.switches, session.status.mode, session.selected

    def _read_joystick(self, listening: bool) -> None:
        actions = self._session.task.action_names if self._session.task else []
        while self.joystick and self.joystick.pressed:
            before, now = self._buttons, self.joystick.pressed.popleft()
            self._buttons, self._heard = now, self._clock()
            for button in (before or set()) - now:
                self.release(('button', button))
            # A button that was already down when the joystick was first heard is no press.
            for button in now - before if before is not None else ():
                if listening and button < len(actions):
                    self.press(('button', button), actions[button])
        if self._clock() - self._heard > _SILENCE:
            for button in self._buttons or ():
                self.release(('button', button))
