"""cba probe"""

from __future__ import annotations

import argparse

from cba_bringup.config import Config
from cba_cli.arguments import within
from cba_learner.errors import InputError
from cba_robot_bridges.tcp.bridge_types import OverTcp
from cba_robot_bridges.tcp.probe import Probe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('file', help='a YAML or XML configuration, whose bridge is not running')
    parser.add_argument('robot', nargs='?', help='may be left out where there is only one')
    parser.add_argument(
        '--move', metavar='ACTION', help='check actions too: the robot starts this one three times'
    )
    parser.add_argument(
        '--wait', type=within(float, 0.1, 3600), default=10.0, help='seconds to wait for it'
    )


def run(arguments: argparse.Namespace) -> int:
    config = Config.load(arguments.file)
    if arguments.robot is None and len(config.robots) > 1:
        raise InputError(f'say which robot: {", ".join(config.robots)}')
    robot = config.robot(arguments.robot or next(iter(config.robots)))
    if not isinstance(robot.bridge_type, OverTcp):
        raise InputError(f'the bridge of {robot.name!r} is of neither type tcp nor urbi')
    move = None if arguments.move is None else robot.task.action(arguments.move)
    wrong = False
    probe = Probe(robot.bridge_type, robot.bridge, robot.task, robot.name, arguments.wait)
    for finding in probe.run(move):
        print(f'{finding.verdict:<5} {finding.text}', flush=True)
        wrong |= finding.verdict == 'wrong'
    if not wrong:
        rest = '' if move else ' at rest. To check its actions too, add --move ACTION'
        print(f'The controller follows the protocol{rest}.')
    return int(wrong)
