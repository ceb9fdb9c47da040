"""The teaching rules, through real node processes."""

import signal
import time

import pytest

from cba_lci import Refused, Teacher
from cba_lci.ros.pupil import RosPupil
from cba_learner import Policy
from rig import PATIENCE, TASK, cba, eventually, unique

LONG = {**TASK, 'actions': [{'name': 'go', 'timeout': 60}, {'name': 'turn', 'timeout': 60}]}
# No state between these is far from both, and one of 50 is unlike either.
TAUGHT = [(0.3, 'turn'), (2.0, 'go')]


def start(rig, front=1.0, taught=(), **settings):
    name = unique('rover')
    rig.write({'name': name, **settings}, task=LONG)
    with rig.config.robot(name).policy.open() as policy:
        for state, action in taught:
            policy.teach([state], action)
    rig.up()
    return rig.robot(name, front=front), rig.teacher(name)


def request_of(teacher):
    request = teacher.wait_for_request(PATIENCE)
    assert request is not None, teacher.status
    return request


def pairs(rig, teacher):
    return [(d.state['front'], d.action) for d in rig.stored(teacher.robot)]


def test_each_mode(rig):
    robot, teacher = start(rig)
    assert teacher.status.mode == 'off'
    assert teacher.wait_for_request(0.3) is None
    with pytest.raises(Refused, match='policy is empty'):
        teacher.set_mode('autonomous')

    teacher.set_mode('manual')
    request = request_of(teacher)
    reply = teacher.demonstrate('turn', request)
    assert (reply.stored, reply.carried_out) == (False, True)
    with pytest.raises(Refused, match='no corrections'):
        teacher.correct('go', step=request.step)

    teacher.set_mode('non_interactive')
    for _ in range(2):
        robot.finish(front=1.0)
        assert teacher.demonstrate('go', request_of(teacher)).stored
    assert [d.kind for d in rig.stored(teacher.robot)] == ['batch', 'batch']

    teacher.set_mode('cba')
    robot.finish(front=1.0)
    eventually(lambda: robot.actions == ['turn', 'go', 'go', 'go'])
    robot.finish(front=50.0)
    request = request_of(teacher)
    assert (request.reason, request.state) == ('unfamiliar', {'front': 50.0})

    teacher.set_mode('autonomous')
    with pytest.raises(Refused, match='switch to cba'):
        teacher.demonstrate('go', request)
    with pytest.raises(Refused, match='switch to cba'):
        teacher.correct('go', step=teacher.status.last_step)
    eventually(lambda: 'unlike any' in teacher.status.cause)
    robot.state = {'front': 1.0}
    eventually(lambda: len(robot.actions) == 5)

    teacher.set_mode('off')
    with pytest.raises(Refused, match='mode off'):
        teacher.demonstrate('go', request)
    robot.finish(front=1.0)
    time.sleep(0.5)
    assert (len(robot.actions), robot.halts) == (5, 0)


def test_late_answers_and_corrections(rig):
    robot, teacher = start(rig, front=50.0, taught=TAUGHT)
    teacher.set_mode('cba')
    withdrawn = request_of(teacher)
    robot.state = {'front': 2.0}
    eventually(lambda: robot.actions == ['go'])
    with pytest.raises(Refused, match='withdrawn'):
        teacher.demonstrate('turn', withdrawn)
    assert pairs(rig, teacher) == TAUGHT

    robot.finish(front=50.0)
    seen = request_of(teacher)
    robot.state = {'front': -900.0}
    eventually(lambda: teacher.status.state == robot.state)
    reply = teacher.demonstrate('turn', seen)
    assert (reply.stored, reply.carried_out) == (True, False)
    assert 'front' in reply.message
    assert request_of(teacher).step != seen.step

    teacher.correct('turn', step=withdrawn.step)
    teacher.correct('go', step=seen.step)
    assert pairs(rig, teacher) == [*TAUGHT, (2.0, 'turn'), (50.0, 'go')]
    assert (robot.actions, robot.halts) == (['go'], 0)

    rig.down()
    kinds = {event.kind for event in rig.events(teacher.robot)}
    assert kinds >= {'mode', 'request', 'withdrawal', 'autonomous', 'refusal', 'answer', 'stop'}


def test_two_teachers_and_undo(rig):
    robot, first = start(rig)
    first.set_mode('non_interactive')
    request = request_of(first)
    second = rig.teacher(first.robot, 'second')
    assert request_of(second).step == request.step, 'a late teacher sees the waiting request'

    first.demonstrate('go', request)
    with pytest.raises(Refused, match='already been answered'):
        second.demonstrate('turn', request)
    robot.finish(front=2.0)
    second.demonstrate('turn', request_of(second))
    with pytest.raises(Refused, match="did you mean 'turn'"):
        first.correct('trun', step=request.step)

    first.undo()
    assert pairs(rig, first) == [(2.0, 'turn')]
    with pytest.raises(Refused, match='nothing to undo'):
        first.undo()
    first.redo()
    assert pairs(rig, first) == [(1.0, 'go'), (2.0, 'turn')]
    assert robot.actions == ['go', 'turn']


def test_a_failing_action_holds_and_asks(rig):
    robot, teacher = start(rig, front=2.0, taught=TAUGHT)
    robot.fails = True
    teacher.set_mode('cba')
    request = request_of(teacher)
    assert (request.reason, robot.actions) == ('failing', ['go'] * 3)
    robot.fails = False
    assert teacher.demonstrate('turn', request).carried_out


def test_status_and_stop_work_with_the_policy_frozen(rig):
    robot, teacher = start(rig, front=2.0, taught=TAUGHT)
    teacher.set_mode('cba')
    eventually(lambda: robot.actions)
    policy = rig.process(f'policy:{teacher.robot}')
    policy.send_signal(signal.SIGSTOP)
    rig.callback(policy.send_signal, signal.SIGCONT)
    robot.finish(front=2.0)
    eventually(lambda: 'policy' in teacher.status.cause)
    assert (teacher.status.phase, robot.actions) == ('holding', ['go'])

    teacher.set_mode('manual')
    teacher.demonstrate('turn', request_of(teacher))
    eventually(lambda: robot.bridge.busy)
    assert teacher.stop(PATIENCE)
    assert (robot.halts, teacher.status.mode) == (1, 'off')


def test_a_restart_keeps_the_policy_and_a_task_can_grow(rig):
    robot, teacher = start(rig)
    name = teacher.robot
    teacher.set_mode('cba')
    teacher.demonstrate('go', request_of(teacher))
    eventually(lambda: robot.actions)

    for kind in ('policy', 'lci'):
        rig.process(f'{kind}:{name}').kill()
    eventually(lambda: robot.halts == 1)
    eventually(lambda: rig.supervisor.check() and not teacher.status.steered)
    assert teacher.status.mode == 'off'
    teacher.set_mode('autonomous')
    eventually(lambda: robot.actions == ['go', 'go'])

    rig.down()
    robot.unplug()
    features = [{'name': 'bumped', 'type': 'boolean'}, *TASK['features']]
    rig.write({'name': name}, task={'features': features, 'actions': ['back', 'go', 'turn']})
    notes = cba('check', rig.path).stdout
    assert "lack feature 'bumped'" in notes and "predate action 'back'" in notes
    rig.up('cba')
    robot = rig.robot(name, front=1.0, bumped=True)
    request = request_of(teacher)
    assert (request.state, request.decision.action) == ({'bumped': True, 'front': 1.0}, 'go')
    teacher.demonstrate('back', request)
    assert [d.state for d in rig.stored(name)] == [{'front': 1.0}, request.state]


def test_two_robots_are_taught_apart(rig):
    names = unique('one'), unique('two')
    rig.write(*({'name': name} for name in names), task=LONG)
    rig.up('cba')
    robots = [rig.robot(name, front=1.0) for name in names]
    for name, action in zip(names, ('go', 'turn'), strict=True):
        with Teacher(name) as teacher:
            teacher.demonstrate(action, request_of(teacher))
    for robot in robots:
        robot.finish(front=1.0)
    eventually(lambda: [robot.actions for robot in robots] == [['go', 'go'], ['turn', 'turn']])

    assert all(name in cba('status').stdout for name in names)
    assert cba('mode', names[0], 'manual').returncode == 0
    assert cba('stop', names[0]).stdout == f'{names[0]}: stopped\n'
    assert [robot.halts for robot in robots] == [1, 0]
    assert f'{names[1]}: stopped\n' in cba('stop').stdout
    assert robots[1].halts == 1


def test_an_unattended_robot_resumes_unless_it_was_stopped(rig):
    robot, teacher = start(rig, front=2.0, taught=TAUGHT, resume=True)
    teacher.set_mode('autonomous')
    eventually(lambda: robot.actions)
    rig.up()
    eventually(lambda: len(robot.actions) == 2)
    teacher.stop()
    rig.up()
    eventually(lambda: teacher.status.policy_alive and not teacher.status.steered)
    time.sleep(0.5)
    assert (teacher.status.mode, len(robot.actions)) == ('off', 2)


def test_an_import_goes_through_the_running_node(rig, tmp_path):
    _, teacher = start(rig)
    source = tmp_path / 'rows.csv'
    source.write_text('front,action\n0.3,turn\n2.0,go\n')
    for _ in range(2):
        assert cba('demos', 'import', rig.path, teacher.robot, source).returncode == 0
    eventually(lambda: teacher.status.policy.demonstrations == 2)
    assert cba('demos', 'export', rig.path, teacher.robot).stdout == source.read_text()

    second = cba('up', rig.path)
    assert second.returncode == 2 and 'another program is writing' in second.stderr
    config = rig.config.robot(teacher.robot).policy
    assert Policy(config.task, log=config.log, read_only=True).predict([[0.3]]) == ['turn']


def test_a_scripted_lesson_is_the_same_however_slowly_the_turns_come(rig):
    name = unique('rover')
    rig.write({'name': name}, task={**TASK, 'actions': [{'name': 'go', 'timeout': 0.1}, 'turn']})
    with rig.config.robot(name).policy.open() as policy:
        for state, action in TAUGHT:
            policy.teach([state], action)
    rig.up()
    pupil = RosPupil(name, rig.config.robot(name).task)
    pupil.set_mode('cba')
    for _ in range(5):
        move = pupil.step({'front': 2.0}, lambda: 'turn')
        assert (move.action, move.asked) == ('go', False)
        time.sleep(0.4)
