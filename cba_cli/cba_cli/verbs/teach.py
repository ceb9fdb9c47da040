"""cba teach"""

from __future__ import annotations

import argparse

from cba_cli import running


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--name', help="the teacher's name (default: your login name)")


def run(arguments: argparse.Namespace) -> int:
    running.need_display()

    from cba_rqt_gui.window import show

    return show(arguments.name)
