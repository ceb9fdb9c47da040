"""Fleets through real node processes: counts, subsets, shared policies and communication."""

import pytest
from std_msgs.msg import Bool

from cba_bringup.plan import plan
from cba_lci import Fleet, Refused
from cba_lci.ranking import HEAD_START, rank
from cba_lci.records import Status
from cba_lci.ros.bridge_node import BridgeNode
from cba_learner import Task
from cba_learner.errors import InputError
from cba_learner.ros.runtime import client_runtime
from rig import PATIENCE, TASK, Robot, eventually, unique


def hosted(processes):
    return [list(p.arguments[1:]) for p in processes if p.executable == 'nodes']


def test_a_count_and_a_subset(rig):
    bridge = {'type': 'tcp', 'port': '{n+9000}'}
    rig.write({'name': 'car', 'count': 50, 'policy': 'cars', 'bridge': bridge})
    assert rig.config.robot('car_50').bridge['port'] == 9050
    groups = hosted(plan(rig.config))
    assert sum(map(len, groups)) == 101 and len(groups) < 20
    assert all(len({node.split(':')[0] for node in group}) == 1 for group in groups)
    assert hosted(plan(rig.config, only=['car_7'])) == [['lci:car_7'], ['bridge:car_7']]
    assert ['policy:cars'] in hosted(plan(rig.config, only=['car_*']))
    with pytest.raises(InputError, match="did you mean 'cars'"):
        plan(rig.config, only=['carss'])


def test_a_request_like_others_goes_first_but_none_starves():
    def order(odd_waited):
        waits = {'a': (1.0, 0), 'b': (1.0, 0), 'odd': (9.0, odd_waited)}
        statuses = {
            name: Status(phase='waiting', state={'front': x}, waited=w, shared_policy='all')
            for name, (x, w) in waits.items()
        }
        return rank({n: (Task.from_dict(TASK), s) for n, s in ({'0': Status()} | statuses).items()})

    assert order(1) == ['a', 'b', 'odd', '0']
    assert order(HEAD_START)[0] == 'odd'


def test_an_answer_settles_a_like_request_and_undo_stays_per_robot(rig):
    name = unique('rover')
    rig.write({'name': name, 'count': 2, 'policy': unique('all')})
    rig.up('cba')
    robots = [rig.robot(robot, front=1.0) for robot in rig.config.robots]
    first, second = teachers = [rig.teacher(robot) for robot in rig.config.robots]
    requests = [teacher.wait_for_request(PATIENCE) for teacher in teachers]
    with Fleet() as fleet:
        assert fleet.wait_for_request(PATIENCE)[0].robot in rig.config.robots
    first.demonstrate('turn', requests[0])
    eventually(lambda: [robot.actions[:1] for robot in robots] == [['turn'], ['turn']])
    with pytest.raises(Refused, match='withdrawn'):
        second.demonstrate('go', requests[1])
    with pytest.raises(Refused, match='nothing to undo'):
        second.undo()
    first.undo()
    assert rig.stored(first.robot) == []


def test_sharing_sending_and_an_outside_sensor(rig):
    name, door = unique('rover'), f'/{unique("door")}'
    sensor = {'topic': door, 'message': 'std_msgs/Bool'}
    features = [
        {'name': 'front', 'share': True},
        {'name': 'nearest', 'from': {'value': 'front', 'combine': 'min'}},
        {'name': 'called', 'type': 'boolean', 'from': {'value': 'call', 'default': False}},
        {'name': 'door', 'type': 'boolean', 'from': sensor},
    ]
    actions = ['go', {'name': 'call', 'send': {'name': 'call', 'value': True}}]
    rig.write(
        {'name': name, 'count': 2, 'team': unique('team')},
        task={'features': features, 'actions': actions},
    )
    rig.up('manual')
    runtime, node = client_runtime()
    robots, bridges = [Robot(front=1.0), Robot(front=2.0)], []
    for robot, own in zip(robots, rig.config.robots.values(), strict=True):
        arguments = runtime, own.name, own.task, lambda _, robot=robot: robot
        bridges.append(runtime.call(lambda a=arguments, t=own.team: BridgeNode(*a, team=t)))
        rig.callback(runtime.call, lambda b=bridges[-1]: (b.close(), runtime.destroy(b.node)))
    first, second = (rig.teacher(robot) for robot in rig.config.robots)
    eventually(lambda: door in first.status.cause)

    doors = runtime.call(lambda: node.create_publisher(Bool, door, 1))
    runtime.add_tick(tell := lambda: doors.publish(Bool(data=True)))
    rig.callback(runtime.remove_tick, tell)
    request = first.wait_for_request(PATIENCE)
    assert request.state == {'front': 1.0, 'nearest': 2.0, 'called': False, 'door': True}
    assert first.demonstrate('call', request).carried_out
    eventually(lambda: second.status.state.get('called'))
    assert robots[0].actions == [], 'sending is no business of the robot'

    runtime.call(bridges[0].close)
    eventually(lambda: f'stale: nothing from {first.robot}' in second.status.cause)
    assert (second.status.phase, second.status.state) == ('holding', {})
