"""What the scripted teachers of these examples share."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_directory
from rclpy.qos import QoSProfile

from cba_bringup.config import Config
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci import Refused, Teacher
from cba_lci.records import Step
from cba_lci.ros.conversions import step_from
from cba_learner.errors import NoReply
from cba_learner.ros.network import confine
from cba_learner.ros.runtime import client_runtime
from cba_msgs import msg

Rule = Callable[[Mapping[str, Any]], str]


def example(name: str) -> dict[str, Any]:
    """Return the content of an example configuration."""
    folder = Path(get_package_share_directory('cba_bringup'), 'config')
    return yaml.safe_load((folder / name).read_text())


@contextmanager
def running(content: dict[str, Any]) -> Iterator[Teacher]:
    """Run a configuration's nodes, on loopback and on an empty store, with its robot's teacher."""
    confine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, 'robot.yaml')
        path.write_text(json.dumps(content))
        with (
            Supervisor(plan(Config.load(path)), restart=False),
            Teacher(content['robots'][0]['name'], 'script', timeout=60) as teacher,
        ):
            yield teacher


def watch(kind: type, topic: str, callback: Callable[[Any], object]) -> None:
    """Subscribe to a topic, in the background."""
    runtime, node = client_runtime()
    runtime.call(lambda: node.create_subscription(kind, topic, callback, QoSProfile(depth=100)))


def steps_of(teacher: Teacher) -> list[Step]:
    """Return a list to which each step of the robot is added from now on."""
    steps, task = list[Step](), teacher.task
    watch(msg.Step, f'/{teacher.robot}/steps', lambda m: steps.append(step_from(m, task)))
    return steps


def teach(teacher: Teacher, rule: Rule, budget: int, steps: int, corrects: bool) -> None:
    """Answer requests, and perhaps correct mistakes, up to a number of demonstrations or steps."""
    unseen = steps_of(teacher) if corrects else []
    teacher.set_mode('cba')
    while teacher.status.policy.demonstrations < budget and teacher.status.steps < steps:
        wait(teacher, lambda: teacher.status.request or unseen or teacher.status.steps >= steps)
        with suppress(Refused):  # A request may have been withdrawn meanwhile.
            if request := teacher.status.request:
                teacher.demonstrate(rule(request.state), request)
            elif unseen and (step := unseen.pop(0)).autonomous and step.action != rule(step.state):
                teacher.correct(rule(step.state), step.id)
    teacher.stop()
    taught = teacher.status
    print(f'{taught.policy.demonstrations} demonstrations in {taught.steps} steps', file=sys.stderr)


def wait(teacher: Teacher, condition: Callable[[], object]) -> None:
    """Wait for a condition, for as long as the robot keeps taking steps."""
    steps = teacher.status.steps
    while not teacher.wait_until(lambda _: condition(), 30):
        if teacher.status.steps == steps:
            raise NoReply(f'the robot makes no progress. {teacher.status.describe()}')
        steps = teacher.status.steps
