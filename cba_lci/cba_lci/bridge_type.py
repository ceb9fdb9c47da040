"""Kinds of robot that a configuration can name. Each registers in the entry points cba.bridges."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from cba_lci.bridge import Driver
from cba_learner.errors import InputError
from cba_learner.records import Demonstration
from cba_learner.schema import Schema
from cba_learner.task import Task


@dataclass(frozen=True)
class Host:
    """What a bridge node lends its driver.

    `node` is its rclpy node. `later(seconds, callback)` and, from any thread, `post(callback)`
    call back in the thread that the driver must use to reach its bridge.
    """

    robot: str
    task: Task
    folder: Path
    node: Any
    later: Callable[[float, Callable[[], None]], None]
    post: Callable[[Callable[[], object]], None]


class BridgeType(ABC):
    """Checking a configuration imports this, so it leaves slow imports to `driver`."""

    # The keys of a robot's `bridge` beside `type`, each with its schema, and those that it needs.
    properties: ClassVar[dict[str, Schema]] = {}
    required: ClassVar[list[str]] = []

    def check(self, settings: dict[str, Any], task: Task) -> None:  # noqa: B027
        """Raise an InputError if settings fit their schema, but not each other or the task."""

    def recorded(
        self,
        settings: dict[str, Any],
        task: Task,
        robot: str,
        source: Path,
        ros_args: Sequence[str] = (),
    ) -> list[Demonstration]:
        """Return the demonstrations in a recording that is no CSV file, such as a bag.

        `ros_args` are those of the robot's bridge node, with its remappings.
        """
        raise InputError(f'{source}: this kind of robot can import only CSV files')

    @abstractmethod
    def driver(self, settings: dict[str, Any], host: Host) -> Driver:
        """Make the driver for one robot."""
