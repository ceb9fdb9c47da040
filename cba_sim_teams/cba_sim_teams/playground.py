"""At the bell, two QRIOs each gather a class of two AIBOs, and lead it off the playground."""

from __future__ import annotations

import cmath
import math
from typing import Any, ClassVar

from cba_lci.picture import Picture, Shape
from cba_sim_teams.floor import GAITS, RADIUS, Body, Floor, sight_features, steer
from cba_sim_teams.world import Doing, Role, Sensed, World

_WIDTH, _HEIGHT = 4.5, 3.2
# Where each QRIO calls its class, and the gate through which they leave.
_SPOTS = (0.7 + 2.0j, 3.8 + 2.0j)
_GATES = (0.7 + 0.3j, 3.8 + 0.3j)
_CLASSES = ((2, 3), (4, 5))
_COLORS = ('#f0a040', '#c890f0')
# Metres from its QRIO: at which an AIBO stops, counts as present, and has been left behind.
_CLOSE = 0.6
_PRESENT = 0.9
_BEHIND = 1.5
_WALKING, _LEADING = 0.3, 0.2


def _qrio(number: int) -> dict[str, Any]:
    called = {'value': 'Call', 'robot': 'self', 'default': False}
    present = {'value': f'Q{number}_d', 'combine': 'count', 'below': _PRESENT}
    call = {'name': 'Call', 'value': True, 'until': 'Bell == false'}
    return {
        'features': [
            {'name': 'Bell', 'type': 'boolean'},
            {'name': 'InOpenSpace', 'type': 'boolean'},
            {'name': 'CalledAIBOs', 'type': 'boolean', 'from': called},
            {'name': 'NumStudents', 'tolerance': 0, 'from': present},
        ],
        'actions': [
            {'name': 'Talk', 'key': 'T'},
            {'name': 'WalkToOpenSpace', 'key': 'O'},
            {'name': 'CallAIBOs', 'key': 'C', 'send': call},
            {'name': 'Wait', 'key': 'W'},
            {'name': 'LeadAIBOs', 'key': 'L'},
        ],
    }


_AIBO = {
    'features': [
        {'name': 'RecvdQRIOCall', 'type': 'boolean', 'from': {'value': 'Call', 'default': False}},
        *sight_features('Q1', share=True),
        *sight_features('Q2', share=True),
    ],
    'actions': [
        {'name': 'Forward', 'key': 'Up'},
        {'name': 'Left', 'key': 'Left'},
        {'name': 'Right', 'key': 'Right'},
        {'name': 'Stop', 'key': 'Down'},
        {'name': 'Search', 'key': 'S'},
        {'name': 'Play', 'key': 'Y'},
    ],
}


class Playground(World):
    """The goal is that each QRIO is at its gate with its class. Each broken rule of the paper is
    a fault. Each class is a team, so a QRIO's call reaches its own AIBOs alone."""

    TASKS: ClassVar[dict[str, dict[str, Any]]] = {
        'qrio_1': _qrio(1),
        'qrio_2': _qrio(2),
        'aibo': _AIBO,
    }
    CAST = (
        *(Role(f'qrio_{n}', f'qrio_{n}', f'qrio_{n}', f'class_{n}') for n in (1, 2)),
        *(Role(f'aibo_{n}{s}', 'aibo', f'aibos_{n}', f'class_{n}') for n in (1, 2) for s in 'ab'),
    )
    DURATIONS: ClassVar[dict[str, float]] = {
        action['name']: 1.0
        for task in TASKS.values()
        for action in task['actions']
        if 'send' not in action
    }
    TIME_LIMIT = 120.0

    def __init__(self, seed: int | str, robots: int) -> None:
        super().__init__(seed, robots)
        self.bell_time = self.rng.uniform(3, 8)
        middle = complex(_WIDTH / 2 + self.rng.uniform(-0.3, 0.3), self.rng.uniform(2.2, 2.8))
        qrios = [Body(middle - 0.25, 0.0, weight=20), Body(middle + 0.25, math.pi, weight=20)]
        self.floor = Floor(_WIDTH, _HEIGHT, self.rng, qrios)
        for _ in range(robots - 2):
            self.floor.scatter(complex(_WIDTH / 2, 1.3), 1.1)
        self._in_open_space = [False, False]
        self._romps = [0.0] * robots

    @property
    def bell(self) -> bool:
        """Whether recess is over."""
        return self.worked >= self.bell_time

    @property
    def reached(self) -> bool:
        bodies = self.floor.bodies
        return all(
            abs(bodies[qrio].place - gate) < RADIUS and self._farthest_student(qrio) < _PRESENT
            for qrio, gate in enumerate(_GATES)
        )

    def start(self, robot: int, action: str) -> None:
        super().start(robot, action)
        self._romps[robot] = self.rng.uniform(-2, 2)
        if robot >= 2:
            if action != 'Play' and not (self.bell and self._in_open_space[_qrio_of(robot)]):
                self._blame(robot, 'stopped playing before its QRIO was ready')
        elif (action == 'Talk') == self.bell:
            self._blame(robot, 'talked after the bell' if self.bell else 'did not talk in recess')
        elif action == 'LeadAIBOs' and not self._in_open_space[robot]:
            self._blame(robot, 'left before it had gone to its side')
        elif action == 'LeadAIBOs' and self._farthest_student(robot) > _BEHIND:
            self._blame(robot, 'left a student behind')

    def sense(self, robot: int) -> Sensed:
        if robot < 2:
            return {'Bell': self.bell, 'InOpenSpace': self._in_open_space[robot]}
        floor, (first, second) = self.floor, self.floor.bodies[:2]
        body = floor.bodies[robot]
        return floor.look(body, first.place, 'Q1') | floor.look(body, second.place, 'Q2')

    def right_action(self, robot: int, state: Sensed) -> str:
        if robot >= 2:
            bearing, distance = (state[f'Q{_qrio_of(robot) + 1}_{part}'] for part in 'ad')
            if not state['RecvdQRIOCall']:
                return 'Play'
            if distance is None:
                return 'Search'
            return 'Stop' if distance < _CLOSE else steer(bearing).capitalize()
        if not state['Bell']:
            return 'Talk'
        if not state['InOpenSpace']:
            return 'WalkToOpenSpace'
        if not state['CalledAIBOs']:
            return 'CallAIBOs'
        return 'LeadAIBOs' if state['NumStudents'] >= len(_CLASSES[robot]) else 'Wait'

    def draw(self, robot: int) -> Picture:
        floor = self.floor
        shapes = [floor.ground('#6b6f55')]
        for spot, gate, color in zip(_SPOTS, _GATES, _COLORS, strict=True):
            shapes.append(floor.disc(spot, 0.35, f'#40{color[1:]}'))
            shapes.append(Shape('rectangle', gate.real, _HEIGHT - 0.1, 0.9, 0.2, color, 'gate'))
        sign = ('#e03c31', 'bell') if self.bell else ('#3f6b45', 'recess')
        shapes.append(Shape('rectangle', _WIDTH / 2, _HEIGHT - 0.15, 0.9, 0.3, *sign))
        for index, body in enumerate(floor.bodies):
            label = f'Q{index + 1}' if index < 2 else self.CAST[index].name[-2:]
            shapes += floor.figure(body, _COLORS[_qrio_of(index)], label, index == robot)
        return Picture(_WIDTH, _HEIGHT, shapes)

    def _perform(self, robot: int, doing: Doing, seconds: float) -> None:
        body, action = self.floor.bodies[robot], doing.action
        if action == 'WalkToOpenSpace':
            self._approach(body, _SPOTS[robot], _WALKING * seconds)
            self._in_open_space[robot] |= abs(body.place - _SPOTS[robot]) < RADIUS
        elif action == 'LeadAIBOs':
            self._approach(body, _GATES[robot], _LEADING * seconds)
        elif action == 'Play':
            self.floor.walk(body, 0.15, self._romps[robot], seconds)
        elif action.lower() in GAITS:
            self.floor.walk(body, *GAITS[action.lower()], seconds)

    def _approach(self, body: Body, goal: complex, stride: float) -> None:
        distance, direction = cmath.polar(goal - body.place)
        if distance > 0.01:
            body.heading = direction
            self.floor.move(body, cmath.rect(min(stride, distance), direction))

    def _farthest_student(self, qrio: int) -> float:
        bodies = self.floor.bodies
        return max(abs(bodies[student].place - bodies[qrio].place) for student in _CLASSES[qrio])


def _qrio_of(robot: int) -> int:
    return robot if robot < 2 else int(robot in _CLASSES[1])
