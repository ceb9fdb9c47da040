"""Carrying out a plan without ros2 launch."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time

from cba_bringup.plan import BAD_INPUT, Process, Role
from cba_learner.errors import CbaError, InputError
from cba_learner.process import SUPERVISED

_RESTART_DELAY = 1.0
_GRACE = 8.0


class Supervisor:
    """Starts processes, starts dead nodes again, and ends them all when its `with` block is left.

    A process's standard output goes to standard error, which keeps ours for results.
    """

    def __init__(self, processes: list[Process], restart: bool = True) -> None:
        self.running: dict[Process, subprocess.Popen[bytes]] = {}
        self._starts = dict.fromkeys(processes, 0.0)
        self._restart = restart

    def __enter__(self) -> Supervisor:
        try:
            self.check()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        # A second Ctrl-C must not cut this short, and leave processes behind.
        held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        for child in self.running.values():
            child.terminate()
        deadline = time.monotonic() + _GRACE
        for child in self.running.values():
            try:
                child.communicate(timeout=max(deadline - time.monotonic(), 0.1))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        signal.pthread_sigmask(signal.SIG_SETMASK, held)

    def check(self) -> bool:
        """Start what is due, and return whether the plan goes on. Call this often."""
        for process, child in list(self.running.items()):
            if child.poll() is None:
                continue
            del self.running[process]
            child.communicate()
            if child.returncode == BAD_INPUT:
                raise InputError(f'{process.label} could not start; the cause is above')
            ended = f'{process.label} ended with status {child.returncode}'
            fatal = process.role is Role.MAIN or (process.role is Role.NODES and not self._restart)
            if process.role is Role.MAIN and child.returncode == 0:
                return False
            if fatal:
                raise CbaError(ended)
            if process.role is Role.NODES:
                print(f'{ended}; starting it again', file=sys.stderr)
                self._starts[process] = time.monotonic() + _RESTART_DELAY
        for process in [p for p, due in self._starts.items() if due <= time.monotonic()]:
            del self._starts[process]
            self.running[process] = _start(process)
        return True

    def wait(self) -> None:
        """Supervise until the main process ends, if there is one."""
        while self.check():
            time.sleep(0.1)


def _start(process: Process) -> subprocess.Popen[bytes]:
    # In a session of its own it gets no Ctrl-C, only our signal. It ends when its input closes.
    return subprocess.Popen(
        [process.path, *process.arguments],
        stdin=subprocess.PIPE,
        stdout=2,
        env=os.environ | {SUPERVISED: '1'},
        start_new_session=True,
    )
