"""Bags, Gymnasium, ir-sim, and a bridge type of someone else's."""

import csv
import importlib.util
import io
import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import Float64

from bridge_bench import configure
from cba_lci.ros.watcher import Watcher
from cba_learner import plugins
from cba_learner.errors import InputError
from cba_robot_bridges.stack.interfaces import type_name
from rig import PATIENCE, cba, eventually
from ros_stack import Stack, scan

ROOT = Path(__file__).parent.parent
TASK = {'features': ['front', 'last_action'], 'actions': ['forward', 'left']}
BRIDGE = {
    'type': 'ros',
    'features': {'front': {'topic': 'scan', 'sector': [-0.5, 0.5]}},
    'actions': {
        'forward': {'velocity': {'x': 0.2}, 'duration': 0.5},
        'left': {'velocity': {'yaw': 1.5}, 'duration': 0.5},
    },
}
POLE = {'features': ['x', 'speed', 'angle', 'spin'], 'actions': ['left', 'right']}


def twist(x, yaw):
    return Twist(linear=Vector3(x=x), angular=Vector3(z=yaw))


def record(path, storage, entries):
    """Write a bag of messages that rclpy has serialized, each with its seconds and its topic."""
    rosbag2 = pytest.importorskip('rosbags.rosbag2', reason='the optional rosbags is not installed')
    from rosbags.typesys import Stores, get_typestore

    types = get_typestore(Stores.ROS2_JAZZY)
    with rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage]) as bag:
        kinds = {topic: type_name(type(message)) for _, topic, message in entries}
        links = {t: bag.add_connection(t, kind, typestore=types) for t, kind in kinds.items()}
        for seconds, topic, message in entries:
            bag.write(links[topic], int((1000 + seconds) * 1e9), serialize_message(message))
    return path


@pytest.mark.parametrize(('storage', 'stamped'), [('MCAP', True), ('SQLITE3', False)])
def test_a_bag_gives_the_state_before_each_velocity_with_the_nearest_action(
    tmp_path, storage, stamped
):
    drive = [
        (0.0, None, twist(0.2, 0.0)),  # Nothing has been sensed yet.
        (1.0, 3.0, twist(0.0, 0.0)),  # The teacher has not begun.
        (2.0, 2.0, twist(0.18, 0.4)),
        (2.2, 1.9, twist(0.18, 0.0)),  # Still the same step.
        (2.6, 1.5, twist(0.25, 0.0)),
        (2.8, 0.5, twist(0.05, 1.0)),
        (9.0, None, twist(0.2, 0.0)),  # The scan is stale.
    ]
    entries = []
    for seconds, distance, velocity in drive:
        entries += [(seconds, '/laser', scan(distance))] if distance else []
        command = TwistStamped(twist=velocity) if stamped else velocity
        entries.append((seconds + 0.01, '/cmd_vel', command))
    bag = record(tmp_path / 'drive', storage, entries)
    robot = configure(tmp_path, TASK, BRIDGE, remap=['scan:=/laser'])
    place = tmp_path / 'robot.yaml', robot.name
    assert '3 in force' in cba('demos', 'import', *place, bag).stdout
    [file] = [path for path in bag.iterdir() if path.suffix != '.yaml']
    assert '3 in force' in cba('demos', 'import', *place, file).stdout
    rows = csv.DictReader(io.StringIO(cba('demos', 'export', *place).stdout))
    assert [(row['front'], row['action']) for row in rows] == [
        *(('2.0', 'forward'), ('1.5', 'forward'), ('0.5', 'left'))
    ]


def test_a_bag_that_cannot_serve_says_why(tmp_path):
    robot = configure(tmp_path, TASK, BRIDGE, name='rover')

    def refused(bag, words):
        with pytest.raises(InputError, match=words):
            robot.bridge_type.recorded(robot.bridge, robot.task, robot.name, bag)

    go = 5, '/rover/cmd_vel', twist(0.2, 0.0)
    misnamed = record(tmp_path / 'a', 'MCAP', [(0, '/rover/scan2', scan(1.0)), go])
    refused(misnamed, "did you mean '/rover/scan2'")
    stale = record(tmp_path / 'b', 'MCAP', [(0, '/rover/scan', scan(1.0)), go])
    refused(stale, 'no demonstration: .* in the last 1 s on /rover/scan')
    file = stale / 'b.mcap'
    file.write_bytes(file.read_bytes()[:-100])
    refused(stale, 'cannot be read as a ROS 2 bag')


def test_gymnasium_steps_once_for_each_action_and_publishes_frames_and_returns(rig, bench):
    gymnasium = pytest.importorskip('gymnasium', reason='the optional gymnasium is not installed')
    pytest.importorskip('pygame', reason='the optional pygame is not installed')
    stack = rig.enter_context(Stack())
    frames, returns = stack.record('image', Image), stack.record('episode_return', Float64)
    bridge = bench(POLE, {'type': 'gymnasium', 'env': 'CartPole-v1', 'seed': 3}, name=stack.name)
    frame = eventually(lambda: frames)[0]
    assert (frame.encoding, frame.width, len(frame.data)) == ('rgb8', 600, 600 * 400 * 3)

    twin, steps, ended = gymnasium.make('CartPole-v1'), 0, False
    seen, _ = twin.reset(seed=3)
    while not ended:
        assert list(bridge.state().values()) == seen.tolist()
        bridge.act('right')
        assert bridge.outcome()[0] == 'ok'
        seen, _, ended, *_ = twin.step(1)
        steps += 1
    assert eventually(lambda: returns)[0].data == steps
    assert list(bridge.state().values()) == twin.reset()[0].tolist()


def test_a_direct_gymnasium_robot_runs_alone_and_its_frames_reach_the_window(rig):
    pytest.importorskip('gymnasium', reason='the optional gymnasium is not installed')
    pytest.importorskip('pygame', reason='the optional pygame is not installed')
    stack = rig.enter_context(Stack())
    returns = stack.record('episode_return', Float64)
    bridge = {'type': 'gymnasium', 'env': 'CartPole-v1', 'rate': 0}
    robot = {'name': stack.name, 'bridge': bridge, 'direct': True, 'when_unfamiliar': 'act'}
    rig.write(robot, task=POLE)
    with rig.config.robot(stack.name).policy.open() as policy:
        policy.teach([0, 0, 0, 0], 'left')
    rig.up('autonomous')
    eventually(lambda: len(returns) > 3)
    teacher = rig.teacher(stack.name)
    watcher = rig.enter_context(closing(Watcher(teacher)))
    _, frame = eventually(lambda: watcher.pictures)[0]
    assert (frame.encoding, frame.width, frame.height) == ('rgb8', 600, 400)
    assert teacher.stop(PATIENCE)


@pytest.mark.parametrize(
    ('env', 'complaint'),
    [
        ('CartPol-v1', 'Did you mean'),
        ('Pendulum-v1', 'needs discrete actions'),
        ('MountainCar-v0', 'has 3 actions, but the task 2'),
        ('Blackjack-v1', 'needs a vector'),
    ],
)
def test_an_environment_that_does_not_fit_is_refused(bench, env, complaint):
    pytest.importorskip('gymnasium', reason='the optional gymnasium is not installed')
    with pytest.raises(InputError, match=complaint):
        bench(POLE, {'type': 'gymnasium', 'env': env})


@pytest.mark.parametrize(
    ('library', 'script', 'arguments', 'result'),
    [
        ('irsim', 'teach_turtlebot.py', ['--budget=10', '--steps=0'], {'collided': False}),
        ('Box2D', 'teach_lander.py', ['--budget=20', '--episodes=1'], {'episodes': 1}),
    ],
)
def test_the_scripted_examples_run(library, script, arguments, result):
    if not importlib.util.find_spec(library):
        pytest.skip(f'the optional {library} is not installed')
    command = [sys.executable, ROOT / 'cba_robot_bridges' / 'examples' / script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout).items() >= result.items()


def test_the_guides_own_bridge_type_is_found_by_its_entry_point(tmp_path, monkeypatch, rig, bench):
    guide = (ROOT / 'docs' / 'robots' / 'own-bridge.md').read_text()
    (tmp_path / 'my_lift.py').write_text(re.search(r'```python\n(.*?)```', guide, re.DOTALL)[1])
    (installed := tmp_path / 'my_lift-1.0.dist-info').mkdir()
    (installed / 'METADATA').write_text('Name: my_lift\nVersion: 1.0\n')
    (installed / 'entry_points.txt').write_text('[cba.bridges]\nlift = my_lift:LiftBridge\n')
    monkeypatch.syspath_prepend(tmp_path)
    plugins.registered.cache_clear()
    rig.callback(plugins.registered.cache_clear)
    bridge = bench({'features': ['floor'], 'actions': ['up', 'down']}, {'type': 'lift', 'floor': 2})
    bridge.act('up')
    assert bridge.outcome()[0] == 'ok'
    assert bridge.state() == {'floor': 3}
