"""A robot on one host and its teacher on another, in network namespaces joined by one cable.

Run as a script, this file is the teacher's host.
"""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from cba_lci import NoReply, Refused, Teacher
from rig import PATIENCE, Rig, eventually


def test_teaching_survives_a_cut_link(tmp_path):
    probe = 'unshare --net ip link add one type veth peer name two'
    tried = subprocess.run(probe, shell=True, capture_output=True, text=True, check=False)
    if tried.returncode:
        pytest.skip(f'cannot make network namespaces: {tried.stderr.strip()}')
    network = {k: v for k, v in os.environ.items() if not k.endswith('_DEFAULT_PROFILES_FILE')}
    network |= {'CBA_NETWORK': '1', 'ROS_AUTOMATIC_DISCOVERY_RANGE': 'SUBNET'}
    # Two namespaces of one machine would otherwise talk through shared memory.
    network |= {'FASTDDS_BUILTIN_TRANSPORTS': 'UDPv4'}
    command = ['unshare', '--net', sys.executable, __file__, tmp_path]
    subprocess.run(command, env=network, check=True, timeout=200)


def shell(script, *inside):
    subprocess.run([*inside, 'sh', '-ec', script], check=True)


def started(stack, *command):
    child = stack.enter_context(subprocess.Popen(command))
    stack.callback(child.terminate)
    return child


def teach_across(folder, stack):
    host = started(stack, 'unshare', '--net', 'sleep', '200')
    eventually(lambda: os.readlink(f'/proc/{host.pid}/ns/net') != os.readlink('/proc/self/ns/net'))
    there = 'nsenter', f'--net=/proc/{host.pid}/ns/net'
    address = 'ip link set lo up; ip addr add 192.0.2.{}/24 dev cable; ip link set cable up'
    shell(f'ip link add cable type veth peer name cable netns {host.pid}')
    shell(address.format(1))
    shell(address.format(2), *there)
    # Fast DDS looks for running links only as it starts.
    for inside in ((), there):
        shell('until ip link show cable | grep -q "state UP"; do sleep 0.05; done', *inside)

    rig = Rig(folder)
    task = {'features': ['centre_lane'], 'actions': ['forward']}
    rig.write({'name': 'car', 'bridge': {'type': 'driving'}}, task=task)
    started(stack, *there, 'timeout', '190', 'cba', 'up', rig.path, '--only', 'car')
    teacher = Teacher('car', timeout=2 * PATIENCE)
    teacher.set_mode('non_interactive')
    teacher.demonstrate('forward', teacher.wait_for_request(PATIENCE))
    request = teacher.wait_for_request(PATIENCE)

    shell('ip link set cable down', *there)
    eventually(lambda: teacher.status.phase == 'disconnected')
    with pytest.raises(NoReply):
        teacher.background.demonstrate('forward', request).result()
    shell('ip link set cable up', *there)

    # The answer that got no reply may arrive at any time before the next one. It is then stored,
    # and ends its request, but moves nothing.
    again = teacher.wait_for_request(2 * PATIENCE)
    try:
        reply = teacher.demonstrate('forward', again)
    except Refused as refusal:
        assert 'already been answered' in str(refusal) and again.step == request.step
        again = teacher.wait_for_request(PATIENCE)
        assert teacher.status.steps == 1, 'the robot held still'
        reply = teacher.demonstrate('forward', again)
    assert reply.carried_out and teacher.status.steps == 2, 'only this answer moved it'
    steps = [demonstration.step for demonstration in rig.stored('car')]
    assert len(steps) == len(set(steps)) and {request.step, again.step} <= set(steps[1:])


if __name__ == '__main__':
    with ExitStack() as stack:
        teach_across(Path(sys.argv[1]), stack)
