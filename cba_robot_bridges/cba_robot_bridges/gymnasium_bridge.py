"""A Gymnasium environment as a kind of robot."""

from __future__ import annotations

from typing import Any, ClassVar

from cba_lci.bridge import Driver
from cba_lci.bridge_type import BridgeType, Host
from cba_learner.schema import Schema, value
from cba_learner.task import Task
from cba_robot_bridges.extras import need


class GymnasiumBridge(BridgeType):
    """The task's features are the observation's entries, and its actions the environment's."""

    properties: ClassVar[dict[str, Schema]] = {
        'env': value('string', 'Its id, such as LunarLander-v3.', minLength=1),
        'options': value('object', 'Keyword arguments for gymnasium.make.', default={}),
        'seed': value('integer', 'Seeds the first episode.', minimum=0, default=0),
        'rate': value(
            'number',
            "The most steps a second, or 0 for no limit. By default the environment's frame rate.",
            minimum=0,
        ),
    }
    required: ClassVar[list[str]] = ['env']

    def check(self, settings: dict[str, Any], task: Task) -> None:
        need('gymnasium', 'this bridge')

    def driver(self, settings: dict[str, Any], host: Host) -> Driver:
        from cba_robot_bridges.episodes import Episodes
        from cba_robot_bridges.ros.gymnasium_driver import GymnasiumDriver

        episodes = Episodes(settings['env'], settings['options'], settings['seed'], host.task)
        return GymnasiumDriver(episodes, settings.get('rate', episodes.frame_rate), host)
