"""The kinds of robot that are reached over TCP."""

from __future__ import annotations

import ipaddress
import time
from abc import abstractmethod
from functools import partial
from random import Random
from typing import Any, ClassVar

from cba_lci.bridge import Driver
from cba_lci.bridge_type import BridgeType, Host
from cba_learner.errors import InputError
from cba_learner.schema import Schema, record, seconds, value
from cba_learner.task import Task
from cba_robot_bridges.sensing import action_entries, feature_entries
from cba_robot_bridges.tcp.dialect import Dialect, Send
from cba_robot_bridges.tcp.driver import TcpDriver
from cba_robot_bridges.tcp.json_lines import JsonLines
from cba_robot_bridges.tcp.transport import Address, Transport
from cba_robot_bridges.tcp.urbi import Question, Script, Urbi

_CONNECTION = {
    'host': value('string', 'A name or an IP address.', minLength=1, default='127.0.0.1'),
    'port': value('integer', 'A TCP port.', minimum=1, maximum=65535),
    'silence': seconds('The silence after which the robot counts as gone', default=2.0),
}
_URBI = value('string', 'URBI code.', minLength=1)
_QUESTION = record(
    'An expression, alone or with one that is zero while the feature is absent.',
    ['expression'],
    expression=_URBI,
    when=_URBI,
) | {'type': ['object', 'string']}


class OverTcp(BridgeType):
    """A kind of robot that differs from the others here in its dialect alone."""

    @abstractmethod
    def dialect(self, settings: dict[str, Any], task: Task, robot: str, send: Send) -> Dialect:
        """Make the protocol of one connection."""

    def address(self, settings: dict[str, Any]) -> Address:
        """Return where to connect or listen."""
        return Address(settings['host'], settings['port'], settings.get('listen', False))

    def driver(self, settings: dict[str, Any], host: Host) -> Driver:
        return TcpDriver(
            host.task,
            Transport(self.address(settings), host.post),
            partial(self.dialect, settings, host.task, host.robot),
            settings['silence'],
            time.monotonic,
            Random(),
            host.node.get_logger().warning,
        )


class TcpBridge(OverTcp):
    """A controller that speaks JSON lines."""

    properties: ClassVar[dict[str, Schema]] = {
        **_CONNECTION,
        'listen': value('boolean', 'Whether the robot connects to the bridge.', default=False),
        'token': value('string', 'A secret that the connecting side presents.', minLength=1),
    }
    required: ClassVar[list[str]] = ['port']

    def check(self, settings: dict[str, Any], task: Task) -> None:
        if settings['listen'] and 'token' not in settings and not _loopback(settings['host']):
            cause = f"listening on {settings['host']} needs a 'token', as others can connect there"
            raise InputError(cause, ('host',))

    def dialect(self, settings: dict[str, Any], task: Task, robot: str, send: Send) -> Dialect:
        return JsonLines(send, robot, settings.get('token', ''), settings['listen'])


class UrbiBridge(OverTcp):
    """An AIBO that runs an URBI 1.x server."""

    properties: ClassVar[dict[str, Schema]] = {
        **_CONNECTION,
        'port': _CONNECTION['port'] | {'default': 54000},
        'features': value(
            'object', "Each feature's expression.", additionalProperties=_QUESTION, minProperties=1
        ),
        'actions': value('object', "Each action's command.", additionalProperties=_URBI),
        'setup': value('array', 'Sent on connecting.', items=_URBI, default=['motors on']),
        'stop': value(
            'array',
            'Sent to stop the robot.',
            items=_URBI,
            minItems=1,
            default=['robot.stopwalk()', 'robot.stopturn()'],
        ),
    }
    required: ClassVar[list[str]] = ['features', 'actions']

    def check(self, settings: dict[str, Any], task: Task) -> None:
        _script(settings, task)

    def dialect(self, settings: dict[str, Any], task: Task, robot: str, send: Send) -> Dialect:
        return Urbi(send, _script(settings, task))


def _script(settings: dict[str, Any], task: Task) -> Script:
    questions = {
        name: Question(entry) if isinstance(entry, str) else Question(**entry)
        for name, entry in feature_entries(settings, task).items()
    }
    for name, question in questions.items():
        if question.when and not task.feature(name).optional:
            raise InputError("'when' needs a feature that is optional", ('features', name))
    return Script(questions, action_entries(settings, task), settings['setup'], settings['stop'])


def _loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == 'localhost'
