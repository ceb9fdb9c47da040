"""A script teaches the ir-sim robot in one room, and the robot then drives alone in another."""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from scripting import example, running, steps_of, teach, wait, watch
from std_msgs.msg import Bool

from cba_learner import process

HERE = Path(__file__).parent


def rule(state: Mapping[str, Any]) -> str:
    """Go on where there is room. Otherwise turn to the more open side, and keep to that."""
    if state['front'] > 0.45:
        return 'forward'
    if state['last_action'] in ('turn_left', 'turn_right'):
        return state['last_action']
    return 'turn_left' if state['left'] > state['right'] else 'turn_right'


@contextmanager
def simulating(room: str, speed: float) -> Iterator[None]:
    command = [sys.executable, HERE / 'irsim_node.py', HERE / room, f'--speed={speed}']
    with subprocess.Popen(command, stdout=sys.stderr) as simulator:
        try:
            yield
        finally:
            simulator.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--steps', type=int, default=2000, help='to drive alone')
    parser.add_argument('--budget', type=int, default=300, help='the most demonstrations')
    parser.add_argument('--speed', type=float, default=5.0, help='times real time')
    parser.add_argument('--seed', type=int, default=0, help="the policy's")
    parser.add_argument('--no-corrections', action='store_true', help='only answer requests')
    arguments = parser.parse_args()
    content = example('turtlebot.yaml')
    content['robots'][0] |= {'use_sim_time': True, 'seed': arguments.seed}
    # Without its guard, only what it has learned keeps the robot from the walls.
    del content['tasks']['avoid']['actions'][0]['only_if']
    with running(content) as teacher:
        with simulating('study.yaml', arguments.speed):
            teach(
                teacher, rule, arguments.budget, steps=1200, corrects=not arguments.no_corrections
            )
        teacher.wait_until(lambda status: status.cause, 10)
        collided, trail, steps = list[bool](), list[Any](), steps_of(teacher)
        with simulating('hall.yaml', arguments.speed):
            watch(Bool, '/collided', lambda message: collided.append(message.data))
            watch(Odometry, '/odom', lambda message: trail.append(message.pose.pose.position))
            teacher.wait_until(lambda status: collided and not status.cause, 60)
            steps.clear()
            teacher.set_mode('autonomous')
            wait(teacher, lambda: len(steps) >= arguments.steps or collided[-1])
            teacher.stop()
        result = {
            'demonstrations': teacher.status.policy.demonstrations,
            'steps_alone': len(steps),
            'forward': sum(step.action == 'forward' for step in steps),
            'unlike_teacher': sum(step.action != rule(step.state) for step in steps),
            'collided': any(collided),
            'metres': round(sum(math.hypot(a.x - b.x, a.y - b.y) for a, b in pairwise(trail)), 1),
        }
    print(json.dumps(result))
    return int(any(collided))


if __name__ == '__main__':
    process.run(main)
