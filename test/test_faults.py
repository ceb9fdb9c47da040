"""Dead nodes, a full disk and long runs, with real processes."""

import os
import resource
import signal
import subprocess
import sys
import time

import faults
import pytest
import soak

from cba_lci import Refused
from rig import PATIENCE, cba, eventually, unique


def rover(rig):
    name = unique('rover')
    rig.write({'name': name})
    rig.up('non_interactive')
    robot, teacher = rig.robot(name, front=1.0), rig.teacher(name)
    assert teacher.wait_for_request(PATIENCE)
    return robot, teacher


def test_random_kills_lose_nothing_and_repeat_nothing():
    counts = faults.run(kills=6, seed=1)
    assert counts['acknowledged'] >= 12 and counts['motions'] >= 12
    assert (counts['lost'], counts['doubled'], counts['repeated']) == (0, 0, 0)


def test_memory_is_flat_over_many_steps():
    _, second, *_, last = soak.run(steps=5000, blocks=5)
    assert all(last[node] - second[node] < 3 for node in ('policy MB', 'lci MB', 'bridge MB'))


def test_a_store_that_cannot_be_written_is_reported_and_moves_nothing(rig):
    robot, teacher = rover(rig)
    name = teacher.robot
    robot.script = [{'front': 2.0}, {'front': 3.0}]
    teacher.demonstrate('go', teacher.wait_for_request(PATIENCE))

    pid, unlimited = rig.process(f'policy:{name}').pid, resource.RLIM_INFINITY
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
    request = teacher.wait_for_request(PATIENCE)
    with pytest.raises(Refused, match=f'{name}.db: .*disk'):
        teacher.demonstrate('turn', request)
    eventually(lambda: 'the store cannot be written' in teacher.status.cause)
    assert robot.actions == ['go']

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert teacher.demonstrate('turn', request).carried_out
    assert [d.action for d in rig.stored(name)] == ['go', 'turn']


def test_a_call_that_is_sent_again_is_stored_and_carried_out_once(rig):
    robot, teacher = rover(rig)
    policy = rig.process(f'policy:{teacher.robot}')
    policy.send_signal(signal.SIGSTOP)
    answer = teacher.background.demonstrate('go', teacher.wait_for_request(PATIENCE))
    time.sleep(1.8)  # The teacher and the control loop have each sent their call again by then.
    policy.send_signal(signal.SIGCONT)
    assert answer.result().carried_out
    eventually(lambda: robot.actions)
    rig.down()
    assert (len(rig.stored(teacher.robot)), robot.actions) == (1, ['go'])


@pytest.mark.parametrize('ending', [signal.SIGINT, signal.SIGTERM])
def test_a_node_that_is_told_to_end_stops_its_robot_first(rig, capfd, ending):
    robot, teacher = rover(rig)
    teacher.demonstrate('go', teacher.wait_for_request(PATIENCE))
    eventually(lambda: robot.bridge.busy)
    for kind in ('lci', 'policy'):
        node = rig.process(f'{kind}:{teacher.robot}')
        node.send_signal(ending)
        assert node.wait(PATIENCE) == 0 and robot.halts == 1
    assert 'Traceback' not in capfd.readouterr().err


def test_a_large_import_goes_through_the_running_node(rig, tmp_path):
    _, teacher = rover(rig)
    rows = tmp_path / 'rows.csv'
    rows.write_text('front,action\n' + ''.join(f'{n},go\n' for n in range(20_000)))
    done = cba('demos', 'import', rig.path, teacher.robot, rows)
    assert (done.stdout, done.stderr) == ('Stored 20000; 20000 in force.\n', '')


def test_a_node_has_one_numerical_thread():
    program = (
        'from cba_learner import process\n'
        'def main():\n'
        '    import sklearn.ensemble, threadpoolctl\n'
        "    print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})\n"
        'process.run(main)\n'
    )
    plain = {name: value for name, value in os.environ.items() if 'NUM_THREADS' not in name}
    assert subprocess.check_output([sys.executable, '-c', program], env=plain) == b'{1}\n'
