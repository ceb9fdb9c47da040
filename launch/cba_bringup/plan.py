"""The processes that a configuration calls for. `ros2 launch` and `cba up` both only run these."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from ament_index_python import get_package_prefix, get_packages_with_prefixes

from cba_bringup import selection
from cba_bringup.config import Config
from cba_lci.records import MODES
from cba_learner.errors import InputError
from cba_learner.store import Store
from cba_learner.text import Names

# The exit status for bad input. Starting such a process again would not help.
BAD_INPUT = 2
# A process costs memory and time to start, but an executor slows down with each node that it has.
_NODES_PER_PROCESS = 20
_FEWEST_PROCESSES = 3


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

    @property
    def path(self) -> Path:
        """Where the executable is installed."""
        return Path(get_package_prefix(self.package), 'lib', self.package, self.executable)


def plan(
    config: Config, mode: str = 'off', window: Role | None = None, only: Sequence[str] = ()
) -> list[Process]:
    """Return the processes, after checking that each store can serve and has no other writer.

    Nodes of different kinds never share a process, so a stop works whichever of them freezes.
    """
    mode = MODES[Names('mode', MODES).index(mode.replace('-', '_'))]
    nodes = selection.select(config, only)
    for name in nodes['policy']:
        config.policies[name].review()
        with Store(config.policies[name].log, create=True) as store:
            store.claim()

    processes = [_program(**config.programs[name]) for name in nodes.pop('program')]
    for kind, names in nodes.items():
        for group in _groups(names, config.nodes_per_process):
            label = f'{group[0]}_to_{group[-1]}' if group[1:] else group[0]
            arguments = (str(config.path), *(f'{kind}:{name}' for name in group))
            processes.append(Process(f'{label}_{kind}', 'cba_bringup', 'nodes', arguments))
    if mode != 'off' and (robots := selection.steered(config, nodes)):
        arguments = (mode, *robots)
        processes.append(Process('set_mode', 'cba_bringup', 'set_mode', arguments, Role.HELPER))
    if window:
        processes.append(Process('window', 'cba_rqt_gui', 'window', role=window))
    return processes


def _program(name: str, package: str, executable: str, arguments: Sequence[str] = ()) -> Process:
    program = Process(name, package, executable, tuple(arguments))
    if package not in get_packages_with_prefixes() or not program.path.is_file():
        raise InputError(f'program {name!r}: no package {package!r} has {executable!r} installed')
    return program


def _groups(names: list[str], most: int | None) -> list[list[str]]:
    """Split nodes of one kind evenly among processes."""
    count = math.ceil(len(names) / (most or _NODES_PER_PROCESS))
    if most is None:
        count = max(count, min(len(names), _FEWEST_PROCESSES))
    return [names[i * len(names) // count : (i + 1) * len(names) // count] for i in range(count)]
