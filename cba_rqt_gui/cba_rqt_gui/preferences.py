"""What the window remembers between runs."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass


@dataclass
class Preferences:
    """`blind` hides recommendations and scores, as a user study may need."""

    auto_next: bool = True
    sound: bool = False
    blind: bool = False
    theme: str = 'system'
    joystick: str = ''
    robot: str = ''

    def dump(self) -> str:
        """Return the preferences as one text."""
        return json.dumps(vars(self))

    def load(self, text: object) -> None:
        """Take what is usable of a saved text."""
        with suppress(TypeError, ValueError):
            for name, item in dict(json.loads(str(text))).items():
                if type(vars(self).get(name)) is type(item):
                    setattr(self, name, item)
