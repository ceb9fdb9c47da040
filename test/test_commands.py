"""The cba command, as users run it."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
from random import Random

import psutil
import pytest

from cba_lci import Teacher
from cba_sim_driving.highway import TASK
from rig import PATIENCE, cba, eventually, unique

ROWS = 'front,action\n' + ''.join(
    f'{n / 10},{"go" if n > 20 or n == 5 else "turn"}\n' for n in range(40)
)


@pytest.fixture
def taught(rig, tmp_path):
    rig.write({'name': 'rover'})
    (tmp_path / 'rows.csv').write_text(ROWS)
    assert cba('demos', 'import', rig.path, 'rover', tmp_path / 'rows.csv').returncode == 0
    return lambda verb, *more: cba('demos', verb, rig.path, 'rover', *more)


def test_the_driving_demo_meets_the_first_paper():
    figures = json.loads(cba('demo', '--headless', '--json').stdout)
    assert figures['robots'] == 1 and figures['demonstrations'] <= 500
    assert figures['collision_rate'] <= 0.019 and figures['lane_distance'] <= 0.15


def test_a_seed_reproduces_a_replay(tmp_path):
    rng, log = Random(0), tmp_path / 'log.csv'
    states = [(rng.random(), rng.random()) for _ in range(400)]
    log.write_text(''.join(f'{a},{b},{"go" if a > 0.5 else "turn"}\r\n' for a, b in states))
    options = ('--json', '--seed', 4, '--budget', 30, '--teacher', 'watchful')
    first, second = (json.loads(cba('replay', log, *options).stdout) for _ in range(2))
    assert first == second
    assert first['demonstrations'] <= 30 and first['error_rate'] <= 0.1


def test_demonstrations_are_listed_and_edited(taught):
    [slip] = [
        row
        for row in csv.DictReader(taught('list', '--flagged').stdout.splitlines())
        if row['front'] == '0.5'
    ]
    assert (slip['action'], slip['suggested']) == ('go', 'turn')
    assert taught('relabel', '--numbers', slip['number'], '--to', 'turn').returncode == 0
    way_back = taught('retract', '--action', 'turn', '--since', '1h').stdout.split(': cba ')[1]
    assert 'turn' not in taught('export').stdout
    assert cba(*shlex.split(way_back)).returncode == 0
    assert sorted(taught('export').stdout.split()) == sorted(
        ROWS.replace('0.5,go', '0.5,turn').split()
    )
    assert taught('events').stdout == 'time,robot,kind,step,details\n'


def test_bad_input_has_a_cause_no_traceback_and_no_effect(rig, taught, tmp_path):
    (tmp_path / 'bad.csv').write_text('front,action\n9,go\nnan,go\n')
    (tmp_path / 'bad.yaml').write_text(rig.path.read_text().replace('unit: m', 'unit: cm'))
    (tmp_path / 'k.yaml').write_text(
        rig.path.read_text().replace('threshold: 0.5', 'threshold: high')
    )
    for done, cause in [
        (taught('import', tmp_path / 'bad.csv'), 'bad.csv:3'),
        (taught('retract'), 'say which'),
        (taught('retract', '--numbers', 1, 99), 'no demonstration 99'),
        (cba('check', tmp_path / 'bad.yaml'), "'front' was recorded in m"),
        (cba('check', tmp_path / 'none.yaml'), 'No such file'),
        (cba('up', tmp_path / 'k.yaml'), "'high'"),
        (cba('up', rig.path, '--mode', 'cab'), "did you mean 'cba'"),
        (cba('demo', 'drivng'), "did you mean 'driving'"),
        (cba('replay', tmp_path / 'rows.csv'), 'none is held out'),
        (cba('report', rig.path, '-o', tmp_path / 'rover.db'), 'must end in .html'),
    ]:
        assert done.returncode == 2 and cause in done.stderr and 'Traceback' not in done.stderr
    assert taught('export').stdout == ROWS


def test_checking_imports_neither_ros_nor_scikit_learn(rig):
    rig.write({'name': 'rover'})
    program = 'from cba_cli.main import main; main()'
    command = [sys.executable, '-X', 'importtime', '-c', program, 'check', rig.path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert 'valid' in done.stdout and 'sklearn' not in done.stderr and 'rclpy' not in done.stderr


def test_the_report_needs_only_the_store_and_keeps_text_as_text(rig, tmp_path):
    odd = '<script>alert(1)</script>'
    rig.write({'name': 'rover'}, task={'features': [odd], 'actions': ['turn', odd]})
    with rig.config.robot('rover').policy.open() as policy:
        for n in range(40):
            policy.teach([n], odd if n > 20 else 'turn')
    rig.path.unlink()
    assert cba('report', tmp_path / 'rover.db', '-o', tmp_path / 'page.html').returncode == 0
    page = (tmp_path / 'page.html').read_text()
    assert '<script' not in page and 'http' not in page
    assert '&lt;/script&gt; ≤ 20.5</td><td>turn' in page and 'Teaching is not finished' in page


def _alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    ('ending', 'ready'),
    [(signal.SIGINT, False), (signal.SIGINT, True), (signal.SIGTERM, True), (signal.SIGKILL, True)],
)
def test_ending_leaves_no_process_and_no_traceback(rig, ending, ready):
    name = unique('car')
    rig.write({'name': name, 'bridge': {'type': 'driving'}}, task=TASK)
    command = ['cba', 'up', rig.path, '--mode', 'cba', '--gui']
    up = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    rig.callback(up.kill)
    eventually(lambda: len(psutil.Process(up.pid).children()) == 5)
    children = psutil.Process(up.pid).children()
    if ready:
        with Teacher(name) as teacher:
            assert teacher.wait_for_request(PATIENCE)
        sockets = [s for child in _alive(children) for s in child.net_connections()]
        assert {s.laddr.ip for s in sockets} == {'127.0.0.1'}, 'nothing listens beyond loopback'
    os.killpg(up.pid, ending)
    assert 'Traceback' not in up.communicate(timeout=PATIENCE)[1]
    assert up.returncode == (-ending if ending == signal.SIGKILL else 0)
    eventually(lambda: not _alive(children))


def test_a_script_can_stop_its_robot_after_rclpy_has_handled_ctrl_c(rig):
    name = unique('rover')
    rig.write({'name': name})
    rig.up('manual')
    robot = rig.robot(name, front=1.0)
    program = (
        'import signal, time, rclpy; from cba_lci import Teacher\n'
        f'rclpy.init(); teacher = Teacher({name!r}); assert teacher.wait_for_request(30)\n'
        'try:\n    signal.raise_signal(signal.SIGINT); time.sleep(9)\n'
        'except KeyboardInterrupt:\n    time.sleep(0.5); print(teacher.stop(10))\n'
    )
    done = subprocess.run(
        [sys.executable, '-c', program], capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr, robot.halts) == ('True\n', '', 1)
