"""The executable `world`: a team's world in real time, with a TCP controller for each robot."""

from __future__ import annotations

import argparse
import time
from contextlib import ExitStack, closing

from cba_lci.ros.conversions import picture_message
from cba_learner import process
from cba_learner.ros.endpoints import NEWEST, publisher
from cba_learner.ros.runtime import Runtime
from cba_msgs import msg
from cba_sim_teams.controller import Controller
from cba_sim_teams.demo import DEMOS
from cba_sim_teams.live import LiveWorld

_FRAME = 0.05
# A process that was held up must not make the robots jump.
_LONGEST_FRAME = 0.25
# At the end, the bridges get so many seconds to stop their robots and hang up.
_LINGER = 2.0


class WorldNode:
    """Publishes: picture, in each robot's namespace, while someone looks."""

    def __init__(self, runtime: Runtime, world: LiveWorld, robots: dict[str, Controller]) -> None:
        node = runtime.node('world')
        self._runtime = runtime
        self._world = world
        self._controllers = list(robots.values())
        self._pictures = [
            publisher(node, msg.Picture, f'{name}/picture', NEWEST) for name in robots
        ]
        self._last = time.monotonic()
        self._frame()

    def _frame(self) -> None:
        self._runtime.later(_FRAME, self._frame)
        before, self._last = self._last, time.monotonic()
        for controller in self._controllers:
            controller.poll()
        self._world.advance(min(self._last - before, _LONGEST_FRAME))
        for robot, pictures in enumerate(self._pictures):
            if pictures.get_subscription_count():
                pictures.publish(picture_message(self._world.draw(robot)))


def main() -> None:
    """Simulate a team task."""
    process.run(_simulate)


def _simulate() -> None:
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument('task', choices=DEMOS)
    parser.add_argument(
        'robots', nargs='+', type=_place, help='NAME:PORT, in the order of the cast'
    )
    parser.add_argument('--seed', type=int, default=0)
    own, ros_args = process.split_arguments()
    arguments = parser.parse_args(own)
    demo = DEMOS[arguments.task]()
    demo.cast(len(arguments.robots))
    endings: list[int] = []
    with ExitStack() as stack:
        robots = {
            name: stack.enter_context(closing(Controller(port))) for name, port in arguments.robots
        }
        runtime = stack.enter_context(closing(Runtime(ros_args)))
        WorldNode(runtime, LiveWorld(demo.WORLD, arguments.seed, list(robots.values())), robots)
        process.on_ending(endings.append)
        runtime.spin(until=lambda: bool(endings))
        end = time.monotonic() + _LINGER
        runtime.spin(
            until=lambda: time.monotonic() > end or not any(c.connected for c in robots.values())
        )


def _place(text: str) -> tuple[str, int]:
    name, port = text.split(':')
    return name, int(port)
