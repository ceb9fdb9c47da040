"""A robot's ROS stack, on real topics, services and action servers, for tests of its bridge."""

import threading

import rclpy
from geometry_msgs.msg import Twist
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from sensor_msgs.msg import LaserScan
from test_msgs.action import Fibonacci

from rig import unique

FRONT = {'front': {'topic': 'scan', 'sector': [-0.5, 0.5]}}
DRIVE = {
    'nudge': {'velocity': {'x': 0.1}, 'duration': 0.3},
    'cruise': {'velocity': {'x': 0.5}, 'duration': 90},
}
WAIT = {'rest': {'wait': 0.05}}
GOALS = {
    name: {'goal': 'navigate', 'type': 'test_msgs/action/Fibonacci', 'values': {'order': order}}
    for order, name in enumerate(['succeed', 'abort', 'reject', 'run'])
}


def parts(features=FRONT, actions=DRIVE, timeout=100, **settings):
    task = {
        'features': list(features),
        'actions': [{'name': a, 'timeout': timeout} for a in actions],
    }
    return task, {
        'type': 'ros',
        'features': features,
        'actions': actions,
        'max_age': 20,
        **settings,
    }


def scan(distance, beams=8):
    return LaserScan(
        angle_increment=6.2832 / beams, range_min=0.1, range_max=4.0, ranges=[distance] * beams
    )


class Stack:
    """Publishes `messages` by topic until they are taken out. Its namespace is `name`."""

    def __init__(self):
        self.name = unique('robot')
        self.messages = {}
        self._context = rclpy.Context()
        rclpy.init(context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node('stack', namespace=self.name, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.node.create_timer(0.1, lambda: None)  # So that the thread sees when to end.
        self._open = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join()
        self.node.destroy_node()
        self._context.try_shutdown()

    def stream(self, topic, message, rate=20, qos=qos_profile_sensor_data):
        self.messages[topic] = message
        publisher = self.node.create_publisher(type(message), topic, qos)

        def publish():
            if (current := self.messages.get(topic)) is not None:
                publisher.publish(current)

        self.node.create_timer(1 / rate, publish)

    def record(self, topic, kind):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, 100)
        return heard

    def base(self, topic='cmd_vel', kind=Twist):
        """Return the forward speeds that the robot is given, as they come."""
        speeds = []
        self.node.create_subscription(
            kind, topic, lambda m: speeds.append(getattr(m, 'twist', m).linear.x), 100
        )
        return speeds

    def _spin(self):
        while self._open:
            self._executor.spin_once()


class Navigator:
    """rclpy's action server. A goal's order says what to do with it."""

    SUCCEED, ABORT, REJECT, RUN = range(4)

    def __init__(self, stack):
        self.log = []
        self.cancels = True
        self.brakes = True
        self._running = []
        self._server = ActionServer(
            stack.node,
            Fibonacci,
            'navigate',
            self._execute,
            goal_callback=lambda goal: (
                GoalResponse.REJECT if goal.order == self.REJECT else GoalResponse.ACCEPT
            ),
            cancel_callback=lambda _: (
                CancelResponse.ACCEPT if self.cancels else CancelResponse.REJECT
            ),
        )
        self._node = stack.node
        stack.node.create_timer(0.02, self._watch)

    async def _execute(self, handle):
        self.log.append('began')
        if handle.request.order == self.RUN:
            cancelled = Future(executor=self._node.executor)
            self._running.append((handle, cancelled))
            await cancelled
            self.log.append('cancelled')
            handle.canceled()
        elif handle.request.order == self.SUCCEED:
            handle.succeed()
        else:
            handle.abort()
        return Fibonacci.Result()

    def _watch(self):
        for handle, cancelled in list(self._running):
            if handle.is_cancel_requested and self.brakes:
                self._running.remove((handle, cancelled))
                cancelled.set_result(None)
