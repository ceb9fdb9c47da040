"""cba replay"""

from __future__ import annotations

import argparse
from pathlib import Path

from cba_cli import scripted
from cba_cli.replay import Replay
from cba_lci.demo import Options
from cba_learner.ros.network import confine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        'csv', type=Path, help='rows in order of time, the action in the last column'
    )
    scripted.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    confine()
    scripted.run(Replay(arguments.csv), Options(seed=arguments.seed), arguments)
