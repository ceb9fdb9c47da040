"""Running a configuration's nodes in this process."""

from __future__ import annotations

import gc
import sys
import time
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from cba_bringup.config import Config
from cba_lci.ros.bridge_node import BridgeNode
from cba_lci.ros.lci_node import LciNode
from cba_learner import process
from cba_learner.errors import InputError, unknown
from cba_learner.ros.runtime import Runtime

if TYPE_CHECKING:
    from cba_learner.ros.policy_node import PolicyNode

# Seconds for a control loop to have its stop confirmed and its events written, at the end.
_WIND_DOWN = 1.0
# Seconds for which a policy or a bridge stays to answer those last calls.
_LINGER = 0.3


def host(path: str, wanted: list[str], ros_args: list[str]) -> None:
    """Run nodes, each given as kind:name, until a signal. Robots are stopped before the end."""
    config = Config.load(path)
    endings: list[int] = []
    loops: list[LciNode] = []
    bridges: list[BridgeNode] = []
    with ExitStack() as stack:
        runtime = Runtime(ros_args)
        stack.callback(runtime.close)
        for kind, _, name in (node.partition(':') for node in wanted):
            if kind == 'policy':
                stack.callback(_policy(runtime, config, name).close)
            elif kind == 'lci':
                loops.append(_lci(runtime, config, name))
            elif kind == 'bridge':
                bridges.append(_bridge(runtime, config, name))
                stack.callback(bridges[-1].close)
                if config.robot(name).direct:
                    loops.append(_lci(runtime, config, name, bridges[-1]))
            else:
                raise InputError(unknown('kind of node', kind, ('policy', 'lci', 'bridge')))
        # Training shares the interpreter with decisions, which must not wait long for their turn.
        sys.setswitchinterval(0.001)
        gc.freeze()
        process.on_ending(endings.append)
        runtime.spin(until=lambda: bool(endings))

        ending = time.monotonic()
        for loop in loops:
            loop.wind_down()
        for bridge in bridges:
            bridge.bridge.retire()
        runtime.spin(until=lambda: time.monotonic() > ending + _LINGER)
        runtime.spin(
            until=lambda: time.monotonic() > ending + _WIND_DOWN or all(n.wound_down for n in loops)
        )


def _policy(runtime: Runtime, config: Config, name: str) -> PolicyNode:
    from cba_learner.ros.policy_node import PolicyNode  # Only a policy needs SciPy.

    if name not in config.policies:
        raise InputError(unknown('policy', name, config.policies))
    robots = [robot for robot in config.robots.values() if robot.policy.name == name]
    # A bridge's other settings stay out of the store, as they may hold a token.
    notes = {r.name: {'bridge': r.bridge['type'], **vars(r.settings)} for r in robots}
    return PolicyNode(runtime, name, config.policies[name].open(notes={'robots': notes}))


def _lci(runtime: Runtime, config: Config, name: str, inside: BridgeNode | None = None) -> LciNode:
    robot = config.robot(name)
    shared = robot.policy.name if robot.policy.name != robot.name else ''
    return LciNode(runtime, robot.name, robot.task, robot.settings, shared, robot.resume, inside)


def _bridge(runtime: Runtime, config: Config, name: str) -> BridgeNode:
    robot = config.robot(name)
    if robot.bridge_type is None:
        raise InputError(f'the bridge of {name!r} is external')
    driver = partial(robot.bridge_type.driver, robot.bridge)
    folder = config.path.parent
    return BridgeNode(runtime, robot.name, robot.task, driver, folder, robot.ros_args, robot.team)
