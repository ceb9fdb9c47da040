"""The node between one robot's driver and its control loop."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

from cba_lci.bridge import Bridge, Driver
from cba_lci.bridge_type import Host
from cba_lci.radio import Team
from cba_lci.ros import conversions
from cba_lci.ros.radio import team_bridge
from cba_lci.wire import Report
from cba_learner.ros.endpoints import NEWEST, publisher, subscription
from cba_learner.ros.runtime import Runtime
from cba_learner.task import Task
from cba_msgs import msg

_PICTURE_INTERVAL = 0.04


class BridgeNode:
    """Subscribes: command. Publishes: state, and picture if the driver draws one.

    With a `team` it also communicates, and its driver knows only the robot's own part of the task.
    """

    def __init__(
        self,
        runtime: Runtime,
        robot: str,
        task: Task,
        make_driver: Callable[[Host], Driver],
        folder: Path = Path(),
        ros_args: Sequence[str] = (),
        team: Team | None = None,
    ) -> None:
        self.node = node = runtime.node('bridge', robot, ros_args)
        self.on_report: Callable[[Report], None] = lambda report: None
        self._runtime = runtime
        self._states = publisher(node, msg.State, 'state', NEWEST)
        self._pictures: Any = publisher(node, msg.Picture, 'picture', NEWEST)
        self._drawn = 0.0
        own = task.own if team else task
        driver = make_driver(Host(robot, own, folder, node, runtime.later, runtime.post))
        self.bridge = bridge = (
            team_bridge(node, robot, task, team, driver, self._publish)
            if team
            else Bridge(task, driver, self._publish, time.monotonic, Random())
        )
        subscription(
            node,
            msg.Command,
            'command',
            lambda m: bridge.receive(conversions.command_from(m)),
            NEWEST,
        )
        runtime.add_tick(self._tick)
        driver.start()

    def close(self) -> None:
        """Stop the robot, and release it."""
        self._runtime.remove_tick(self._tick)
        self.bridge.close()

    def _publish(self, report: Report) -> None:
        self._states.publish(
            conversions.report_message(report, self.node.get_clock().now().to_msg())
        )
        self.on_report(report)
        self._draw()

    def _tick(self) -> None:
        self.bridge.tick()
        self._draw()

    def _draw(self) -> None:
        now = time.monotonic()
        if now - self._drawn >= _PICTURE_INTERVAL and self._pictures.get_subscription_count():
            self._drawn = now
            if picture := self.bridge.driver.picture():
                self._pictures.publish(conversions.picture_message(picture))
