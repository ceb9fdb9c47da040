"""Real node processes for tests, and a robot that the test itself plays."""

import itertools
import os
import subprocess
import time
from contextlib import ExitStack

import yaml

from cba_bringup.config import Config
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci import Teacher
from cba_lci.bridge import Driver
from cba_lci.ros.bridge_node import BridgeNode
from cba_learner.ros.runtime import client_runtime
from cba_learner.store import Store

PATIENCE = 30.0
TASK = {'features': [{'name': 'front', 'unit': 'm'}], 'actions': ['go', 'turn']}
# A learner whose every decision a test can foresee: sure near what was taught, else unfamiliar.
PLAIN = {'classifier': {'type': 'knn', 'k': 1}, 'ask': {'type': 'fixed', 'threshold': 0.5}}

_numbers = itertools.count()


def unique(name):
    """Return a robot's name that no earlier test's nodes can still be using."""
    return f'{name}_{os.getpid()}_{next(_numbers)}'


def eventually(condition, timeout=PATIENCE):
    """Wait until a condition gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, 'the condition never held'
        time.sleep(0.01)
    return result


def cba(*arguments, timeout=200):
    """Run the cba command."""
    command = ['cba', *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=False)


class Robot(Driver):
    """Senses `state` ten times a second. An action ends in the next of `script`'s states; with
    none left it runs until `finish`."""

    def __init__(self, **state):
        self.state = state
        self.script = []
        self.actions = []
        self.halts = 0
        self.fails = False
        self._runtime, _ = client_runtime()

    def tick(self):
        self.bridge.sense(dict(self.state))

    def act(self, action, timeout):
        self.actions.append(action)
        if self.fails:
            self.bridge.finish(False, 'the wheel is stuck')
        elif self.script:
            self.state = self.script.pop(0)
            self.bridge.finish(True, then=dict(self.state))

    def halt(self):
        self.halts += 1
        self.bridge.halted()

    def finish(self, **state):
        eventually(lambda: self.bridge.busy)
        self.state = state
        self._runtime.call(lambda: self.bridge.finish(True, then=dict(state)))


class Rig(ExitStack):
    """A configuration's nodes, as `cba up` runs them. Robots are by default external."""

    def __init__(self, folder):
        super().__init__()
        self.path = folder / 'robots.yaml'
        self.supervisor = None

    def write(self, *robots, task=TASK):
        entries = [{'bridge': {'type': 'external'}, **PLAIN, **robot} for robot in robots]
        self.path.write_text(yaml.safe_dump({'tasks': {'task': task}, 'robots': entries}))
        self.config = Config.load(self.path)

    def up(self, mode='off'):
        self.down()
        self.config = Config.load(self.path)
        self.supervisor = Supervisor(plan(self.config, mode)).__enter__()
        self.callback(self.down)

    def down(self):
        if self.supervisor:
            self.supervisor.__exit__()
            self.supervisor = None

    def process(self, node):
        """Return the process that hosts a node, given as kind:name."""
        [found] = [p for spec, p in self.supervisor.running.items() if node in spec.arguments]
        return found

    def robot(self, name, **state):
        runtime, robot = client_runtime()[0], Robot(**state)
        task = self.config.robot(name).task
        node = runtime.call(lambda: BridgeNode(runtime, name, task, lambda _: robot))
        plugged = self.enter_context(ExitStack())
        plugged.callback(runtime.call, lambda: (node.close(), runtime.destroy(node.node)))
        robot.unplug = plugged.close
        return robot

    def teacher(self, robot, name='first'):
        teacher = self.enter_context(Teacher(robot, name, timeout=PATIENCE))
        eventually(lambda: teacher.status.policy_alive and teacher.status.phase != 'disconnected')
        return teacher

    def stored(self, robot):
        with Store(self.config.robot(robot).policy.log) as store:
            return list(store.demonstrations())

    def events(self, robot):
        with Store(self.config.robot(robot).policy.log) as store:
            return list(store.events())
