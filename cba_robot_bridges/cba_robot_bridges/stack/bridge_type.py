"""An existing ROS stack as a kind of robot. docs/robots/ros-stack.md describes the settings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from cba_lci.bridge import Driver
from cba_lci.bridge_type import BridgeType, Host
from cba_lci.settings import TOPIC
from cba_learner.records import Demonstration
from cba_learner.schema import Schema, record, seconds, value
from cba_learner.task import Task
from cba_robot_bridges.extras import need
from cba_robot_bridges.stack.deeds import AXES, deeds
from cba_robot_bridges.stack.sources import sources


def _name(description: str, **keywords: Any) -> Schema:
    return value('string', description, pattern=TOPIC, **keywords)


_TYPE = value('string', 'An interface type, such as nav_msgs/msg/Odometry.')
_INPUT = {
    'topic': _name("A topic. A relative one is in the robot's namespace."),
    'type': _TYPE,
    'field': value('string', 'A path into the message, such as twist.twist.linear.x.'),
    'max_age': seconds('The age at which its message no longer counts'),
    'slow': value('boolean', 'Whether a message from before the last action will do.'),
    'keep': value('boolean', 'Whether the last message counts for ever, as a latched one does.'),
}
_FEATURE = record(
    'Where a feature comes from: one of field, sector, yaw, distance and bearing.',
    ['topic'],
    **_INPUT,
    sector=value(
        'array',
        'Of a LaserScan: from one angle counterclockwise to another, in radians.',
        items={'type': 'number'},
        minItems=2,
        maxItems=2,
    ),
    reduce=value(
        'string', "How a sector's beams become one. By default min.", enum=['min', 'mean']
    ),
    invalid=value('string', 'What an invalid beam counts as.', enum=['ignore', 'near', 'far']),
    cap=value('number', 'A longer range counts as this, in m.', exclusiveMinimum=0),
    yaw=value('string', 'The path to a quaternion.'),
    distance=value('string', "The path to the robot's pose."),
    bearing=value('string', "The path to the robot's pose."),
    to=record(
        'The target of a distance or a bearing: x and y, or a topic.',
        [],
        x=value('number', 'In m.'),
        y=value('number', 'In m.'),
        **_INPUT,
    ),
)
_ACTION = record(
    'What an action does: one of velocity, publish, call, goal and wait.',
    [],
    velocity=record(
        'To hold for the duration.',
        [],
        **{axis: value('number', 'In m/s or rad/s.') for axis in AXES},
    ),
    duration=seconds('How long a velocity is held, or the wait after publishing'),
    publish=_name('A topic to publish on once.'),
    call=_name('A service to call once.'),
    goal=_name('An action server to send a goal to.'),
    wait=seconds('How long to do nothing'),
    type=_TYPE,
    values=value('object', 'The fields of what is sent.', additionalProperties=True),
)
_CMD_VEL = record(
    'Where velocities go.',
    [],
    topic=_name('The topic.', default='cmd_vel'),
    type=value('string', 'Its type.', enum=['Twist', 'TwistStamped'], default='Twist'),
    frame=value('string', 'The frame of a TwistStamped.', default='base_link'),
    rate=value('number', 'Messages a second.', minimum=1, maximum=200, default=20),
)
_CMD_VEL['default'] = {key: one['default'] for key, one in _CMD_VEL['properties'].items()}


class StackBridge(BridgeType):
    """A robot that already has topics, services and action servers."""

    properties: ClassVar[dict[str, Schema]] = {
        'features': value('object', "Each feature's source.", additionalProperties=_FEATURE),
        'actions': value('object', 'What each action does.', additionalProperties=_ACTION),
        'max_age': seconds('The max_age of each feature that gives none', default=1.0),
        'cmd_vel': _CMD_VEL,
    }
    required: ClassVar[list[str]] = ['features', 'actions']

    def check(self, settings: dict[str, Any], task: Task) -> None:
        sources(settings, task)
        deeds(settings, task)

    def recorded(
        self,
        settings: dict[str, Any],
        task: Task,
        robot: str,
        source: Path,
        ros_args: Sequence[str] = (),
    ) -> list[Demonstration]:
        need('rosbags', 'reading a bag')
        from cba_robot_bridges.stack import bags

        return bags.demonstrations(settings, task, bags.Topics(robot, ros_args), source)

    def driver(self, settings: dict[str, Any], host: Host) -> Driver:
        from cba_robot_bridges.ros.stack_driver import StackDriver

        return StackDriver(settings, host)
