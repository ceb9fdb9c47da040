"""cba demos"""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from cba_bringup.config import Config, RobotConfig
from cba_cli.stores import change
from cba_learner import table
from cba_learner.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(metavar='COMMAND', required=True)

    def verb(name: str, work: object, summary: str) -> argparse.ArgumentParser:
        sub = verbs.add_parser(name, help=summary, description=f'{summary.capitalize()}.')
        sub.add_argument('file', help='a YAML or XML configuration')
        sub.add_argument('robot', help='the robot whose policy is meant')
        sub.set_defaults(work=work)
        return sub

    sub = verb('import', _import, 'add the demonstrations of a file: all, or none')
    sub.add_argument(
        'source', type=Path, help='CSV with a column for each feature and for action, or a bag'
    )
    verb('export', _export, 'print the demonstrations in force as CSV')


def run(arguments: argparse.Namespace) -> None:
    arguments.work(Config.load(arguments.file).robot(arguments.robot), arguments)


def _import(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    source = arguments.source
    if robot.bridge_type and (source.is_dir() or source.suffix.lower() in ('.mcap', '.db3')):
        found = robot.bridge_type.recorded(robot.bridge, robot.task, robot.name, source)
    else:
        found = table.read(source, robot.task)
    rows = [replace(row, kind='imported', robot=robot.name, teacher='import') for row in found]
    receipt = change(robot.policy, lambda port, done: port.teach(rows, done))
    print(f'{arguments.source.name}: {receipt.message}; {receipt.demonstrations} in force')


def _export(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    robot.policy.review()
    sys.stdout.reconfigure(encoding='utf-8')  # type: ignore[union-attr]
    with Store(robot.policy.log if robot.policy.log.exists() else None) as store:
        table.write(sys.stdout, robot.task, store.demonstrations())
