"""The `cba` command. Only the chosen verb is imported, so that it starts quickly."""

from __future__ import annotations

import argparse
import importlib
import os
import signal
import sys

from cba_learner import process

VERBS = {
    'demo': 'teach a simulated robot, or watch a script do it',
    'check': 'validate a configuration, and say what it will do to its stores',
    'probe': "check a robot's TCP controller against the protocol",
    'up': "run a configuration's nodes until Ctrl-C",
    'teach': 'open the window on whatever robots are running',
    'status': 'show the running robots',
    'mode': "change a robot's mode",
    'stop': 'stop one robot, or all',
    'demos': 'import, export, list, retract, restore and relabel demonstrations',
    'report': 'write one HTML page on how teaching went',
    'replay': 'teach from a recorded log through the real nodes, and score held-out rows',
}


def main() -> None:
    """Run the verb on the command line."""
    process.run(_dispatch)


def parse(words: list[str]) -> argparse.Namespace:
    """Read a command line. The result's `run` carries it out."""
    parser = argparse.ArgumentParser(
        prog='cba', description='Teach robots by demonstration, with Confidence-Based Autonomy.'
    )
    verbs = parser.add_subparsers(dest='verb', metavar='COMMAND', required=True)
    for name, summary in VERBS.items():
        sub = verbs.add_parser(
            name, help=summary, description=f'{summary[0].upper()}{summary[1:]}.'
        )
        if words[:1] == [name]:
            verb = importlib.import_module(f'cba_cli.verbs.{name}')
            verb.add_arguments(sub)
            sub.set_defaults(run=verb.run)
    return parser.parse_args(words)


def _dispatch() -> int | None:
    arguments = parse(sys.argv[1:])
    try:
        status = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # As under `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    return status
