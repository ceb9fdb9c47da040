"""cba demo"""

from __future__ import annotations

import argparse
import sys

from cba_bringup import demos
from cba_bringup.plan import Role, plan
from cba_bringup.schema import MOST_ROBOTS
from cba_cli import running, scripted
from cba_cli.arguments import within
from cba_lci.demo import Options
from cba_learner import plugins
from cba_learner.ros.network import confine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add('name', nargs='?', default='driving', help=', '.join(plugins.registered('demo')))
    add('--headless', action='store_true', help='let the script teach from nothing, and evaluate')
    add('--robots', type=within(int, 1, MOST_ROBOTS), help='how many, where the task allows')
    add('--policies', choices=['shared', 'separate'], help='one for all robots, or one each')
    scripted.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    demo = demos.find(arguments.name)
    shared = None if arguments.policies is None else arguments.policies == 'shared'
    options = Options(seed=arguments.seed, robots=arguments.robots, shared=shared)
    confine()
    if arguments.headless or arguments.json or not running.has_display():
        scripted.run(demo, options, arguments)
        return
    folder = arguments.folder or demos.home(arguments.name)
    config = demos.write(scripted.configuration(demo, options, arguments), folder)
    processes = plan(config, 'cba', Role.MAIN)
    print(f'What you teach is kept in {config.path.parent}', file=sys.stderr)
    running.supervise(processes)
