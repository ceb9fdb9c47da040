"""States from the topics of an existing ROS stack."""

import math
import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Float64

from cba_learner.ros.endpoints import LATCHED
from rig import eventually
from ros_stack import FRONT, WAIT, scan


@pytest.mark.parametrize('qos', [qos_profile_sensor_data, QoSProfile(depth=5)], ids=['best', 'all'])
def test_best_effort_and_reliable_sensors_are_heard_and_a_silent_one_is_named(stack, bridged, qos):
    health = stack.record('/diagnostics', DiagnosticArray)

    def level():
        own = [s for m in list(health) for s in m.status if s.hardware_id == stack.name]
        return own and (own[-1].level, own[-1].message)

    stack.stream('scan', scan(2.0), qos=qos)
    bridge = bridged(FRONT, WAIT, max_age=0.5)
    assert bridge.state() == {'front': 2.0}
    eventually(lambda: level() == (DiagnosticStatus.OK, 'ok'))
    del stack.messages['scan']
    report = bridge.trouble(f'in the last 0.5 s: /{stack.name}/scan is silent')
    assert report.features == {}
    eventually(lambda: level() == (DiagnosticStatus.ERROR, report.problem))


def test_a_misspelt_topic_gets_a_suggestion(stack, bridged):
    stack.stream('scan_raw', scan(2.0))
    bridged(FRONT, WAIT).trouble(
        f'publishes /{stack.name}/scan; did you mean /{stack.name}/scan_raw'
    )


def test_odd_beams_and_beam_counts_give_finite_sectors(stack, bridged):
    def beams(*ranges):
        step = math.tau / len(ranges)
        return LaserScan(angle_increment=step, range_min=0.125, range_max=4.0, ranges=ranges)

    sector = {'topic': 'scan', 'sector': [-0.8, 0.8]}
    stack.stream('scan', scan(1.0))
    bridge = bridged({'least': sector, 'mean': sector | {'reduce': 'mean'}}, WAIT)
    inf, nan, behind = math.inf, math.nan, 0.25
    for message, least, mean in [
        (beams(0.0, 2.0, *[behind] * 5, 3.0), 2.0, 2.5),
        (beams(nan, inf, *[behind] * 5, 0.05), 4.0, 4.0),
        (beams(-inf, 0.875, *[behind] * 5, 9.0), 0.125, 0.5),
        (beams(3.0, 3.0, 3.0, *[behind] * 11, 0.5, 3.0), 0.5, 2.5),
    ]:
        stack.messages['scan'] = message
        assert bridge.state(lambda state: state['least'] == least)['mean'] == mean  # noqa: B023
    stack.messages['scan'] = beams(*[0.0] * 8)
    bridge.trouble('no beam in its sector is valid')


def test_odometry_and_a_latched_target_give_speed_heading_distance_and_bearing(stack, bridged):
    odometry, target = Odometry(), PoseStamped()
    odometry.header.frame_id = target.header.frame_id = 'odom'
    odometry.twist.twist.linear.x = 0.25
    odometry.pose.pose.orientation.z = odometry.pose.pose.orientation.w = math.sqrt(0.5)
    target.pose.position.x, target.pose.position.y = -3.0, 3.0
    goals = stack.node.create_publisher(PoseStamped, 'goal', LATCHED)
    goals.publish(target)
    stack.stream('odom', odometry)
    odom = {'topic': 'odom', 'type': 'nav_msgs/Odometry'}
    goal = {'topic': 'goal', 'type': 'geometry_msgs/PoseStamped', 'field': 'pose', 'keep': True}
    features = {
        'speed': odom | {'field': 'twist.twist.linear.x'},
        'heading': odom | {'yaw': 'pose.pose.orientation'},
        'away': odom | {'distance': 'pose.pose', 'to': {'x': 3, 'y': 4}},
        'turn': odom | {'bearing': 'pose.pose', 'to': goal},
    }
    bridge = bridged(features, WAIT)
    expected = {'speed': 0.25, 'heading': math.pi / 2, 'away': 5.0, 'turn': math.pi / 4}
    assert bridge.state() == pytest.approx(expected)
    target.header.frame_id = 'map'
    goals.publish(target)
    bridge.trouble("in frame 'odom', but its target in 'map'")


def test_the_next_state_is_from_after_the_action(stack, bridged):
    stack.stream('scan', scan(2.0))
    stack.base()
    bridge = bridged()
    bridge.state()
    del stack.messages['scan']
    time.sleep(0.2)
    bridge.act('nudge')
    bridge.outcome()
    count = len(bridge.reports)
    eventually(lambda: len(bridge.reports) > count + 1)
    assert bridge.report.features == {}
    stack.messages['scan'] = scan(1.0)
    assert bridge.state() == {'front': 1.0}


def test_a_fast_topic_does_not_pass_a_slow_one_off_as_new(stack, bridged):
    scans = []
    stack.stream('fast', Float64(), rate=100)
    publisher = stack.node.create_publisher(LaserScan, 'scan', 1)
    stack.node.create_timer(0.15, lambda: (scans.append(0), publisher.publish(scan(2.0))))
    level = {'topic': 'fast', 'type': 'std_msgs/Float64', 'field': 'data'}
    bridge = bridged(FRONT | {'level': level}, WAIT)
    eventually(lambda: bridge.report.reading > 8)
    assert len(scans) >= 7
