"""TCP controllers, taught through real node processes."""

import pytest

from controllers import MINIMAL_TASK, STATE, BasicController
from rig import PATIENCE, eventually, unique


def start(rig, controller, **settings):
    name = unique('rover')
    bridge = {'type': 'tcp', 'host': '127.0.0.1', 'port': controller.port}
    rig.write({'name': name, 'bridge': bridge, **settings}, task=MINIMAL_TASK)
    rig.up()
    return rig.teacher(name)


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
