"""Light and dark palettes, for those who want another than their desktop's."""

from __future__ import annotations

from python_qt_binding.QtGui import QColor, QPalette

THEMES = ('system', 'light', 'dark')

_ROLES = ('Window', 'Button', 'Base', 'AlternateBase', 'Text', 'Highlight', 'HighlightedText')
_COLORS = {
    'light': ('#efefef', '#efefef', '#ffffff', '#f5f5f5', '#101010', '#2470b3', '#ffffff'),
    'dark': ('#2d2f33', '#3b3e44', '#1f2124', '#2a2c30', '#e8e8e8', '#2f6fae', '#ffffff'),
}


def palette(theme: str) -> QPalette:
    """Return a theme's palette. That of the system sets nothing, and so inherits everything."""
    if theme not in _COLORS:
        return QPalette()
    colors = dict(zip(_ROLES, map(QColor, _COLORS[theme]), strict=True))
    made = QPalette(colors['Button'], colors['Window'])
    colors |= dict.fromkeys(('WindowText', 'ButtonText'), colors['Text'])
    for name, color in colors.items():
        made.setColor(getattr(QPalette.ColorRole, name), color)
    for name in ('Text', 'WindowText', 'ButtonText'):
        made.setColor(
            QPalette.ColorGroup.Disabled, getattr(QPalette.ColorRole, name), QColor('#858585')
        )
    return made
