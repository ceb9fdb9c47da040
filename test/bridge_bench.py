"""A configured bridge in this process, on real sockets and topics, commanded by the test."""

import json
import time
from functools import partial
from itertools import count

from cba_bringup.config import Config
from cba_lci.ros.bridge_node import BridgeNode
from cba_lci.wire import UNFINISHED, Command
from cba_learner.ros.runtime import Runtime
from rig import eventually, unique


def configure(folder, task, bridge, **robot):
    """Write a configuration of one robot, and return that robot."""
    robot = {'name': unique('robot'), 'bridge': bridge, **robot}
    path = folder / 'robot.yaml'
    path.write_text(json.dumps({'tasks': {'task': task}, 'robots': [robot]}))
    return Config.load(path).robot(robot['name'])


class Bench:
    """Repeats its last command as a control loop does, for as long as it is `commanding`."""

    def __init__(self, robot):
        self.name = robot.name
        self.reports = []
        self.commanding = True
        self._task, self._command, self._ids = robot.task, None, count(1)
        self._runtime = runtime = Runtime()
        driver = partial(robot.bridge_type.driver, robot.bridge)
        try:
            self._node = BridgeNode(
                runtime, robot.name, robot.task, driver, ros_args=robot.ros_args
            )
        except BaseException:
            runtime.close()
            raise
        self._node.on_report = self.reports.append
        runtime.add_tick(self._repeat)
        runtime.start()
        eventually(lambda: self.reports)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._runtime.call(self._node.close)
        self._runtime.close()

    @property
    def report(self):
        return self.reports[-1]

    def state(self, condition=lambda features: True):
        """Wait for a state."""
        return eventually(lambda: (f := self.report.features) and condition(f) and f)

    def trouble(self, words):
        """Wait for a problem with these words in it."""
        return eventually(lambda: words in (report := self.report).problem and report)

    def act(self, action):
        self.state()
        timeout, after = self._task.action(action).timeout, self.report.command
        self._issue(Command(next(self._ids), False, action, timeout, after, time.monotonic()))

    def stop(self):
        self._issue(Command(next(self._ids), stop=True))

    def outcome(self):
        """Wait for the last command's end, and return its result and message."""
        eventually(lambda: self.report.result not in UNFINISHED)
        return self.report.result, self.report.message

    def _issue(self, command):
        self._command = command
        self._runtime.call(lambda: self._node.bridge.receive(command))
        eventually(lambda: self.report.command == command.id)

    def _repeat(self):
        if self._command and self.commanding:
            self._node.bridge.receive(self._command)
