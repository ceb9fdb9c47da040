"""What every executable of the project does the same way: signals, errors and thread pools."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from cba_learner.errors import CbaError, NoReply

# Set for a process whose standard input is a pipe that its supervisor holds open.
SUPERVISED = 'CBA_SUPERVISED'

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(main: Callable[[], int | None]) -> NoReturn:
    """Run a program. Bad input ends it with one line and status 2, and no answer with status 1."""
    # Until it has something to tidy up, a signal ends it at once, with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for pool in ('OMP', 'OPENBLAS', 'MKL'):
        os.environ.setdefault(f'{pool}_NUM_THREADS', '1')
    if os.environ.pop(SUPERVISED, ''):
        threading.Thread(target=_end_with_supervisor, daemon=True).start()
    try:
        sys.exit(main())
    except CbaError as error:
        print(f'error: {error}', file=sys.stderr)
        sys.exit(1 if isinstance(error, NoReply) else 2)


def on_ending(handler: Callable[[int], object]) -> None:
    """Call this, with the signal's number, when the process is told to end."""
    for ending in ENDINGS:
        if ending != signal.SIGHUP or signal.getsignal(ending) != signal.SIG_IGN:  # nohup
            signal.signal(ending, lambda number, _: handler(number))


def split_arguments() -> tuple[list[str], list[str]]:
    """Return the program's own arguments, and those for ROS."""
    given = sys.argv[1:]
    start = given.index('--ros-args') if '--ros-args' in given else len(given)
    return given[:start], given[start:]


def _end_with_supervisor() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
