"""cba up"""

from __future__ import annotations

import argparse
import sys

from cba_bringup import selection
from cba_bringup.config import Config
from cba_bringup.plan import Role, plan
from cba_cli import running
from cba_lci.records import MODES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('file', help='a YAML or XML configuration')
    parser.add_argument('--mode', default='off', help=f'to set once: {", ".join(MODES)}')
    parser.add_argument('--gui', action='store_true', help='open the window too')
    parser.add_argument(
        '--only',
        nargs='+',
        default=[],
        metavar='NAME',
        help='what to run here: robots, policies, or nodes such as bridge:rover; * is a wildcard',
    )


def run(arguments: argparse.Namespace) -> None:
    config = Config.load(arguments.file)
    if arguments.gui:
        running.need_display()
    processes = plan(config, arguments.mode, Role.HELPER if arguments.gui else None, arguments.only)
    nodes = selection.select(config, arguments.only)
    needed = {config.robots[robot].policy.name for robot in selection.steered(config, nodes)}
    for policy in sorted(needed.difference(nodes['policy'])):
        print(f'Not running policy:{policy}; it must run once, elsewhere.', file=sys.stderr)
    print(f'Running {", ".join(arguments.only or config.robots)}. Ctrl-C stops.', file=sys.stderr)
    running.supervise(processes)
