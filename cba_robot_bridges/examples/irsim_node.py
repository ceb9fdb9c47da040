"""The simulator ir-sim as a TurtleBot-style robot that speaks only standard messages.

Subscribes: cmd_vel (TwistStamped). Publishes: scan, odom, collided, /clock.
Like a real base without a watchdog, it keeps its last velocity until it gets another.
"""

import argparse
import math
import signal
from pathlib import Path

import irsim
import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Bool


class Simulator(Node):
    def __init__(self, room: Path, speed: float, show: bool) -> None:
        super().__init__('irsim')
        self._env = irsim.make(str(room), display=show, headless=not show, log_level='ERROR')
        self._show = show
        self._velocity = [0.0, 0.0]
        self._steps = 0
        self._scans = self.create_publisher(LaserScan, 'scan', qos_profile_sensor_data)
        self._odometry = self.create_publisher(Odometry, 'odom', 1)
        self._collisions = self.create_publisher(Bool, 'collided', 1)
        self._times = self.create_publisher(Clock, '/clock', 1)
        self.create_subscription(TwistStamped, 'cmd_vel', self._command, 1)
        self.create_timer(self._env.step_time / speed, self._step)

    def _command(self, message: TwistStamped) -> None:
        self._velocity = [message.twist.linear.x, message.twist.angular.z]

    def _step(self) -> None:
        self._env.step(np.array(self._velocity).reshape(2, 1))
        self._steps += 1
        stamp = Time(seconds=self._steps * self._env.step_time).to_msg()
        for publisher, message, frame in (
            (self._scans, self._scan(), 'base_scan'),
            (self._odometry, self._pose(), 'odom'),
        ):
            message.header.stamp, message.header.frame_id = stamp, frame
            publisher.publish(message)
        self._times.publish(Clock(clock=stamp))
        self._collisions.publish(Bool(data=bool(self._env.robot.collision)))
        if self._show:
            self._env.render(0.001)

    def _scan(self) -> LaserScan:
        scan = self._env.get_lidar_scan()
        limits = ('angle_min', 'angle_max', 'angle_increment', 'range_min', 'range_max')
        ranges = np.ravel(scan['ranges'])
        beyond = np.where(ranges <= scan['range_min'], -math.inf, math.inf)  # REP 117
        ranges = np.where(scan['valid'], ranges, beyond)
        return LaserScan(ranges=ranges.tolist(), **{name: float(scan[name]) for name in limits})

    def _pose(self) -> Odometry:
        message, robot = Odometry(child_frame_id='base_link'), self._env.robot
        pose, twist = message.pose.pose, message.twist.twist
        pose.position.x, pose.position.y, yaw = robot.state.ravel().tolist()[:3]
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        twist.linear.x, twist.angular.z = robot.velocity.ravel().astype(float).tolist()
        return message


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('room', type=Path, help='an ir-sim world, such as study.yaml')
    parser.add_argument('--speed', type=float, default=1.0, help='above 1, use use_sim_time')
    parser.add_argument('--show', action='store_true', help="open ir-sim's window")
    arguments, ros_arguments = parser.parse_known_args()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    rclpy.init(args=ros_arguments, signal_handler_options=SignalHandlerOptions.NO)
    rclpy.spin(Simulator(arguments.room.resolve(), arguments.speed, arguments.show))
