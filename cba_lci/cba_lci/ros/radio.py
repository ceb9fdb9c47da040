"""The topics of a robot that communicates."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from random import Random
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from cba_lci.bridge import Driver
from cba_lci.radio import Radio, Shared, Team
from cba_lci.team_bridge import TeamBridge
from cba_lci.wire import Report
from cba_learner.communication import SELF, Source
from cba_learner.errors import InputError, at
from cba_learner.ros.conversions import features_from, features_message
from cba_learner.ros.endpoints import publisher, subscription
from cba_learner.task import Task
from cba_msgs import msg

# Best effort and volatile, so that nothing is delivered long after it was true.
_TEAM = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
_SENSOR = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


def team_bridge(
    node: Node,
    robot: str,
    task: Task,
    team: Team,
    driver: Driver,
    publish: Callable[[Report], None],
) -> TeamBridge:
    """Make a bridge that talks on /TEAM/shared, and listens there and to outside sensors."""
    topic = f'/{team.name}/shared'
    words = publisher(node, msg.Shared, topic, _TEAM)
    radio = Radio(robot, task, team, lambda word: words.publish(_message(word)), time.monotonic)
    bridge = TeamBridge(task, driver, publish, time.monotonic, Random(), radio)

    def hear(message: msg.Shared) -> None:
        with suppress(InputError):  # What a malformed message speaks of goes stale.
            bridge.hear(_word(message))

    sources = {feature.name: feature.source for feature in task.features if feature.source}
    if any(not source.topic and source.robot != SELF for source in sources.values()):
        subscription(node, msg.Shared, topic, hear, _TEAM)
    for feature, source in sources.items():
        if source.topic:
            with at(robot, feature, 'from'):
                _listen(node, radio, feature, source)
    return bridge


def _listen(node: Node, radio: Radio, feature: str, source: Source) -> None:
    package, *_, name = source.message.split('/')
    try:
        kind = getattr(importlib.import_module(f'{package}.msg'), name)
    except (ModuleNotFoundError, AttributeError):
        raise InputError(f'the message type {source.message} is not installed') from None
    part, sample = attrgetter(source.field), None
    with suppress(AttributeError):
        sample = part(kind())
    if not isinstance(sample, int | float | str):
        raise InputError(f'{source.message} has no single value in a field {source.field!r}')
    subscription(node, kind, source.topic, lambda m: radio.read(feature, part(m)), _SENSOR)


def _message(word: Shared) -> msg.Shared:
    return msg.Shared(
        robot=word.robot,
        run=word.run,
        clock=word.clock,
        names=list(word.ages),
        ages=list(word.ages.values()),
        features=features_message(word.values),
    )


def _word(message: msg.Shared) -> Shared:
    if len(message.names) != len(message.ages) or not all(age >= 0 for age in message.ages):
        raise InputError('each name needs an age')
    given: dict[str, Any] = {n: v for n, v in features_from(message.features).items() if v == v}
    values = {name: given.get(name) for name in message.names}
    ages = dict(zip(message.names, message.ages, strict=True))
    return Shared(message.robot, message.run, message.clock, values, ages)
