"""The road as seen from above, with our car driving up."""

from __future__ import annotations

from cba_lci.picture import Picture, Shape
from cba_sim_driving.highway import CAR_LENGTH, LANES, Highway

_LANE = 4.0
_VERGE = 2.0
_AHEAD, _BEHIND = 29.0, 15.0
_DASH_PERIOD = 12.0


def draw(road: Highway) -> Picture:
    """Draw the road, in metres."""
    width, height = len(LANES) * _LANE + 2 * _VERGE, _AHEAD + _BEHIND

    def across(lane: float) -> float:
        return _VERGE + (lane + 0.5) * _LANE

    def strip(lane: float, breadth: float, color: str) -> Shape:
        return Shape('rectangle', across(lane), height / 2, breadth, height, color)

    def car(lane: int, offset: float, color: str, label: str = '') -> Shape:
        return Shape('rectangle', across(lane), _AHEAD - offset, 2.9, CAR_LENGTH, color, label)

    shapes = [strip(2, width, '#4d7048'), strip(2, 5 * _LANE, '#77777a')]
    shapes += [strip(2, 3 * _LANE, '#3c3c40'), *(strip(e, 0.2, '#f0f0f0') for e in (0.5, 3.5))]
    shapes += [
        Shape('rectangle', across(line), road.travelled % _DASH_PERIOD + y, 0.2, 4.0, '#f0f0f0')
        for line in (1.5, 2.5)
        for y in range(-int(_DASH_PERIOD), int(height), int(_DASH_PERIOD))
    ]
    shapes += [car(lane, c.offset, '#d8d2c0') for lane, cars in road.cars.items() for c in cars]
    shapes.append(car(road.lane, 0, *('#e03c31', 'hit') if road.colliding else ('#2f8fff', 'you')))
    shapes += [Shape('rectangle', across(n), height - 1.2, _LANE, 2, '', str(n)) for n in LANES]
    return Picture(width, height, shapes)
