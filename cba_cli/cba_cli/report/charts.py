"""The report's charts, as inline SVG."""

from __future__ import annotations

from html import escape
from typing import Any

from cba_learner import display

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 480, 64, 20, 10, 42
_INNER = _WIDTH - _LEFT - _RIGHT

HATCH = (
    '<svg width="0" height="0" aria-hidden="true" style="position:absolute"><pattern id="hatch" '
    'width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">'
    '<rect width="1.5" height="6" fill="#444"/></pattern></svg>'
)
_MARKS = '●■▼◆▲★✚✖'


def curve(points: list[tuple[float, float]], steps: int, name: str, top: float = 0) -> str:
    """Draw shares over steps, as percentages."""
    height, steps = 150, max(steps, 1)
    top = top or max([0.05, *(share for _, share in points)])
    line = ' '.join(f'{s / steps * _INNER:.1f},{(1 - v / top) * height:.1f}' for s, v in points)
    across = [(part / 4, f'{steps * part // 4:,}') for part in range(5)]
    up = [(part / 2, f'{top * part / 2:.0%}') for part in range(3)]
    body = f'<polyline points="{line}" fill="none" stroke="#2f8fdd" stroke-width="2"/>'
    return _chart(body, height, ('step', across), (name, up))


def policy_map(found: dict[str, Any], actions: list[str]) -> str:
    """Draw what Inspector.map returns."""
    height, rows, columns = 300, len(found['actions']), len(found['actions'][0])
    wide, tall = _INNER / columns, height / rows

    def at(x: float, y: float) -> str:
        return f'x="{(x + 0.5) * wide:.3f}" y="{height - (y + 0.5) * tall:.3f}"'

    parts = [
        f'<rect width="{_INNER}" height="{height}" fill="#fff"/><g shape-rendering="crispEdges">'
    ]
    for y, (chosen, asks) in enumerate(zip(found['actions'], found['asks'], strict=True)):
        for x, (action, ask) in enumerate(zip(chosen, asks, strict=True)):
            cell = f'<rect {at(x - 0.5, y + 0.5)} width="{wide:.3f}" height="{tall:.3f}"'
            parts += [f'{cell} fill="{display.color(action)}" opacity=".55"/>'] * (action >= 0)
            parts += [f'{cell} fill="url(#hatch)"/>'] * ask
    parts += ['</g>']
    parts += [
        f'<text class="mark" {at(x, y)} fill="{display.color(a)}">{mark(a)}</text>'
        for x, y, a in found['points']
    ]
    for x, y, action in found['labels']:
        side = ('start', 'middle', 'end')[min(int(3 * (x + 0.5) / columns), 2)]
        name = escape(actions[action][:24])
        parts.append(f'<text class="region" {at(x, y)} text-anchor="{side}">{name}</text>')
    across, up = (
        (
            a['name'],
            [((i + 0.5) / len(a['values']), text) for i, text in display.ticks(a)],
        )
        for a in (found['x'], found['y'])
    )
    return _chart(''.join(parts), height, across, up if up[0] else ('', []))


def mark(action: int) -> str:
    """Return the symbol of an action's demonstrations."""
    return _MARKS[action % len(_MARKS)]


Axis = tuple[str, list[tuple[float, str]]]


def _chart(body: str, height: int, across: Axis, up: Axis) -> str:
    """Put axes around a body. An axis is a name, with ticks as shares of its length."""

    def text(x: float, y: float, words: str, anchor: str = 'middle', turn: int = 0) -> str:
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({turn})" text-anchor="{anchor}"'
        return f'<text {place}>{escape(words[:40])}</text>'

    labels = [text(share * _INNER, height + 16, words[:10]) for share, words in across[1]]
    labels += [text(-6, (1 - share) * height + 4, words[:7], 'end') for share, words in up[1]]
    labels += [text(_INNER / 2, height + 35, across[0]), text(-52, height / 2, up[0], turn=-90)]
    title = escape(f'{up[0]} over {across[0]}')
    return (
        f'<svg viewBox="0 0 {_WIDTH} {height + _TOP + _BOTTOM}" role="img" aria-label="{title}">'
        f'<g transform="translate({_LEFT} {_TOP})">{body}<rect width="{_INNER}" height="{height}" '
        f'fill="none" stroke="#888"/>{"".join(labels)}</g></svg>'
    )
