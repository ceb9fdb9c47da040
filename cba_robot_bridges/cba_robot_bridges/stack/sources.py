"""Where each feature comes from, read from a configuration and checked against message types."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cba_learner.errors import InputError, at
from cba_learner.features import Feature
from cba_learner.task import Task
from cba_robot_bridges.sensing import feature_entries
from cba_robot_bridges.stack import interfaces, measures
from cba_robot_bridges.stack.interfaces import FieldPath

_SCAN = 'sensor_msgs/msg/LaserScan'
# Each way to make a feature, with the keys that only it takes.
_KINDS = {
    'field': (),
    'sector': ('reduce', 'invalid', 'cap'),
    'yaw': (),
    'distance': ('to',),
    'bearing': ('to',),
}
# What a path must lead to, and the sets of fields by which that is known.
_SHAPES = {
    'quaternion': [{'x', 'y', 'z', 'w'}],
    'pose': [{'position', 'orientation'}, {'x', 'y', 'theta'}],
    'pose or point': [{'position', 'orientation'}, {'x', 'y'}],
}


@dataclass(frozen=True)
class Input:
    """A topic, as one feature uses it. An `awaited` one must be renewed after each action."""

    topic: str
    kind: type
    max_age: float
    awaited: bool


@dataclass(frozen=True)
class Source:
    """A feature, and how to measure it from the newest message of each input."""

    feature: Feature
    inputs: tuple[Input, ...]
    measure: Callable[..., Any]


def sources(settings: Mapping[str, Any], task: Task) -> list[Source]:
    """Return the source of each feature."""
    found, kinds = [], dict[str, type]()
    for name, entry in feature_entries(settings, task).items():
        with at('features', name):
            found.append(_source(task.feature(name), {'max_age': settings['max_age']} | entry))
            for one in found[-1].inputs:
                if (other := kinds.setdefault(one.topic, one.kind)) is not one.kind:
                    raise InputError(f'elsewhere {one.topic} is {interfaces.type_name(other)}')
    return found


def which(entry: Mapping[str, Any], kinds: Mapping[str, Iterable[str]]) -> str:
    """Return the one kind that an entry names, and refuse the keys of other kinds."""
    named = [kind for kind in kinds if kind in entry]
    if len(named) != 1:
        raise InputError(f'give exactly one of {", ".join(kinds)}')
    foreign = {key for keys in kinds.values() for key in keys} - set(kinds[named[0]])
    for key in foreign.intersection(entry):
        raise InputError(f'this does not go with {named[0]!r}', (key,))
    return named[0]


def _source(feature: Feature, entry: dict[str, Any]) -> Source:
    kind = which(entry, _KINDS)
    own = _input({'type': _SCAN} | entry if kind == 'sector' else entry)
    if kind != 'field' and not feature.continuous:
        raise InputError(f'a {kind} is a measurement, but the feature is {feature.type}')
    # Angles are measured in radians, and given in the feature's own unit.
    scale = feature.period / math.tau if kind in ('yaw', 'bearing') else 1.0
    if kind in ('distance', 'bearing'):
        return _towards(feature, entry, kind, own, scale)
    with at(kind):
        if kind == 'yaw':
            path = _path(own, entry[kind], 'quaternion')
            return Source(feature, (own,), lambda message: scale * measures.yaw(path(message)))
        measure = _sector(own, entry) if kind == 'sector' else _field(own, entry[kind])
    return Source(feature, (own,), measure)


def _input(entry: Mapping[str, Any]) -> Input:
    if 'type' not in entry:
        raise InputError("give the topic's 'type', such as nav_msgs/msg/Odometry")
    with at('type'):
        kind = interfaces.load(entry['type'])
    if entry.get('keep'):
        return Input(entry['topic'], kind, math.inf, awaited=False)
    return Input(entry['topic'], kind, entry['max_age'], awaited=not entry.get('slow'))


def _path(own: Input, text: str, shape: str) -> FieldPath:
    path = FieldPath(own.kind, text)
    if not any(fields <= set(path.slot.fields) for fields in _SHAPES[shape]):
        inside = ', '.join(path.slot.fields) or 'no fields'
        raise InputError(f'{text!r} is no {shape}: it has {inside}')
    return path


def _field(own: Input, text: str) -> Callable[[Any], Any]:
    path = FieldPath(own.kind, text)
    if not isinstance(path.slot.base, str):
        raise InputError(f'{text!r} is no single value: it has {", ".join(path.slot.fields)}')
    if (interfaces.type_name(own.kind), text) == ('sensor_msgs/msg/Range', 'range'):
        return measures.ranger
    return lambda message: item[0] if isinstance(item := path(message), bytes) else item


def _sector(own: Input, entry: Mapping[str, Any]) -> measures.Sector:
    if interfaces.type_name(own.kind) != _SCAN:
        raise InputError(f'a sector needs a {_SCAN}')
    if max(map(abs, entry['sector'])) > math.tau + 0.02:
        raise InputError('angles are in radians, and this one is more than a full turn')
    options = {key: entry[key] for key in _KINDS['sector'] if key in entry}
    return measures.Sector(*entry['sector'], **options)


def _towards(
    feature: Feature, entry: Mapping[str, Any], kind: str, own: Input, scale: float
) -> Source:
    measure = measures.distance if kind == 'distance' else measures.bearing
    with at(kind):
        pose = _path(own, entry[kind], 'pose or point' if kind == 'distance' else 'pose')
    to = entry.get('to', {})
    if set(to) == {'x', 'y'}:
        return Source(feature, (own,), lambda m: scale * measure(pose(m), (to['x'], to['y'])))
    with at('to'):
        if 'topic' not in to or 'x' in to or 'y' in to:
            raise InputError("say where 'to': x and y, or a topic with its type and field")
        other = _input({'max_age': entry['max_age']} | to)
        with at('field'):
            target = _path(other, to.get('field', ''), 'pose or point')

    def between(message: Any, aim: Any) -> float:
        frames = [m.header.frame_id if hasattr(m, 'header') else '' for m in (message, aim)]
        if all(frames) and frames[0] != frames[1]:
            raise InputError(f'its pose is in frame {frames[0]!r}, but its target in {frames[1]!r}')
        return scale * measure(pose(message), measures.place(target(aim)))

    return Source(feature, (own, other), between)
