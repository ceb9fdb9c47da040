"""cba teach"""

from __future__ import annotations

import argparse
import os
import shutil

from cba_cli import running
from cba_learner.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    host = parser.add_mutually_exclusive_group()
    host.add_argument('--rqt', action='store_true', help='open it inside rqt')
    host.add_argument('--name', help="the teacher's name (default: your login name)")


def run(arguments: argparse.Namespace) -> int:
    running.need_display()
    if arguments.rqt:
        if not shutil.which('rqt'):
            raise InputError('rqt is not installed; without --rqt the same window opens by itself')
        # rqt caches its list of plugins, and would not find one that was installed since.
        os.execvp('rqt', ['rqt', '--force-discover', '--standalone', 'cba_rqt_gui'])

    from cba_rqt_gui.window import show

    return show(arguments.name)
