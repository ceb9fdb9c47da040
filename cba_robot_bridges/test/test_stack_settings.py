"""Checking a ROS stack's settings against its message types, and measuring features."""

import math

import pytest
from sensor_msgs.msg import Imu, JointState, LaserScan, Range

from cba_learner import Task
from cba_learner.errors import InputError
from cba_learner.schema import conform, record
from cba_robot_bridges.stack.bridge_type import StackBridge
from cba_robot_bridges.stack.senses import Senses
from cba_robot_bridges.stack.sources import sources

ODOM = {'topic': 'odom', 'type': 'nav_msgs/msg/Odometry'}
SCAN = {'topic': 'scan', 'sector': [0, 1]}
BEEP = {'publish': 'beep', 'type': 'std_msgs/msg/UInt8'}


def checked(source=SCAN, deed=BEEP, **feature):
    task = Task.from_dict({'features': [{'name': 'f', **feature}], 'actions': ['a']})
    given = {'features': {'f': source}, 'actions': {'a': deed}}
    settings = conform(given, record('', [], **StackBridge.properties))
    StackBridge().check(settings, task)
    return settings, task


def measured(source, message, age=0.0, **feature):
    senses = Senses(sources(*checked(source, **feature)), lambda topic, data: message)
    senses.hear(source['topic'], b'', 0.0)
    return senses.state(age)['f']


@pytest.mark.parametrize(
    ('source', 'complaint'),
    [
        (ODOM | {'type': 'nav_msgs/msg/Odometrie', 'field': 'x'}, "f.type: .*mean 'Odometry'"),
        (ODOM | {'type': 'nav_msg/msg/Odometry', 'field': 'x'}, "did you mean 'nav_msgs'"),
        (ODOM | {'type': 'os.system', 'field': 'x'}, 'not of the form'),
        (ODOM | {'field': 'twist.twist.liner.x'}, "f.field: .*did you mean 'linear'"),
        (ODOM | {'field': 'twist.twist.linear'}, 'no single value: it has x, y, z'),
        (ODOM | {'field': 'pose.covariance'}, r'as in covariance\[0\]'),
        (ODOM | {'yaw': 'pose.pose'}, 'is no quaternion'),
        (ODOM | {'distance': 'pose.pose'}, "say where 'to'"),
        (ODOM, 'exactly one of'),
        (ODOM | {'field': 'child_frame_id', 'cap': 1}, "does not go with 'field'"),
        (SCAN | {'sector': [-30, 30]}, 'radians'),
        ({'topic': 'odom', 'field': 'x'}, "give the topic's 'type'"),
    ],
)
def test_a_wrong_feature_is_refused_with_its_cause(source, complaint):
    with pytest.raises(InputError, match=complaint):
        checked(source)


@pytest.mark.parametrize(
    ('deed', 'complaint'),
    [
        (BEEP | {'values': {'date': 1}}, "did you mean 'data'"),
        (BEEP | {'values': {'data': 256}}, 'maximum of 255'),
        (BEEP | {'values': {'data': 'loud'}}, 'expected a whole number'),
        ({'call': 'dock', 'type': 'std_srvs/msg/Trigger'}, 'package/srv/Name'),
        ({'velocity': {'x': 1}}, "needs a 'duration'"),
        ({'velocity': {'x': 1}, 'duration': 9}, "longer 'timeout'"),
    ],
)
def test_a_wrong_action_is_refused_with_its_cause(deed, complaint):
    with pytest.raises(InputError, match=complaint):
        checked(deed=deed)


@pytest.mark.parametrize(('first', 'step'), [(-math.pi, 1), (0.0, 1), (math.pi, -1)])
def test_a_sector_behind_the_robot_is_the_same_for_every_laser(first, step):
    angles = [first + step * math.radians(degree) for degree in range(360)]
    ranges = [2 + math.cos(angle) for angle in angles]
    scan = LaserScan(
        angle_min=first, angle_increment=math.radians(step), range_max=9.0, ranges=ranges
    )
    for sector in ([2.7, -2.7], [2.7, math.tau - 2.7]):
        mean = measured(SCAN | {'sector': sector, 'reduce': 'mean'}, scan)
        assert mean == pytest.approx(2 - math.sin(0.445) / 0.445, abs=0.001)


def test_invalid_beams_count_as_they_are_told_to():
    scan = LaserScan(angle_increment=0.5, range_min=0.25, range_max=4.0, ranges=[0.0, math.nan])
    assert measured(SCAN | {'invalid': 'far', 'cap': 3}, scan) == 3.0
    assert measured(SCAN | {'invalid': 'near'}, scan) == 0.25
    assert measured(SCAN, scan, optional=True) is None


def test_fields_are_found_by_position_and_by_name():
    joints = JointState(name=['wrist', 'elbow'], position=[0.5, 1.5])
    source = {'topic': 'joints', 'type': 'sensor_msgs/JointState'}
    assert measured(source | {'field': 'position[elbow]'}, joints) == 1.5
    assert measured(source | {'field': 'position[-2]'}, joints) == 0.5
    with pytest.raises(InputError, match=r'has no effort\[0\]'):
        measured(source | {'field': 'effort[0]'}, joints)


def test_each_feature_has_its_own_age_and_unit():
    sonar = {'topic': 'sonar', 'type': 'sensor_msgs/Range', 'field': 'range', 'max_age': 3}
    nothing_there = Range(max_range=2.0, range=math.inf)
    assert measured(sonar, nothing_there, age=2.9) == 2.0
    assert measured(sonar, nothing_there, age=3.1, optional=True) is None
    imu = Imu()
    imu.orientation.z = imu.orientation.w = 3.0
    heading = {'topic': 'imu', 'type': 'sensor_msgs/Imu', 'yaw': 'orientation'}
    assert measured(heading, imu, type='angle', unit='deg') == pytest.approx(90)
