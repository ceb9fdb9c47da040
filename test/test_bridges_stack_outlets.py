"""Actions as messages, service calls and goals of an existing ROS stack."""

import time

import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from std_srvs.srv import SetBool
from test_msgs.msg import Arrays

from cba_learner.errors import InputError
from cba_learner.ros.endpoints import LATCHED
from rig import eventually
from ros_stack import FRONT, GOALS, Navigator, scan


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


def test_one_topic_with_two_types_is_refused_at_start(bridged):
    actions = {'go': {'publish': 'cmd_vel', 'type': 'geometry_msgs/TwistStamped'}}
    with pytest.raises(InputError, match='two types'):
        bridged(FRONT, actions)
