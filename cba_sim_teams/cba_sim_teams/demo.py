"""The demos `ball_sorting`, `beacon_homing` and `playground`."""

from __future__ import annotations

import json
from typing import Any, ClassVar

from cba_lci.demo import FOREVER, Demo, Options, Stage
from cba_lci.lesson import alone
from cba_learner.errors import InputError
from cba_learner.task import Task
from cba_sim_teams import lockstep
from cba_sim_teams.ball_sorting import BallSorting
from cba_sim_teams.beacon_homing import BeaconHoming
from cba_sim_teams.controller import Controller, free_ports
from cba_sim_teams.playground import Playground
from cba_sim_teams.world import Role, World

# In lock-step, a turn must not wait for the next round of shared measurements.
_AT_ONCE = 1e-6


class TeamDemo(Demo):
    """Each robot is a TCP controller behind its own bridge. `run` follows `configuration`."""

    NAME: ClassVar[str]
    WORLD: ClassVar[type[World]]
    # Whether like robots share a policy by default, and whether fewer robots can do the task.
    SHARED = SCALES = False
    SETTINGS: ClassVar[dict[str, Any]] = {}

    def configuration(self, options: Options) -> dict[str, Any]:
        cast = self.cast(options.robots)
        self._ports = free_ports(len(cast))
        tasks = json.loads(json.dumps(self.WORLD.TASKS))
        robots: list[dict[str, Any]] = [
            {
                'name': role.name + options.suffix,
                'task': role.task,
                'team': role.team + options.suffix,
                'policy': policy + options.suffix,
                'seed': options.seed,
                'bridge': {'type': 'tcp', 'port': port},
                **self.SETTINGS,
            }
            for role, policy, port in zip(cast, self.policies(options), self._ports, strict=True)
        ]
        if options.scripted:
            _make_patient(tasks, robots)
            return {'tasks': tasks, 'robots': robots}
        places = [f'{robot["name"]}:{robot["bridge"]["port"]}' for robot in robots]
        arguments = [self.NAME, *places, '--seed', str(options.seed)]
        world = {'package': 'cba_sim_teams', 'executable': 'world', 'arguments': arguments}
        return {'tasks': tasks, 'robots': robots, 'programs': [{'name': 'world'} | world]}

    def run(self, options: Options, stage: Stage) -> dict[str, Any]:
        from cba_sim_teams.ros.pupil import TcpPupil

        cast = self.cast(options.robots)
        team = lockstep.Lockstep(self.WORLD, len(cast), options.seed)
        pupils = []
        for role, seat, port in zip(cast, team.seats, self._ports, strict=True):
            controller = Controller(port)
            stage.afterwards(controller.close)
            pupils.append(TcpPupil(role.name + options.suffix, seat.task, controller, stage.check))

        def show_all() -> None:
            for pupil, seat in zip(pupils, team.seats, strict=True):
                pupil.show(seat.own)

        team.on_episode, team.progress = show_all, stage.progress
        figures = team.teach(pupils, self.policies(options), options.habits, options.budget)
        failures = team.evaluate([alone(pupil) for pupil in pupils])
        outcome = {'episodes': len(failures), 'success_rate': failures.count('') / len(failures)}
        return figures | {'policies': len(set(self.policies(options)))} | outcome

    def policies(self, options: Options) -> list[str]:
        """Name each robot's policy."""
        cast = self.cast(options.robots)
        if options.shared and len({role.kind for role in self.WORLD.CAST}) == len(self.WORLD.CAST):
            raise InputError(
                f'no two robots of {self.NAME} behave alike, so none can share a policy'
            )
        shared = self.SHARED if options.shared is None else options.shared
        return [role.kind if shared else role.name for role in cast]

    def cast(self, robots: int | None) -> tuple[Role, ...]:
        """Return so many robots, by default all, or refuse a number that cannot do the task."""
        most = len(self.WORLD.CAST)
        robots = robots or most
        if robots > most or (robots < most and not self.SCALES):
            raise InputError(
                f'{self.NAME} takes {"up to " * self.SCALES}{most} robots, not {robots}'
            )
        return self.WORLD.CAST[:robots]


class BallSortingDemo(TeamDemo):
    """Two QRIOs, each with a policy of its own."""

    NAME, WORLD = 'ball_sorting', BallSorting


class BeaconHomingDemo(TeamDemo):
    """Up to seven AIBOs, which by default share a policy."""

    NAME, WORLD = 'beacon_homing', BeaconHoming
    SHARED = SCALES = True
    # Leaving a full beacon is one step in hundreds, yet an episode fails without it.
    SETTINGS: ClassVar[dict[str, Any]] = {'ask': {'type': 'auto', 'tolerated_error': 0.005}}


class PlaygroundDemo(TeamDemo):
    """Two QRIOs and four AIBOs. Classmates can share a policy."""

    NAME, WORLD = 'playground', Playground


DEMOS = {demo.NAME: demo for demo in (BallSortingDemo, BeaconHomingDemo, PlaygroundDemo)}


def _make_patient(tasks: dict[str, Any], robots: list[dict[str, Any]]) -> None:
    for task in tasks.values():
        for feature in task['features']:
            if 'from' in feature:
                feature['from']['max_age'] = FOREVER
        for action in task['actions']:
            action['timeout'] = FOREVER
    for robot in robots:
        robot |= {'state_timeout': FOREVER, 'when_unfamiliar': 'act'}
        if any(f.share and f.continuous for f in Task(tasks[robot['task']]).features):
            robot['share_interval'] = _AT_ONCE
        robot['bridge']['silence'] = FOREVER
