"""What each action does on a ROS stack, read from a configuration and checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cba_learner.errors import InputError, at
from cba_learner.schema import conform
from cba_learner.task import Action, Task
from cba_robot_bridges.sensing import action_entries
from cba_robot_bridges.stack import interfaces
from cba_robot_bridges.stack.sources import which

# The parts of a velocity: linear, then angular, as in a Twist.
AXES = ('x', 'y', 'z', 'roll', 'pitch', 'yaw')
STILL = (0.0,) * len(AXES)

# Each kind of action, with the keys that only it takes.
_KINDS = {
    'velocity': ('duration',),
    'publish': ('type', 'values', 'duration'),
    'call': ('type', 'values'),
    'goal': ('type', 'values'),
    'wait': (),
}
_FOLDERS = {'publish': 'msg', 'call': 'srv', 'goal': 'action'}


@dataclass(frozen=True)
class Deed:
    """One action. `name` is its topic, service or action server, whose type is `interface`, and
    which is sent a `message` with these `values`."""

    kind: str
    duration: float = 0.0
    velocity: tuple[float, ...] = STILL
    name: str = ''
    interface: Any = None
    message: Any = None
    values: Mapping[str, Any] = field(default_factory=dict)


def deeds(settings: Mapping[str, Any], task: Task) -> dict[str, Deed]:
    """Return what each action does."""
    found, kinds = {}, dict[tuple[str, str], type]()
    for name, entry in action_entries(settings, task).items():
        with at('actions', name):
            found[name] = deed = _deed(task.action(name), entry)
            other = kinds.setdefault((deed.kind, deed.name), deed.interface)
            if other is not deed.interface:
                raise InputError(f'elsewhere {deed.name} is {interfaces.type_name(other)}')
    return found


def _deed(action: Action, entry: Mapping[str, Any]) -> Deed:
    kind = which(entry, _KINDS)
    duration = entry.get('wait', entry.get('duration', 0.0))
    if duration >= action.timeout:
        raise InputError(
            f'it takes {duration:g} s, but the task stops it at {action.timeout:g} s; '
            "give the task's action a longer 'timeout'"
        )
    if kind == 'wait':
        return Deed(kind, duration)
    needed = 'duration' if kind == 'velocity' else 'type'
    if needed not in entry:
        raise InputError(f'{kind!r} needs a {needed!r}')
    if kind == 'velocity':
        return Deed(kind, duration, tuple(float(entry[kind].get(axis, 0)) for axis in AXES))
    with at('type'):
        message = interface = interfaces.load(entry['type'], _FOLDERS[kind])
    if kind != 'publish':
        message = interface.Request if kind == 'call' else interface.Goal
    with at('values'):
        values = conform(entry.get('values', {}), interfaces.schema_of(message))
    return Deed(kind, duration, STILL, entry[kind], interface, message, values)
