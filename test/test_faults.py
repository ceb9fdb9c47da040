"""Dead nodes, a full disk and long runs, with real processes."""

import resource

import faults
import pytest
import soak

from cba_lci import Refused
from rig import PATIENCE, eventually, unique


def test_random_kills_lose_nothing_and_repeat_nothing():
    counts = faults.run(kills=6, seed=1)
    assert counts['acknowledged'] >= 12 and counts['motions'] >= 12
    assert (counts['lost'], counts['doubled'], counts['repeated']) == (0, 0, 0)


def test_memory_is_flat_over_many_steps():
    _, second, *_, last = soak.run(steps=5000, blocks=5)
    assert all(last[node] - second[node] < 3 for node in ('policy MB', 'lci MB', 'bridge MB'))


def test_a_store_that_cannot_be_written_is_reported_and_moves_nothing(rig):
    name = unique('rover')
    rig.write({'name': name})
    rig.up('non_interactive')
    robot, teacher = rig.robot(name, front=1.0), rig.teacher(name)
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
