"""Two QRIOs sort balls by colour, and pass each other those that the other should have."""

from __future__ import annotations

from collections import deque
from typing import Any, ClassVar

from cba_lci.picture import Picture, Shape
from cba_sim_teams.world import MARK, Doing, Role, Sensed, World

# The colour of the left and the right bin at each station. Either station can sort yellow.
BINS = (
    {'SortBallLeft': 'red', 'SortBallRight': 'yellow'},
    {'SortBallLeft': 'yellow', 'SortBallRight': 'blue'},
)
PASS = 'PassBallRamp'
_RGB = {'red': (200, 45, 40), 'yellow': (220, 195, 45), 'blue': (45, 75, 195), '': (110, 110, 110)}
_COLOR_NOISE = 10.0
_CHANNELS = ('BallColor_R', 'BallColor_G', 'BallColor_B')
# Seconds: into an action at which the ball leaves the hand, without work after which a teammate
# must be given some, and for which both must wait at the end.
_RELEASE = 1.5
_IDLE = 2.0
_REST = 3.0

_HAVE_BALL = {'value': 'HaveBall', 'default': False}
_QRIO = {
    'features': [
        {'name': 'HaveBall', 'type': 'boolean'},
        {'name': 'TeammateHaveBall', 'type': 'boolean', 'from': _HAVE_BALL},
        *({'name': channel, 'tolerance': 70} for channel in _CHANNELS),
        {'name': 'SentHaveBall', 'type': 'boolean', 'from': _HAVE_BALL | {'robot': 'self'}},
    ],
    'actions': [
        {'name': 'Wait', 'key': 'Down'},
        {'name': 'SortBallLeft', 'key': 'Left'},
        {'name': 'SortBallRight', 'key': 'Right'},
        {'name': PASS, 'key': 'Up', 'timeout': 6},
        {'name': 'SendHaveBall', 'key': 'S', 'send': 'HaveBall'},
    ],
}


class BallSorting(World):
    """One queue starts long and one short, and more balls roll in. The goal is that every ball is
    in a bin and both robots wait. Each broken rule of the paper is a fault."""

    TASKS: ClassVar[dict[str, dict[str, Any]]] = {'qrio': _QRIO}
    CAST = (Role('qrio_1', 'qrio', 'qrio_1'), Role('qrio_2', 'qrio', 'qrio_2'))
    DURATIONS: ClassVar[dict[str, float]] = {'Wait': 1, PASS: 4} | dict.fromkeys(BINS[0], 3)
    TIME_LIMIT = 120.0

    def __init__(self, seed: int | str, robots: int) -> None:
        super().__init__(seed, robots)
        rng, colors = self.rng, ('red', 'yellow', 'blue')
        lengths = rng.sample([rng.randint(0, 2), rng.randint(5, 7)], 2)
        self.queues = [deque(rng.choices(colors, k=length)) for length in lengths]
        self.coming = sorted((rng.uniform(5, 25), n % 2, rng.choice(colors)) for n in range(3))
        self.hands = ['', '']
        self.bins: list[dict[str, list[str]]] = [{side: [] for side in bins} for bins in BINS]
        self._idle = [0.0, 0.0]

    @property
    def reached(self) -> bool:
        return not self.coming and min(self._idle) >= _REST

    def start(self, robot: int, action: str) -> None:
        super().start(robot, action)
        if action == 'Wait':
            return
        if not self.queues[robot]:
            self._blame(robot, 'reached for a ball, and had none')
            return
        ball = self.hands[robot] = self.queues[robot].popleft()
        sortable = ball in BINS[1 - robot].values()
        if action == PASS and not sortable:
            self._blame(robot, f'passed a {ball} ball, which its teammate cannot sort')
        elif action != PASS and BINS[robot][action] != ball:
            self._blame(robot, f'put a {ball} ball in the {BINS[robot][action]} bin')
        elif action != PASS and sortable and self._idle[1 - robot] > _IDLE:
            self._blame(robot, 'kept a ball while its teammate had no work')

    def halt(self, robot: int) -> None:
        super().halt(robot)
        if self.hands[robot]:
            self.queues[robot].appendleft(self.hands[robot])
            self.hands[robot] = ''

    def advance(self, seconds: float, teaching: bool = False) -> None:
        super().advance(seconds, teaching)
        while self.coming and self.coming[0][0] <= self.time:
            _, station, ball = self.coming.pop(0)
            self.queues[station].append(ball)
        for robot, doing in enumerate(self.doing):
            at_work = self.queues[robot] or (doing and doing.action != 'Wait')
            self._idle[robot] = 0.0 if at_work else self._idle[robot] + seconds

    def sense(self, robot: int) -> Sensed:
        queue = self.queues[robot]
        levels = [round(self.rng.gauss(c, _COLOR_NOISE)) for c in _RGB[queue[0] if queue else '']]
        return {'HaveBall': bool(queue), **dict(zip(_CHANNELS, levels, strict=True))}

    def right_action(self, robot: int, state: Sensed) -> str:
        if state['HaveBall'] != state['SentHaveBall']:
            return 'SendHaveBall'
        if not state['HaveBall']:
            return 'Wait'
        ball = self.queues[robot][0]
        if ball in BINS[1 - robot].values() and not state['TeammateHaveBall']:
            return PASS
        return next((side for side, color in BINS[robot].items() if color == ball), PASS)

    def draw(self, robot: int) -> Picture:
        shapes = [Shape('rectangle', 5, 3.5, 10, 7, '#55504a')]
        for station, x in enumerate((2.5, 7.5)):
            shapes.append(Shape('rectangle', x, 2.3, 0.6, 4.2, '#8a8378'))
            queue = enumerate(list(self.queues[station])[:9])
            shapes += [_ball(x, 4.1 - 0.45 * place, ball) for place, ball in queue]
            for side, bin_x in zip(BINS[station], (x - 1.6, x + 1.6), strict=True):
                color, count = _color(BINS[station][side]), len(self.bins[station][side])
                shapes.append(Shape('rectangle', bin_x, 5.6, 1.1, 1.1, color, str(count)))
            shapes += [Shape('ellipse', x, 5.6, 1.5, 1.5, MARK)] * (station == robot)
            shapes.append(Shape('ellipse', x, 5.6, 1.1, 1.1, '#e8e8e8', f'Q{station + 1}'))
            if (doing := self.doing[station]) and self.hands[station]:
                left = doing.action == 'SortBallLeft'
                goal = complex(10 - x, 0.5) if doing.action == PASS else x + 1.6 - 3.2 * left + 5.6j
                place = x + 4.1j + (goal - x - 4.1j) * doing.elapsed / _RELEASE
                shapes.append(_ball(place.real, place.imag, self.hands[station]))
        return Picture(10, 7, shapes)

    def _perform(self, robot: int, doing: Doing, seconds: float) -> None:
        if self.hands[robot] and doing.elapsed >= _RELEASE:
            goal = (
                self.queues[1 - robot] if doing.action == PASS else self.bins[robot][doing.action]
            )
            goal.append(self.hands[robot])
            self.hands[robot] = ''


def _color(ball: str) -> str:
    return f'#{bytes(_RGB[ball]).hex()}'


def _ball(x: float, y: float, ball: str) -> Shape:
    return Shape('ellipse', x, y, 0.42, 0.42, _color(ball))
