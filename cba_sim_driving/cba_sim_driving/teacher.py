"""The scripted driving teacher, which sees every car's true position."""

from __future__ import annotations

from cba_sim_driving.highway import (
    CENTRE,
    LEFT,
    LEFT_SHOULDER,
    RIGHT,
    RIGHT_SHOULDER,
    Highway,
)

# Metres between centres. A lane is clear with no car from BEHIND back to AHEAD in front, and can
# still be crossed with none nearer in front than CROSSING.
BEHIND = 5.0
AHEAD = 12.0
CROSSING = 7.0


def right_action(road: Highway) -> str:
    """Keep to the centre lane, else the left; leave a lane before reaching the car ahead."""

    def free(lane: int, ahead: float = AHEAD) -> bool:
        return not any(-BEHIND < car.offset < ahead for car in road.cars.get(lane, ()))

    if road.lane == CENTRE:
        if free(CENTRE):
            return 'forward'
        # Through a lane that is not clear, the way leads on to the shoulder.
        return 'left' if free(LEFT, CROSSING) else 'right' if free(RIGHT, CROSSING) else 'forward'
    inward, outward = ('right', 'left') if road.lane < CENTRE else ('left', 'right')
    if road.lane in (LEFT_SHOULDER, RIGHT_SHOULDER):
        return inward if free(LEFT if road.lane == LEFT_SHOULDER else RIGHT) else 'forward'
    if free(CENTRE):
        return inward
    return 'forward' if free(road.lane) else outward


class TaughtHighway(Highway):
    """A highway that knows the right action, as a lesson needs."""

    def right_action(self) -> str:
        """Return what the scripted teacher would do now."""
        return right_action(self)
