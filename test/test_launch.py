"""The launch files and the plugin, wherever the real ros2 launch and rqt are installed."""

import importlib.util
import os
import signal
import subprocess

import psutil
import pytest
from ament_index_python import get_package_prefix

from cba_lci import Teacher
from cba_learner.ros.runtime import client_runtime
from cba_sim_driving.highway import TASK
from rig import PATIENCE, eventually, unique


def needs(module):
    return pytest.mark.skipif(
        not importlib.util.find_spec(module), reason=f'{module} is not installed'
    )


def start(rig, *command):
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    )
    rig.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
    return process


@needs('launch_ros')
@pytest.mark.parametrize('file', ['fleet', 'demo'])
def test_a_launch_file_runs_a_car_and_restarts_a_dead_node(rig, file):
    name = unique('car') if file == 'fleet' else 'car'
    rig.write({'name': name, 'bridge': {'type': 'driving'}}, task=TASK)
    arguments = [f'config:={rig.path}', 'mode:=cba'] if file == 'fleet' else ['name:=driving']
    launch = start(rig, 'ros2', 'launch', 'cba_bringup', f'{file}.launch.py', *arguments)
    with Teacher(name) as teacher:
        assert teacher.demonstrate('forward', teacher.wait_for_request(PATIENCE)).carried_out
        [lci] = [p for p in psutil.Process(launch.pid).children() if f'lci:{name}' in p.cmdline()]
        lci.kill()
        eventually(lambda: not teacher.status.steered and teacher.status.policy_alive)
        assert (teacher.status.mode, teacher.status.policy.demonstrations) == ('off', 1)
    os.killpg(launch.pid, signal.SIGINT)
    assert 'Traceback' not in launch.communicate(timeout=PATIENCE)[0]


@needs('rqt_gui')
def test_rqt_loads_the_plugin_despite_a_stale_cache(rig):
    ours = get_package_prefix('cba_rqt_gui')
    others = [path for path in os.environ['AMENT_PREFIX_PATH'].split(':') if path != ours]
    before = os.environ | {'AMENT_PREFIX_PATH': ':'.join(others)}
    assert 'cba' not in subprocess.check_output(['rqt', '--list-plugins'], env=before, text=True)

    name = unique('car')
    rig.write({'name': name, 'bridge': {'type': 'driving'}}, task=TASK)
    rig.up()
    start(rig, 'cba', 'teach', '--rqt')
    eventually(lambda: client_runtime()[1].count_subscribers(f'/{name}/status'))
