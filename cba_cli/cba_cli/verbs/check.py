"""cba check"""

from __future__ import annotations

import argparse

from cba_bringup.config import Config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('file', help='a YAML or XML configuration')


def run(arguments: argparse.Namespace) -> None:
    config = Config.load(arguments.file)
    notes = {name: policy.review() for name, policy in config.policies.items()}
    for name, policy in config.policies.items():
        task = policy.task
        robots = [robot.name for robot in config.robots.values() if robot.policy is policy]
        print(f'{", ".join(robots)}: task {task.name}, kept in {policy.log.name}')
        print(f'  features: {", ".join(task.feature_names)}')
        print(f'  actions: {", ".join(task.action_names)}')
        for note in notes[name]:
            print(f'  change: {note}')
    print('The configuration is valid.')
