"""The bridge to an existing ROS stack, on real topics, services and action servers."""

import math
import signal
import time
from contextlib import closing, suppress

import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, LaserScan
from std_msgs.msg import Float64
from std_srvs.srv import SetBool
from test_msgs.msg import Arrays

from cba_lci import Refused
from cba_lci.ros.watcher import Watcher
from cba_learner.errors import InputError
from cba_learner.ros.endpoints import LATCHED
from rig import eventually
from ros_stack import Navigator, Stack, scan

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


@pytest.fixture
def stack(rig):
    return rig.enter_context(Stack())


@pytest.fixture
def bridged(bench, stack):
    def start(*arguments, robot=None, **settings):
        return bench(*parts(*arguments, **settings), name=stack.name, **(robot or {}))

    return start


def stands(speeds):
    return eventually(lambda: any(speeds) and speeds[-1] == 0)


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


@pytest.mark.parametrize(('kind', 'other'), [(Twist, TwistStamped), (TwistStamped, Twist)])
def test_either_twist_works_and_a_mismatch_is_reported(stack, bench, bridged, kind, other):
    stack.stream('scan', scan(2.0))
    speeds = stack.base('wheels', kind)
    bridge = bridged(cmd_vel={'type': kind.__name__}, robot={'remap': ['cmd_vel:=wheels']})
    bridge.act('nudge')
    assert bridge.outcome()[0] == 'ok'
    stands(speeds)
    assert set(speeds) == {0.0, 0.1}

    features = {'front': FRONT['front'] | {'topic': f'/{stack.name}/scan'}}
    wrong = {'topic': f'/{stack.name}/wheels', 'type': other.__name__}
    words = f'as geometry_msgs/msg/{kind.__name__}, but the bridge is set to'
    bench(*parts(features, cmd_vel=wrong)).trouble(words)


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


def test_zero_velocity_follows_a_stop_and_a_stale_sensor(stack, bridged):
    stack.stream('scan', scan(2.0))
    speeds = stack.base()
    bridge = bridged(max_age=1.0)
    bridge.act('cruise')
    eventually(lambda: any(speeds))
    bridge.stop()
    assert bridge.outcome()[0] == 'stopped'
    stands(speeds)

    speeds.clear()
    bridge.act('cruise')
    eventually(lambda: any(speeds))
    del stack.messages['scan']
    result, message = bridge.outcome()
    assert (result, "'front' has no message" in message) == ('failed', True)
    stands(speeds)


def test_a_base_that_is_found_after_a_logger_gets_the_zeros_of_a_start_too(stack, bridged):
    stack.stream('scan', scan(2.0))
    logged = stack.base()
    bridged()
    eventually(lambda: len(logged) >= 3)
    speeds = stack.base()
    assert set(eventually(lambda: speeds)) == {0.0}


def test_a_500_hz_sensor_delays_neither_states_nor_the_watchdog(stack, bridged):
    stack.stream('fast', Float64(data=1.0), rate=500)
    speeds = stack.base()
    bridge = bridged({'level': {'topic': 'fast', 'type': 'std_msgs/Float64', 'field': 'data'}})
    bridge.act('nudge')
    assert bridge.outcome()[0] == 'ok'
    stack.messages['fast'] = Float64(data=2.0)
    bridge.state(lambda state: state['level'] == 2.0)
    # Each reading that is passed on is at least 20 ms after the last, so none queue up.
    first = bridge.report
    last = eventually(lambda: bridge.report.reading > first.reading + 20 and bridge.report)
    assert (last.reading - first.reading) / (last.clock - first.clock) < 60

    bridge.act('cruise')
    eventually(lambda: speeds[-1] == 0.5)
    bridge.commanding = False
    assert bridge.outcome() == ('failed', 'whatever commanded it fell silent')
    stands(speeds)


def test_a_duration_follows_simulated_time(stack, bridged):
    stack.stream('scan', scan(2.0))
    speeds = stack.base()
    bridge = bridged(robot={'use_sim_time': True, 'remap': ['/clock:=clock']})
    bridge.trouble('no time has come on /clock')
    stack.stream('clock', Clock(clock=Time(sec=1000)))
    bridge.act('nudge')
    eventually(lambda: speeds.count(0.1) > 12)  # Twice its duration, by the computer's clock.
    assert bridge.report.result == 'running'
    stack.messages['clock'] = Clock(clock=Time(sec=1001))
    assert bridge.outcome()[0] == 'ok'
    stands(speeds)


def test_messages_are_published_and_services_called(stack, bridged):
    def serve(request, response):
        response.success, response.message = request.data, 'the dock is taken'
        return response

    stack.stream('scan', scan(2.0))
    arrays, poses = stack.record('arrays', Arrays), stack.record('pose', PoseStamped)
    stack.node.create_service(SetBool, 'dock', serve)
    values = {
        'byte_values': [1, 2, 255],
        'float32_values': [1, 2, 3],
        'string_values': [1, 'b', ''],
    }
    pose = {'header': {'frame_id': 'map'}, 'pose': {'position': {'x': 2}}}
    dock = {'call': 'dock', 'type': 'std_srvs/srv/SetBool'}
    actions = {
        'arrays': {'publish': 'arrays', 'type': 'test_msgs/Arrays', 'values': values},
        'pose': {'publish': 'pose', 'type': 'geometry_msgs/PoseStamped', 'values': pose},
        'dock': dock | {'values': {'data': True}},
        'fail': dock,
        'lost': dock | {'call': 'nowhere'},
    }
    bridge, outcomes = bridged(FRONT, actions), []
    for action in actions:
        bridge.act(action)
        outcomes.append(bridge.outcome())
    assert outcomes == [
        *[('ok', '')] * 3,
        ('failed', f'/{stack.name}/dock failed: the dock is taken'),
        ('failed', f'there is no service /{stack.name}/nowhere of that type'),
    ]
    [sent], [placed] = eventually(lambda: arrays), eventually(lambda: poses)
    assert (list(sent.float32_values), list(sent.string_values)) == ([1, 2, 3], ['1', 'b', ''])
    assert sent.byte_values[2] == b'\xff'
    assert (placed.pose.position.x, placed.header.frame_id) == (2.0, 'map')
    assert placed.header.stamp.sec > 0


def test_a_goal_ends_with_its_result_and_a_stop_waits_for_its_cancellation(stack, bridged):
    stack.stream('scan', scan(2.0))
    navigator, speeds = Navigator(stack), stack.base()
    bridge = bridged(FRONT, GOALS)
    for action, outcome in [
        ('succeed', ('ok', '')),
        ('abort', ('failed', f'/{stack.name}/navigate aborted the goal')),
        ('reject', ('failed', f'/{stack.name}/navigate rejected the goal')),
    ]:
        bridge.act(action)
        assert bridge.outcome() == outcome

    navigator.cancels = False
    bridge.act('run')
    eventually(lambda: navigator.log == ['began'] * 3)
    speeds.clear()
    bridge.stop()
    eventually(lambda: len(speeds) > 2)
    assert (bridge.report.result, set(speeds)) == ('stopping', {0.0})
    navigator.cancels = True
    assert bridge.outcome()[0] == 'stopped'
    assert navigator.log[-1] == 'cancelled'


def test_a_stop_waits_for_a_server_that_is_slow_to_brake(stack, bridged):
    stack.stream('scan', scan(2.0))
    navigator, bridge = Navigator(stack), bridged(FRONT, GOALS)
    navigator.brakes = False
    bridge.act('run')
    eventually(lambda: navigator.log)
    time.sleep(2)  # From then on, a goal that its server disowns counts as lost.
    bridge.stop()
    time.sleep(1.2)  # The request to cancel has been repeated by then.
    assert bridge.report.result == 'stopping'
    navigator.brakes = True
    assert bridge.outcome()[0] == 'stopped'


def test_a_goal_left_running_is_cancelled_though_its_server_is_found_late(stack, bridged):
    stack.stream('scan', scan(2.0))
    statuses = stack.record('navigate/_action/status', GoalStatusArray)
    Navigator(stack)
    bridge = bridged(FRONT, GOALS | {'dock': GOALS['run'] | {'goal': 'dock'}})
    bridge.act('succeed')
    bridge.outcome()
    ours = eventually(lambda: statuses)[-1].status_list[0]
    ours.status = GoalStatus.STATUS_EXECUTING
    foreign = GoalStatus(status=GoalStatus.STATUS_EXECUTING)

    # DDS finds the parts of a server one by one. Here, its status comes well before its services.
    late = stack.node.create_publisher(GoalStatusArray, 'dock/_action/status', LATCHED)
    late.publish(GoalStatusArray(status_list=[foreign, ours]))
    time.sleep(1)
    bridge.trouble('a goal from before a restart')
    asked = set()

    def cancel(request, _):
        asked.add(bytes(request.goal_info.goal_id.uuid))
        return CancelGoal.Response(return_code=CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID)

    stack.node.create_service(CancelGoal, 'dock/_action/cancel_goal', cancel)
    assert bridge.state() and asked == {bytes(ours.goal_info.goal_id.uuid)}


def test_a_goal_is_cancelled_at_its_timeout(stack, bridged):
    stack.stream('scan', scan(2.0))
    navigator = Navigator(stack)
    bridge = bridged(FRONT, GOALS, timeout=2)
    bridge.act('run')
    assert bridge.outcome() == ('failed', 'it timed out')
    assert navigator.log == ['began', 'cancelled']


def test_the_robot_stops_whichever_node_dies(rig, stack):
    stack.stream('scan', scan(2.0))
    navigator, speeds = Navigator(stack), stack.base()
    task, bridge = parts(FRONT, DRIVE | GOALS)
    rig.write({'name': stack.name, 'bridge': bridge, 'image': 'camera/image'}, task=task)
    rig.up()
    teacher = rig.teacher(stack.name)
    stack.stream('camera/image', CompressedImage(format='jpeg', data=b'any picture'))
    with closing(Watcher(teacher)) as watcher:
        assert bytes(eventually(lambda: watcher.pictures)[0][1].data) == b'any picture'

    def ask_for(action):
        with suppress(Refused):  # A status may be from before the last restart.
            teacher.set_mode('manual')
            if request := teacher.wait_for_request(0.1):
                teacher.demonstrate(action, request)

    def interrupt(action, running, node, ending, stopped):
        speeds.clear()
        navigator.log.clear()
        eventually(lambda: rig.supervisor.check() and (running() or ask_for(action)))
        process = rig.process(f'{node}:{stack.name}')
        process.send_signal(ending)
        process.wait()
        # A dead control loop or an orderly end must stop the robot with nothing restarted.
        restart = node == 'bridge' and ending == signal.SIGKILL
        eventually(lambda: (not restart or rig.supervisor.check()) and stopped())
        eventually(lambda: rig.supervisor.check() and teacher.status.phase in ('idle', 'waiting'))

    def still():
        return speeds[-1] == 0

    def cancelled():
        return navigator.log == ['began', 'cancelled']

    interrupt('cruise', lambda: any(speeds), 'lci', signal.SIGKILL, still)
    interrupt('run', lambda: navigator.log, 'lci', signal.SIGKILL, cancelled)
    interrupt('cruise', lambda: any(speeds), 'bridge', signal.SIGTERM, still)
    interrupt('cruise', lambda: any(speeds), 'bridge', signal.SIGKILL, still)
    interrupt('run', lambda: navigator.log, 'bridge', signal.SIGKILL, cancelled)


def test_one_topic_with_two_types_is_refused_at_start(bridged):
    actions = {'go': {'publish': 'cmd_vel', 'type': 'geometry_msgs/TwistStamped'}}
    with pytest.raises(InputError, match='two types'):
        bridged(FRONT, actions)
