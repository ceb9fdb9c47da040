"""The processes that a configuration calls for. `ros2 launch` and `cba up` both only run these."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from cba_bringup.config import Config
from cba_lci.records import MODES
from cba_learner.store import Store
from cba_learner.text import Names

# The exit status for bad input. Starting such a process again would not help.
BAD_INPUT = 2


class Role(Enum):
    """What follows when a process ends."""

    NODES = 'it is started again'
    HELPER = 'nothing'
    MAIN = 'all others are ended'


@dataclass(frozen=True)
class Process:
    """An executable of a ROS package, with its arguments."""

    label: str
    package: str
    executable: str
    arguments: tuple[str, ...] = ()
    role: Role = Role.NODES


def plan(config: Config, mode: str = 'off', window: Role | None = None) -> list[Process]:
    """Return the processes, after checking that each store can serve and has no other writer."""
    mode = MODES[Names('mode', MODES).index(mode.replace('-', '_'))]
    for policy in config.policies.values():
        policy.review()
        with Store(policy.log, create=True) as store:
            store.claim()

    def nodes(kind: str, name: str) -> Process:
        return Process(
            f'{name}_{kind}', 'cba_bringup', 'nodes', (str(config.path), f'{kind}:{name}')
        )

    processes = [nodes('policy', name) for name in config.policies]
    for name, robot in config.robots.items():
        processes += [nodes('lci', name)] * (not robot.direct)
        processes += [nodes('bridge', name)] * bool(robot.bridge_type)
    if mode != 'off':
        arguments = (mode, *config.robots)
        processes.append(Process('set_mode', 'cba_bringup', 'set_mode', arguments, Role.HELPER))
    if window:
        processes.append(Process('window', 'cba_rqt_gui', 'window', role=window))
    return processes
