"""Demonstrations from a ROS 2 bag of teleoperation."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from cba_learner.errors import InputError, unknown
from cba_learner.records import Demonstration
from cba_learner.task import Task
from cba_robot_bridges.stack.deeds import STILL, Deed, deeds
from cba_robot_bridges.stack.interfaces import type_name
from cba_robot_bridges.stack.senses import Senses, Silent
from cba_robot_bridges.stack.sources import sources

_TWISTS = ('geometry_msgs/msg/Twist', 'geometry_msgs/msg/TwistStamped')


class Topics:
    """Names topics as the robot's bridge would."""

    def __init__(self, robot: str, ros_args: Sequence[str]) -> None:
        self._robot = robot
        rules = [word.split(':=') for word in reversed(ros_args) if ':=' in word]
        self._remapped = {self._full(old): self._full(new) for old, new in rules}

    def find(self, topic: str, recorded: Collection[str]) -> str:
        """Return a topic's name in a bag, which may have been recorded outside the namespace."""
        name = self._remapped.get(self._full(topic), self._full(topic))
        outside = name.removeprefix(f'/{self._robot}/')
        return f'/{outside}' if name not in recorded and f'/{outside}' in recorded else name

    def _full(self, topic: str) -> str:
        return topic if topic.startswith('/') else f'/{self._robot}/{topic}'


class Nearest:
    """Finds the action nearest to a velocity. Each axis counts by its largest configured speed."""

    def __init__(self, actions: Mapping[str, Deed]) -> None:
        moves = {name: deed for name, deed in actions.items() if deed.kind in ('velocity', 'wait')}
        if all(deed.velocity == STILL for deed in moves.values()):
            raise InputError('no action is a velocity, so no recorded one can be matched')
        axes = zip(*(deed.velocity for deed in moves.values()), strict=True)
        self._scales = [max(map(abs, speeds)) or math.inf for speeds in axes]
        # With no action for it, standing still must not be taken for the slowest motion.
        self._options = [*((name, deed.velocity) for name, deed in moves.items()), (None, STILL)]

    def __call__(self, twist: Any) -> str | None:
        velocity = [getattr(part, axis) for part in (twist.linear, twist.angular) for axis in 'xyz']
        if not all(map(math.isfinite, velocity)):
            return None
        seen = self._scaled(velocity)
        return min(self._options, key=lambda option: math.dist(self._scaled(option[1]), seen))[0]

    def _scaled(self, velocity: Sequence[float]) -> list[float]:
        return [speed / scale for speed, scale in zip(velocity, self._scales, strict=True)]


def demonstrations(
    settings: Mapping[str, Any], task: Task, topics: Topics, path: Path
) -> list[Demonstration]:
    """Pair recorded velocities with the states just before them, at the pace of the actions."""
    try:
        # Older bags carry no definitions of their types.
        with AnyReader([path], default_typestore=get_typestore(Stores.LATEST)) as bag:
            return list(_read(bag, settings, task, topics))
    except InputError as error:
        raise InputError(f'{path}: {error}') from None
    except Exception as error:  # Each storage and compression library has errors of its own.
        raise InputError(f'{path}: this cannot be read as a ROS 2 bag: {error}') from error


def _read(
    bag: AnyReader, settings: Mapping[str, Any], task: Task, topics: Topics
) -> Iterator[Demonstration]:
    recorded = {connection.topic: connection.msgtype for connection in bag.connections}
    actions, found = deeds(settings, task), sources(settings, task)
    nearest = Nearest(actions)
    senses = Senses(found, lambda topic, data: bag.deserialize(data, recorded[names[topic]]))
    names = {topic: topics.find(topic, recorded) for topic in senses.kinds}
    cmd_vel = topics.find(settings['cmd_vel']['topic'], recorded)
    _require(recorded, cmd_vel, _TWISTS)
    for source in found:
        for one in source.inputs:
            if names[one.topic] in recorded or not source.feature.optional:
                _require(recorded, names[one.topic], [type_name(one.kind)])

    wanted = [c for c in bag.connections if c.topic in (cmd_vel, *names.values())]
    last, taken, why = None, -math.inf, f'no velocity on {cmd_vel} is near an action'
    for connection, nanoseconds, data in bag.messages(wanted):
        now = (nanoseconds - bag.start_time) / 1e9
        for topic in (topic for topic, name in names.items() if name == connection.topic):
            senses.hear(topic, data, now)
        if connection.topic != cmd_vel or not senses.renewed(taken, now):
            continue
        message: Any = bag.deserialize(data, connection.msgtype)
        action = nearest(getattr(message, 'twist', message))
        if action is None or (action == last and now - taken < actions[action].duration - 1e-6):
            continue
        try:
            state = senses.state(now)
        except InputError as error:
            why = f'{error} on {names[error.topic]}' if isinstance(error, Silent) else str(error)
        else:
            last, taken = action, now
            yield Demonstration(state, action, 'imported')
    if last is None:
        raise InputError(f'the bag gives no demonstration: {why}')


def _require(recorded: Mapping[str, str], topic: str, kinds: Sequence[str]) -> None:
    if topic not in recorded:
        raise InputError(unknown('topic', topic, recorded))
    if recorded[topic] not in kinds:
        raise InputError(f'{topic} was recorded as {recorded[topic]}, not {" or ".join(kinds)}')
