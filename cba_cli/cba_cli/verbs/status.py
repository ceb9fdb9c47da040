"""cba status"""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--json', action='store_true', help='print one JSON object, by robot')


def run(arguments: argparse.Namespace) -> None:
    from cba_lci import Fleet

    with Fleet() as fleet:
        heard = fleet.discover()
        statuses = {t.robot: t.status for t in fleet.ranked() if t.robot in heard}
    if arguments.json:
        print(json.dumps({robot: asdict(status) for robot, status in statuses.items()}))
        return
    if not statuses:
        print('No robot is running. Start some with cba up FILE, or cba demo.')
        return
    row = f'{{:{max(map(len, [*statuses, "robot"]))}}}  {{:15}}  {{:>14}}  {{:>6}}  {{:>6}}  {{}}'
    print(row.format('robot', 'mode', 'demonstrations', 'alone', 'waited', 'state'))
    for robot, status in statuses.items():
        alone = f'{status.autonomous_steps / status.steps:.0%}' if status.steps else '-'
        taught = status.policy.demonstrations if status.policy_alive else '?'
        waited = f'{status.waited:.0f} s' if status.request else '-'
        print(row.format(robot, status.mode, taught, alone, waited, status.describe()))
