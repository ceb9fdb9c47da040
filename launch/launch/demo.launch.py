"""Run a demo, ready to be taught. Its traffic stays on this computer."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction

from cba_bringup import demos
from cba_bringup.launching import actions
from cba_bringup.plan import Role, plan
from cba_lci.demo import Options
from cba_learner.ros.network import confine
from cba_learner.text import truth
from launch import LaunchContext, LaunchDescription


def _processes(context: LaunchContext) -> list[object]:
    name, gui = (context.launch_configurations[key] for key in ('name', 'gui'))
    confine()
    config = demos.write(demos.find(name).configuration(Options()), demos.home(name))
    return actions(plan(config, 'cba', Role.MAIN if truth(gui) else None))


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument('name', default_value='driving', description='The demo.'),
            DeclareLaunchArgument('gui', default_value='true', description='Open the window.'),
            OpaqueFunction(function=_processes),
        ]
    )
