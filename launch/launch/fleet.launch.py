"""Run the robots of a configuration file."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction

from cba_bringup.config import Config
from cba_bringup.launching import actions
from cba_bringup.plan import Role, plan
from cba_learner.text import truth
from launch import LaunchContext, LaunchDescription


def _processes(context: LaunchContext) -> list[object]:
    given = context.launch_configurations
    window = Role.HELPER if truth(given['gui']) else None
    return actions(plan(Config.load(given['config']), given['mode'], window, given['only'].split()))


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument('config', description='The YAML or XML configuration.'),
            DeclareLaunchArgument(
                'mode', default_value='off', description='The mode to set, once.'
            ),
            DeclareLaunchArgument('gui', default_value='false', description='Open the window too.'),
            DeclareLaunchArgument(
                'only', default_value='*', description='The robots, policies or nodes to run here.'
            ),
            OpaqueFunction(function=_processes),
        ]
    )
