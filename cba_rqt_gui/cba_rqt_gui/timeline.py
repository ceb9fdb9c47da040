"""One robot's recent steps, each with the picture in which it was decided."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cba_lci.records import Step

if TYPE_CHECKING:
    from collections.abc import Callable

    from cba_lci.picture import Frame, Picture
    from cba_lci.ros.watcher import Watcher

_LENGTH = 200
# A state's picture may arrive this many seconds after the step that was decided on it.
_LAG = 0.04


@dataclass(eq=False)
class Moment:
    """A step as the teacher sees it. `corrected` is the action that this window gave for it."""

    step: Step
    came: float
    picture: Any = None
    corrected: str = ''


class Timeline:
    """`prepare` turns a picture into what is drawn and kept, such as a decoded, smaller image."""

    def __init__(self, watcher: Watcher, prepare: Callable[[Picture | Frame], Any]) -> None:
        self.moments: deque[Moment] = deque(maxlen=_LENGTH)
        self.picture: Any = None
        self._watcher = watcher
        self._prepare = prepare
        self._pictured = 0.0

    def update(self) -> None:
        """Take in what has arrived. The newest moment is first."""
        steps, pictures = self._watcher.steps, self._watcher.pictures
        while steps:
            came, step = steps.popleft()
            self.moments.appendleft(Moment(step, came, self.picture))
        arrived = [pictures.popleft() for _ in range(len(pictures))]
        for came, picture in arrived[-1:]:
            self.picture = self._prepare(picture)
            for moment in self.moments:
                if moment.came + _LAG < came:
                    break
                # Steps from before the first picture were taken before anyone watched.
                if self._pictured:
                    moment.picture = self.picture
            self._pictured = came

    def close(self) -> None:
        """Stop watching."""
        self._watcher.close()
