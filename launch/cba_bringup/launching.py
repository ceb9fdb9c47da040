"""Carrying out a plan with ros2 launch."""

from __future__ import annotations

from typing import Any

from launch.actions import Shutdown
from launch_ros.actions import Node

from cba_bringup.plan import BAD_INPUT, Process, Role


def actions(processes: list[Process]) -> list[Any]:
    """Return a launch action for each process."""
    return [_action(process) for process in processes]


def _action(process: Process) -> Any:
    def on_exit(event: Any, context: Any) -> Any:
        fatal = process.role is Role.MAIN or event.returncode == BAD_INPUT
        return (
            Shutdown(reason=f'{process.label} ended') if fatal and not context.is_shutdown else None
        )

    return Node(
        package=process.package,
        executable=process.executable,
        exec_name=process.label,
        arguments=list(process.arguments),
        output='screen',
        respawn=process.role is Role.NODES,
        respawn_delay=1.0,
        on_exit=on_exit,
    )
