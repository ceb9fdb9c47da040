"""Velocities that the bridge to an existing ROS stack sends, and the zeros that end them."""

import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Twist, TwistStamped
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64

from rig import eventually
from ros_stack import FRONT, parts, scan


def stands(speeds):
    return eventually(lambda: any(speeds) and speeds[-1] == 0)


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


def test_the_zeros_of_a_start_wait_for_a_first_subscriber_however_late(stack, bridged, monkeypatch):
    monkeypatch.setattr('cba_robot_bridges.ros.wheels._DISCOVERY', 0.0)
    bridged()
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
