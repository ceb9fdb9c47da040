"""cba demos"""

from __future__ import annotations

import argparse
import getpass
import json
import shlex
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cba_bringup.config import Config, RobotConfig
from cba_cli import stores
from cba_cli.arguments import moment, within
from cba_learner import display, table
from cba_learner.edits import STANDINGS, Edit, Selection
from cba_learner.records import KINDS, Demonstration
from cba_learner.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(dest='operation', metavar='COMMAND', required=True)

    def verb(name: str, work: object, summary: str) -> argparse.ArgumentParser:
        sub = verbs.add_parser(
            name, help=summary, description=f'{summary[0].upper()}{summary[1:]}.'
        )
        sub.add_argument('file', help='a YAML or XML configuration')
        sub.add_argument('robot', help='the robot whose policy is meant')
        sub.set_defaults(work=work)
        return sub

    sub = verb('import', _import, 'add the demonstrations of a file: all, or none')
    sub.add_argument(
        'source', type=Path, help='CSV with a column for each feature and for action, or a bag'
    )
    verb('export', _export, 'print the demonstrations in force as CSV')
    verb('events', _events, 'print the event log as CSV')
    sub = _selecting(verb('list', _list, 'print demonstrations with their numbers, as CSV'))
    sub.add_argument('--standing', choices=[*STANDINGS, 'all'], default='in_force')
    sub.add_argument('--flagged', action='store_true', help='only likely slips')
    _selecting(verb('retract', _edit, 'take demonstrations out of force; nothing is erased'))
    _selecting(verb('restore', _edit, 'put retracted demonstrations back'))
    sub = _selecting(verb('relabel', _edit, 'give demonstrations another action'))
    sub.add_argument('--to', required=True, help='the right action')


def run(arguments: argparse.Namespace) -> None:
    sys.stdout.reconfigure(encoding='utf-8')  # type: ignore[union-attr]
    arguments.work(Config.load(arguments.file).robot(arguments.robot), arguments)


def _selecting(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument_group(
        'which demonstrations: all that is given must match'
    ).add_argument
    add('--numbers', nargs='+', type=within(int, 1, 2**62), metavar='N', help='as list prints them')
    add('--action')
    add('--teacher')
    add('--taught-to', metavar='ROBOT', help='where several robots share the policy')
    add('--kind', choices=KINDS)
    add('--since', type=moment, help='a local time such as "2027-01-31 14:05", or an age: 10m, 2h')
    add('--until', type=moment)
    add('--edit', metavar='ID', help='those that one retraction took out')
    return parser


def _selection(robot: RobotConfig, arguments: argparse.Namespace) -> Selection:
    given = vars(arguments) | {'robot': arguments.taught_to}
    if arguments.action:
        given['action'] = robot.task.action(arguments.action).name
    return Selection(**{name: given[name] for name in vars(Selection()) if given[name]})


def _import(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    source = arguments.source
    found: Iterable[Demonstration]
    if robot.bridge_type and (source.is_dir() or source.suffix.lower() in ('.mcap', '.db3')):
        found = robot.bridge_type.recorded(
            robot.bridge, robot.task, robot.name, source, robot.ros_args
        )
    else:
        found = table.read(source, robot.task)
    rows = (replace(row, kind='imported', robot=robot.name, teacher='import') for row in found)
    receipt = stores.add(robot.policy, rows)
    print(f'{receipt.message.capitalize()}; {receipt.demonstrations} in force.')


def _store(robot: RobotConfig) -> Store:
    return Store(robot.policy.log if robot.policy.log.exists() else None)


def _export(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    robot.policy.review()
    with _store(robot) as store:
        table.write(sys.stdout, robot.task, store.demonstrations())


def _events(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    with _store(robot) as store:
        rows = (
            (e.time, e.robot, e.kind, e.step or '', json.dumps(e.details, ensure_ascii=False))
            for e in sorted(store.events(), key=lambda event: event.time)
        )
        table.write_rows(sys.stdout, ['time', 'robot', 'kind', 'step', 'details'], rows)


def _list(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    from cba_learner.review import Inspector

    selection, names = _selection(robot, arguments), robot.task.feature_names
    standing = '' if arguments.standing == 'all' else arguments.standing
    with robot.policy.read() as policy:
        policy.refresh()
        inspector = Inspector(policy.ledger.store)
        listing = inspector.listing(
            policy.learner, vars(selection), standing, arguments.flagged, limit=None
        )
    fields = ['number', 'time', 'robot', 'teacher', 'kind', 'standing', 'action', 'suggested']
    rows = (
        [display.moment(row[field]) if field == 'time' else row[field] for field in fields]
        + [row['state'].get(name, ...) for name in names]
        for row in reversed(listing['rows'])
    )
    table.write_rows(sys.stdout, fields + names, rows)


def _edit(robot: RobotConfig, arguments: argparse.Namespace) -> None:
    selection, action = _selection(robot, arguments), vars(arguments).get('to', '')
    edit = Edit(arguments.operation, robot.name, getpass.getuser(), selection, action)
    receipt = stores.edit(robot.policy, edit)
    print(f'{receipt.message[0].upper()}{receipt.message[1:]}; {receipt.demonstrations} in force.')
    if edit.kind == 'retract':
        back = ['cba', 'demos', 'restore', arguments.file, robot.name, '--edit', edit.id]
        print(f'To take that back: {shlex.join(back)}')
