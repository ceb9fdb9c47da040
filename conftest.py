"""Keeps every test on loopback, in a ROS domain of its own, and off the user's screen."""

import fcntl
import os
import tempfile
from pathlib import Path

import pytest

from cba_learner.ros.network import confine

_held = []


def _free_domain():
    for domain in range(50, 100):
        lock = os.open(
            Path(tempfile.gettempdir(), f'cba-{os.getuid()}-domain-{domain}'), os.O_CREAT
        )
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
        else:
            _held.append(lock)
            return domain
    raise RuntimeError('fifty test runs are under way already')


os.environ.pop('CBA_NETWORK', None)
confine()
os.environ['ROS_DOMAIN_ID'] = str(_free_domain())
os.environ['QT_QPA_PLATFORM'] = 'offscreen'
for pool in ('OMP', 'OPENBLAS'):
    os.environ.setdefault(f'{pool}_NUM_THREADS', '1')


@pytest.fixture(autouse=True, scope='session')
def _own_home(tmp_path_factory):
    for name in ('ROS_HOME', 'XDG_CONFIG_HOME'):
        os.environ[name] = str(tmp_path_factory.mktemp(name))
