"""The driver of a robot that already has a ROS stack."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import QoSProfile

from cba_lci.bridge import SHORTEST_INTERVAL, Driver
from cba_lci.bridge_type import Host
from cba_learner.errors import InputError
from cba_learner.ros.endpoints import publisher
from cba_robot_bridges.ros import graph
from cba_robot_bridges.ros.outlets import OUTLETS
from cba_robot_bridges.ros.sensors import Sensors
from cba_robot_bridges.ros.wheels import Wheels
from cba_robot_bridges.stack import interfaces
from cba_robot_bridges.stack.deeds import Deed, deeds
from cba_robot_bridges.stack.senses import Silent
from cba_robot_bridges.stack.sources import sources

# Seconds: for which an action waits for whoever it sends to, between reports of health, and after
# which a state is passed on although some topic has nothing new.
_DISCOVERY = 1.0
_HEALTH_INTERVAL = 1.0
_REPEAT_INTERVAL = 0.5


@dataclass(eq=False)
class _Run:
    deed: Deed
    timeout: float
    began: float


class StackDriver(Driver):
    """Subscribes: each feature's topic. Publishes: cmd_vel, /diagnostics, each action's topic.

    Durations are on the node's clock, so they follow `use_sim_time`. Ages are on the steady clock.
    """

    def __init__(self, settings: Mapping[str, Any], host: Host) -> None:
        self._host = host
        self._node = node = host.node
        self._wheels = Wheels(node, settings['cmd_vel'])
        self._deeds, found = deeds(settings, host.task), sources(settings, host.task)
        uses = [(one.topic, one.kind) for source in found for one in source.inputs]
        uses += [(d.name, d.interface) for d in self._deeds.values() if d.kind == 'publish']
        graph.check_types(node, [*uses, (settings['cmd_vel']['topic'], self._wheels.kind)])
        self._sensors = Sensors(node, found, self._on_message)
        targets = {(d.kind, d.name): d for d in self._deeds.values() if d.kind in OUTLETS}
        self._outlets = {key: OUTLETS[deed.kind](node, deed) for key, deed in targets.items()}
        self._drives = any(deed.kind == 'velocity' for deed in self._deeds.values())
        self._health = publisher(node, DiagnosticArray, '/diagnostics', QoSProfile(depth=10))
        self._timer = node.create_timer(1.0, self._time_is_up)
        self._timer.cancel()
        self._simulated = node.get_parameter('use_sim_time').value
        self._run: _Run | None = None
        self._stopping = False
        self._ended = self._looked = self._sensed = self._checked = -math.inf
        self._explanations: dict[str, str] = {}

    def act(self, action: str, timeout: float) -> None:
        if not self._look():
            return
        run = self._run = _Run(self._deeds[action], timeout, time.monotonic())
        if run.deed.kind in OUTLETS:
            self._send(run)
            return
        self._hold(run.deed.duration)
        if run.deed.kind == 'velocity':
            self._drive(run)

    def halt(self) -> None:
        self._run, self._stopping = None, True
        self._timer.cancel()
        self._wheels.zero()
        for outlet in self._outlets.values():
            outlet.cancel()
        self._confirm_stop()

    def tick(self) -> None:
        now = time.monotonic()
        self._wheels.tick()
        for outlet in self._outlets.values():
            outlet.tick()
        self._confirm_stop()
        self._look()
        if now - self._checked >= _HEALTH_INTERVAL:
            self._checked = now
            self._explanations.clear()
            self._sensors.fetch_latched()
            self._report_health()

    def _on_message(self) -> None:
        now = time.monotonic()
        rested = self._looked <= self._ended or now - self._looked >= SHORTEST_INTERVAL
        if rested and self._has_news(now):
            self._look()

    def _has_news(self, now: float) -> bool:
        """Whether a state is due. It waits for all topics, as repeats would hide their noise."""
        repeat = now - self._sensed >= _REPEAT_INTERVAL or self.bridge.problem
        since = self._ended if repeat else max(self._ended, self._sensed)
        return not self.bridge.busy and self._sensors.senses.renewed(since, now)

    def _look(self) -> bool:
        """Pass on the state, or else say what is wrong and stop. Return whether all is well."""
        now = self._looked = time.monotonic()
        try:
            state, problem = self._sensors.senses.state(now), self._obstacle()
        except Silent as silent:
            why = self._explain(silent.topic, partial(self._sensors.why_silent, silent.topic))
            problem = f'{silent}: {why}'
        except InputError as error:
            problem = str(error)
        if problem:
            self.bridge.trouble(problem)
            self.bridge.abort(problem)
        elif self._has_news(now):
            self._sensed = now
            self.bridge.sense(state)
        return not problem

    def _obstacle(self) -> str:
        """Say what, beside its senses, keeps the robot from acting."""
        if self._simulated and not self._node.get_clock().now().nanoseconds:
            return 'use_sim_time is on, but no time has come on /clock'
        if self._drives and not self._wheels.heard:
            return self._explain('', self._wheels.why_unheard)
        if not self.bridge.busy and self._outlets_busy():
            return 'a goal from before a restart is still being cancelled'
        return ''

    def _explain(self, key: str, explain: Callable[[], str]) -> str:
        """Look at the ROS graph, which is slow, no more than once between reports of health."""
        if key not in self._explanations:
            self._explanations[key] = explain()
        return self._explanations[key]

    def _drive(self, run: _Run) -> None:
        if run is self._run:
            self._wheels.drive(run.deed.velocity)
            self._host.later(self._wheels.interval, partial(self._drive, run))

    def _send(self, run: _Run) -> None:
        if run is not self._run:
            return
        deed = run.deed
        outlet = self._outlets[deed.kind, deed.name]
        if not (absence := outlet.absence()):
            stamp = self._node.get_clock().now().to_msg
            message = interfaces.build(deed.message, deed.values, stamp)
            outlet.send(message, run.timeout, partial(self._sent, run))
        elif time.monotonic() - run.began < min(_DISCOVERY, run.timeout / 2):
            self._host.later(0.05, partial(self._send, run))
        else:
            self._finish(False, absence)

    def _sent(self, run: _Run, ok: bool, message: str) -> None:
        if run is not self._run:
            self._confirm_stop()
        elif ok and run.deed.duration:
            self._hold(run.deed.duration)
        else:
            self._finish(ok, message)

    def _hold(self, seconds: float) -> None:
        self._timer.timer_period_ns = int(seconds * 1e9)
        self._timer.reset()

    def _time_is_up(self) -> None:
        self._timer.cancel()
        if self._run:
            self._finish(True, '')

    def _finish(self, ok: bool, message: str) -> None:
        run, self._run = self._run, None
        if run and (run.deed.kind == 'velocity' or (run.deed.kind == 'goal' and not ok)):
            self._wheels.zero()
        self._ended = time.monotonic()
        self.bridge.finish(ok, message)

    def _outlets_busy(self) -> bool:
        return any(outlet.busy for outlet in self._outlets.values())

    def _confirm_stop(self) -> None:
        if self._stopping and not self._outlets_busy():
            # A server may have driven on until its goal ended.
            self._wheels.zero()
            self._stopping, self._ended = False, time.monotonic()
            self.bridge.halted()

    def _report_health(self) -> None:
        problem, senses, now = self.bridge.problem, self._sensors.senses, time.monotonic()
        ages = {name: senses.age(topic, now) for topic, name in self._sensors.names.items()}
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if problem else DiagnosticStatus.OK,
            name=f'{self._host.robot}: bridge',
            hardware_id=self._host.robot,
            message=problem or 'ok',
            values=[KeyValue(key=f'age of {n}', value=f'{age:.3f} s') for n, age in ages.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._health.publish(report)
