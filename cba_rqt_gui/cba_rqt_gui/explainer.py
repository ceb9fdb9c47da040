"""Asking the policy about the state on screen."""

from __future__ import annotations

import time
from typing import Any

from cba_learner.features import State
from cba_rqt_gui.session import Session

# A waiting request follows the newest state, so its nearest demonstrations are looked up again.
_AGAIN = 1.0


class Explainer:
    """Has at most one question under way, and never shows one step's answer for another."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._asked: tuple[object, float] = None, 0.0
        self._asking = False
        self._answer: tuple[int, object, dict[str, Any]] = -1, None, {}

    def explain(self, state: State) -> dict[str, Any]:
        """Return the taught ranges, and the nearest demonstrations to a state that stands still."""
        session, status = self._session, self._session.status
        robot, still = session.switches, session.selected or (status.request and status.step)
        question, (last, when) = (robot, still, status.policy.version), self._asked
        due = question != last or (still and time.monotonic() - when > _AGAIN)

        def done(result: Any) -> None:
            self._asking = False
            if isinstance(result, dict):
                self._answer = robot, still, result

        if due and state and session.focus and status.policy_alive and not self._asking:
            self._asking, self._asked = True, (question, time.monotonic())
            session.when(session.focus.review.inspect('explain', state=state), done, done)
        about, step, answer = self._answer
        if about != robot:
            return {}
        current = still and step == still and not session.preferences.blind
        return answer if current else {'taught': answer['taught']}
