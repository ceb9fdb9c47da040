"""cba mode"""

from __future__ import annotations

import argparse

from cba_lci.records import MODES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('robot')
    parser.add_argument('mode', choices=MODES)


def run(arguments: argparse.Namespace) -> None:
    from cba_lci import Teacher

    with Teacher(arguments.robot, timeout=10.0) as teacher:
        print(f'{teacher.robot}: {teacher.set_mode(arguments.mode).message}')
