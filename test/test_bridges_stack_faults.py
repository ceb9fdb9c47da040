"""A robot with a ROS stack, while its real node processes are killed."""

import signal
from contextlib import closing, suppress

from sensor_msgs.msg import CompressedImage

from cba_lci import Refused
from cba_lci.ros.watcher import Watcher
from rig import eventually
from ros_stack import DRIVE, FRONT, GOALS, Navigator, parts, scan


def test_the_robot_stops_whichever_node_dies(rig, stack):
    stack.stream('scan', scan(2.0))
    navigator, speeds = Navigator(stack), stack.base()
    task, bridge = parts(FRONT, DRIVE | GOALS)
    rig.write({'name': stack.name, 'bridge': bridge, 'image': 'camera/image'}, task=task)
    rig.up()
    teacher = rig.teacher(stack.name)
    stack.stream('camera/image', CompressedImage(format='jpeg', data=b'any picture'))
    with closing(Watcher(teacher)) as watcher:
        assert bytes(eventually(lambda: watcher.pictures)[0][1].data) == b'any picture'

    def ask_for(action):
        with suppress(Refused):  # A status may be from before the last restart.
            teacher.set_mode('manual')
            if request := teacher.wait_for_request(0.1):
                teacher.demonstrate(action, request)

    def interrupt(action, running, node, ending, stopped):
        speeds.clear()
        navigator.log.clear()
        eventually(lambda: rig.supervisor.check() and (running() or ask_for(action)))
        process = rig.process(f'{node}:{stack.name}')
        process.send_signal(ending)
        process.wait()
        # A dead control loop or an orderly end must stop the robot with nothing restarted.
        restart = node == 'bridge' and ending == signal.SIGKILL
        eventually(lambda: (not restart or rig.supervisor.check()) and stopped())
        eventually(lambda: rig.supervisor.check() and teacher.status.phase in ('idle', 'waiting'))

    def still():
        return speeds[-1] == 0

    def cancelled():
        return navigator.log == ['began', 'cancelled']

    interrupt('cruise', lambda: any(speeds), 'lci', signal.SIGKILL, still)
    interrupt('run', lambda: navigator.log, 'lci', signal.SIGKILL, cancelled)
    interrupt('cruise', lambda: any(speeds), 'bridge', signal.SIGTERM, still)
    interrupt('cruise', lambda: any(speeds), 'bridge', signal.SIGKILL, still)
    interrupt('run', lambda: navigator.log, 'bridge', signal.SIGKILL, cancelled)
