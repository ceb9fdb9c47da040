"""TCP controllers and URBI servers, on real sockets."""

import shutil
import signal
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import psutil
import pytest
import yaml

from bridge_bench import configure
from cba_learner import Policy
from cba_learner.errors import InputError
from controllers import MINIMAL_TASK, STATE, BasicController, UrbiServer, Wire, free_port, line
from rig import PATIENCE, cba, eventually, unique

ROOT = Path(__file__).parent.parent
CONTROLLER = ROOT / 'cba_robot_bridges' / 'examples' / 'controller.py'
LONG = MINIMAL_TASK | {'actions': [{'name': 'forward', 'timeout': 100}]}
PATIENT = {'silence': 100}


def start(rig, controller, **settings):
    name = unique('rover')
    bridge = {'type': 'tcp', 'host': '127.0.0.1', 'port': controller.port}
    rig.write({'name': name, 'bridge': bridge, **settings}, task=MINIMAL_TASK)
    rig.up()
    return rig.teacher(name)


@pytest.fixture
def server(rig):
    server = rig.enter_context(socket.create_server(('127.0.0.1', 0)))
    server.settimeout(PATIENCE)
    return server


@pytest.fixture
def dialled(rig, bench, server):
    """Start a bridge that connects to the test, and return it with the connection."""

    def dial(task=LONG, **settings):
        bridge = bench(
            task, {'type': 'tcp', 'port': server.getsockname()[1], **PATIENT, **settings}
        )
        wire = rig.enter_context(Wire(server.accept()[0]))
        wire.send(type='state', features=STATE)
        bridge.state()
        return bridge, wire

    return dial


@pytest.mark.parametrize('streams', [False, True])
def test_a_basic_controller_is_taught_and_stopped(rig, streams):
    controller = rig.enter_context(BasicController(rate=100, streams=streams, duration=60))
    teacher = start(rig, controller)
    teacher.set_mode('cba')
    request = teacher.wait_for_request(PATIENCE)
    assert request.state == STATE
    teacher.demonstrate('forward', request)
    eventually(lambda: controller.running)
    assert teacher.stop(PATIENCE)
    assert controller.running is None
    assert [(act['action'], act['timeout']) for act in controller.acts] == [('forward', 5.0)]


def rule(state):
    if state['front'] > 0.5 and not state['bumped']:
        return 'forward'
    return 'turn_right' if state['side'] == 'left' else 'turn_left'


def draw(rng):
    side = rng.choice(['left', 'right'])
    return {'front': rng.uniform(0.1, 2.0), 'side': side, 'bumped': rng.random() < 0.2}


def test_a_rule_is_learned_through_a_streaming_controller_and_used_without_ros(rig):
    rng = Random(0)
    world = BasicController(lambda _: draw(rng), rate=100, streams=True, duration=0.015)
    controller, name = rig.enter_context(world), unique('rover')
    robot = {'name': name, 'bridge': {'type': 'tcp', 'port': controller.port}}
    rig.path.write_text(yaml.safe_dump({'tasks': {'avoid': MINIMAL_TASK}, 'robots': [robot]}))
    rig.up()
    teacher = rig.teacher(name)
    teacher.set_mode('cba')
    answers = 0
    while answers < 150 and len(controller.acts) < 400:
        if request := teacher.wait_for_request(0.05):
            answers += teacher.demonstrate(rule(request.state), request).stored
    assert len({act['id'] for act in controller.acts}) == len(controller.acts)

    # The policy node still has the store.
    config, fresh = rig.config.robot(name), [draw(Random(seed)) for seed in range(2000)]
    with Policy(config.task, log=config.policy.log, read_only=True) as policy:
        assert len(policy) == answers
        right = sum(a == rule(s) for a, s in zip(policy.predict(fresh), fresh, strict=True))
    program = (
        'import sys; sys.modules.update(rclpy=None, cba_msgs=None, cba_lci=None)\n'
        'from cba_learner import Policy, Task\n'
        f'task, log = Task.from_dict({config.task.definition}), {str(config.policy.log)!r}\n'
        f'print(Policy(task, log=log, read_only=True).decide({STATE}).action)'
    )
    assert subprocess.check_output([sys.executable, '-c', program], text=True) == 'forward\n'
    print(f'{answers} answers, {right / len(fresh):.1%} right')
    assert right >= 0.96 * len(fresh)


def test_a_direct_robot_needs_no_lci_and_keeps_its_holds_and_its_stop(rig):
    controller, name = rig.enter_context(BasicController(duration=0.05)), unique('rover')
    bridge = {'type': 'tcp', 'port': controller.port}
    rig.write({'name': name, 'bridge': bridge, 'direct': True}, task=MINIMAL_TASK)
    with rig.config.robot(name).policy.open() as policy:
        policy.teach(STATE, 'forward')
        policy.teach(STATE | {'front': 0.2}, 'turn_right')
    rig.up()
    assert not any(f'lci:{name}' in process.arguments for process in rig.supervisor.running)
    teacher = rig.teacher(name)
    assert controller.acts == []
    teacher.set_mode('autonomous')
    eventually(lambda: len(controller.acts) > 2)
    assert {act['action'] for act in controller.acts} == {'forward'}

    controller.world = lambda _: STATE | {'front': 500.0}
    eventually(lambda: 'unlike any' in teacher.status.cause)
    controller.duration, controller.state = 60, STATE
    eventually(lambda: controller.running)
    rig.process(f'policy:{name}').kill()
    assert teacher.stop(PATIENCE)
    assert (controller.running, teacher.status.mode) == (None, 'off')


def test_a_round_trip_has_no_floor_from_nagles_algorithm(rig, bench):
    # The floor would be the kernel's timer of 40 ms, so even the fastest steps would show it.
    controller = rig.enter_context(BasicController(rate=2))
    bridge = bench(LONG, {'type': 'tcp', 'port': controller.port, **PATIENT})
    gaps = []
    for _ in range(40):
        bridge.act('forward')
        bridge.outcome()
        bridge.state()
        command = bridge.report.command
        sensed = next(r for r in bridge.reports if r.command == command and r.features)
        gaps.append(sensed.clock - controller.done_at)
    assert statistics.quantiles(gaps[20:])[0] < 0.03


def test_byte_by_byte_and_joined_streams_read_the_same(dialled):
    bridge, wire = dialled()
    wire.stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for front, size in ((0.1, 1), (0.2, 10_000)):
        bridge.act('forward')
        act = eventually(lambda: wire.of('act')[round(front * 10) - 1 :])[0]  # noqa: B023
        data = line(type='état') + line(type='done', id=act['id'], ok=False, message='coincé')
        data += line(type='state', features=STATE | {'front': front}).replace(b'\n', b'\r\n')
        for start in range(0, len(data), size):
            wire.stream.sendall(data[start : start + size])
        assert bridge.outcome() == ('failed', 'coincé')
        assert bridge.state() == STATE | {'front': front}


@pytest.mark.parametrize(
    ('data', 'complaint'),
    [
        (b'{"type": "state", \n', 'not JSON'),
        (b'x' * (3 << 20) + b'\n', 'longer than the limit of 1 MB'),
        (line(type='state', features={'frnt': 1, 'side': 'left'}), "'front' is missing.*'frnt'"),
        (line(type='state', features=STATE | {'side': 'lft'}), "did you mean 'left'"),
    ],
    ids=['malformed', 'oversized', 'missing', 'unknown'],
)
def test_a_bad_line_is_named_to_both_sides_and_moves_nothing(dialled, data, complaint):
    bridge, wire = dialled()
    wire.stream.sendall(data)
    message = eventually(lambda: wire.of('error'))[0]['message']
    assert all(words in message for words in complaint.split('.*'))
    assert bridge.trouble(message).features == {}
    wire.send(type='state', features=STATE)
    assert bridge.state() == STATE
    assert wire.of('act') == []


def test_after_silence_the_action_fails_the_link_returns_and_nothing_is_replayed(
    rig, dialled, server
):
    bridge, old = dialled(silence=1.0)
    old.send(type='pong')
    bridge.act('forward')
    result, message = bridge.outcome()
    assert (result, 'silent' in message, bridge.report.connected) == ('failed', True, False)

    new = rig.enter_context(Wire(server.accept()[0]))
    eventually(lambda: old.ended and new.of('stop'))
    eventually(lambda: new.send(type='state', features=STATE) or bridge.report.features)
    assert (len(old.of('act')), new.of('act')) == (1, [])


def test_a_basic_controller_may_be_silent_until_the_timeout(dialled):
    task = MINIMAL_TASK | {'actions': [{'name': 'forward', 'timeout': 1.5}]}
    bridge, wire = dialled(task, silence=1.0)
    bridge.act('forward')
    eventually(lambda: len(wire.of('stop')) > 1)
    eventually(lambda: wire.send(type='state', features=STATE) or bridge.report.features)
    assert bridge.outcome() == ('failed', 'it timed out')


def test_a_stop_outlasts_a_lost_connection(rig, dialled, server):
    bridge, old = dialled()
    bridge.act('forward')
    old.__exit__()
    assert bridge.outcome()[0] == 'failed'
    bridge.stop()
    new = rig.enter_context(Wire(server.accept()[0]))
    eventually(lambda: new.of('stop'))
    assert bridge.report.result == 'stopping'
    eventually(lambda: new.send(type='state', features=STATE) or bridge.report.features)
    assert (bridge.outcome()[0], new.of('act')) == ('stopped', [])


def test_states_do_not_confirm_a_stop_for_a_controller_that_answers_stops(dialled):
    bridge, wire = dialled()
    wire.stream.sendall(line(type='stopped') + line(type='state', features=STATE | {'front': 2}))
    bridge.state(lambda state: state['front'] == 2)
    bridge.act('forward')
    bridge.stop()
    for _ in range(10):
        wire.send(type='state', features=STATE)
        time.sleep(0.05)
    assert bridge.report.result == 'stopping'
    wire.send(type='stopped')
    assert bridge.outcome()[0] == 'stopped'


def test_a_listening_bridge_admits_one_controller_with_the_token(rig, bench):
    port = free_port()
    bridge = bench(
        LONG, {'type': 'tcp', 'listen': True, 'port': port, 'token': 'sésame', **PATIENT}
    )
    bridge.trouble('no controller has connected')
    bound = [c.laddr for c in psutil.Process().net_connections() if c.laddr.port == port]
    assert bound == [('127.0.0.1', port)]

    def connect(first):
        wire = rig.enter_context(Wire(socket.create_connection(('127.0.0.1', port))))
        wire.stream.sendall(first + line(type='state', features=STATE))
        return wire

    def refusal(wire):
        eventually(lambda: wire.ended)
        assert len(wire.lines) == 1
        return wire.of('error')[0]['message']

    assert refusal(connect(line(type='hello', token='barley'))) == 'wrong token'
    assert 'first line must be' in refusal(connect(b''))
    bridge.trouble('refused a controller')
    assert not any(report.features for report in bridge.reports)

    robot = connect(line(type='hello', token='sésame'))
    bridge.state()
    assert 'another controller' in refusal(connect(line(type='hello', token='sésame')))
    bridge.act('forward')
    eventually(lambda: robot.of('act'))
    assert 'token' not in robot.of('hello')[0]

    robot.__exit__()
    restarted = connect(line(type='hello', token='sésame'))
    eventually(lambda: restarted.of('stop'))
    assert restarted.of('act') == []


def test_listening_beyond_loopback_needs_a_token(tmp_path):
    with pytest.raises(InputError, match="needs a 'token'"):
        configure(tmp_path, LONG, {'type': 'tcp', 'listen': True, 'host': '0.0.0.0', 'port': 9})


@pytest.fixture(params=[sys.executable, 'micropython'], ids=['cpython', 'micropython'])
def example(request, rig):
    if not shutil.which(request.param):
        pytest.skip('micropython is not installed')
    port = free_port()
    process = subprocess.Popen([request.param, CONTROLLER, str(port)], stdout=subprocess.PIPE)
    rig.enter_context(process)
    rig.callback(process.kill)
    return process, port


def test_the_example_controller_passes_the_probe_and_has_a_watchdog(rig, example):
    process, port = example
    assert len(CONTROLLER.read_text().splitlines()) < 60
    rig.write({'name': 'rover', 'bridge': {'type': 'tcp', 'port': port}}, task=MINIMAL_TASK)
    probe = cba('probe', rig.path, '--move', 'forward')
    assert probe.returncode == 0, probe.stdout
    assert {row.split()[0] for row in probe.stdout.splitlines()} == {'ok', 'The'}

    wire = rig.enter_context(Wire(socket.create_connection(('127.0.0.1', port))))
    wire.send(type='act', id=1, action='turn_left', timeout=100)
    eventually(lambda: wire.ended)
    assert process.poll() is None
    process.send_signal(signal.SIGINT)
    printed = process.communicate()[0].decode().splitlines()
    assert printed[printed.index('motors -1 1') + 1] == 'motors 0 0'


def test_the_probe_says_what_is_wrong_and_moves_nothing(rig):
    controller = rig.enter_context(BasicController(lambda _: STATE | {'bumped': 'perhaps'}))
    bridge = {'type': 'tcp', 'port': controller.port}
    rig.write({'name': 'rover', 'bridge': bridge}, task=MINIMAL_TASK)
    probe = cba('probe', rig.path)
    assert probe.returncode == 1
    assert "wrong feature 'bumped' must be true or false" in probe.stdout
    assert 'note  no pong' in probe.stdout
    assert controller.acts == []


@pytest.mark.parametrize('streams', [False, True])
def test_the_probe_passes_a_basic_controller(rig, streams):
    controller = rig.enter_context(BasicController(streams=streams, duration=0.1))
    bridge = {'type': 'tcp', 'port': controller.port, **PATIENT}
    rig.write({'name': 'rover', 'bridge': bridge}, task=LONG)
    probe = cba('probe', rig.path, '--move', 'forward')
    assert (probe.returncode, len(controller.acts)) == (0, 3), probe.stdout


def test_the_probe_names_what_urbi_cannot_evaluate(rig):
    aibo = rig.enter_context(UrbiServer({}))
    script = {'features': {'front': 'distance.val'}, 'actions': {'go': 'a', 'turn': 'b'}}
    rig.write({'name': 'aibo', 'bridge': {'type': 'urbi', 'port': aibo.port, **script}})
    assert "wrong URBI cannot evaluate 'distance.val'" in cba('probe', rig.path).stdout
    aibo.values['distance.val'] = '1.000000'
    assert cba('probe', rig.path).returncode == 0


def test_the_aibo_example_senses_acts_in_the_background_and_stops(rig, bench):
    values = {'ball.x': '0.250000', 'ball.y': '-0.100000', 'ball.visible': '1.000000'}
    aibo = rig.enter_context(UrbiServer(values | {'headPan.val': '10.000000'}))
    example = yaml.safe_load((ROOT / 'launch' / 'config' / 'aibo.yaml').read_text())
    settings = example['robots'][0]['bridge'] | {'port': aibo.port, **PATIENT}
    bridge = bench(example['tasks']['chase'], settings)
    bridge.trouble("cannot evaluate 'distance.val': Unknown identifier")
    aibo.values['distance.val'] = '42.000000'
    assert bridge.state() == {'ball_x': 0.25, 'ball_y': -0.1, 'head_pan': 10.0, 'ahead': 42.0}
    assert aibo.commands == ['motors on;', 'robot.stopwalk();', 'robot.stopturn();']

    bridge.act('turn_right')
    eventually(lambda: aibo.running)
    aibo.values['ball.visible'] = '0.000000'
    aibo.finish()
    assert bridge.outcome()[0] == 'ok'
    assert bridge.state()['ball_x'] is None

    bridge.act('stay')
    eventually(lambda: aibo.running)
    aibo.finish('!!! Unknown function')
    assert bridge.outcome() == ('failed', 'Unknown function')

    bridge.act('forward')
    tag = eventually(lambda: aibo.running)
    bridge.stop()
    assert bridge.outcome()[0] == 'stopped'
    assert aibo.commands[3:] == [
        *('robot.turn(-1000),', 'wait(500),', 'robot.walk(1000),'),
        *(f'stop {tag};', 'robot.stopwalk();', 'robot.stopturn();'),
    ]
