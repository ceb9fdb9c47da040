"""What a fleet costs one scripted teacher, who takes time to answer and to switch robots.

The robots do beacon homing, up to seven to an arena. The real control loops, bridges, radios and
policies run in this process, on a simulated clock.
"""

from __future__ import annotations

import argparse
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

from cba_lci.bridge import Driver
from cba_lci.desk import Desk
from cba_lci.local import LocalPolicy
from cba_lci.loop import ControlLoop
from cba_lci.ranking import rank
from cba_lci.records import Call
from cba_lci.settings import Settings
from cba_lci.team_bridge import TeamBridge
from cba_learner import Policy, Task
from cba_sim_teams.beacon_homing import BeaconHoming
from cba_sim_teams.live import LiveWorld
from cba_sim_teams.lockstep import radios

TASK = Task.from_dict(BeaconHoming.TASKS['aibo'])
# Seconds: one tick, one answer, turning to another robot, and one point of the autonomy curve.
TICK, ANSWER, SWITCH, BIN = 0.5, 2.0, 1.0, 60


class Robot(Driver):
    """A control loop with its bridge, and the world's port to them."""

    def __init__(self, name, policy, radio, clock):
        self.action = None
        self.port = LocalPolicy(policy)
        self.loop = ControlLoop(
            name, TASK, self.port, lambda c: self.bridge.receive(c), clock, Random(), Settings()
        )
        TeamBridge(TASK, self, self.loop.receive, clock, Random(), radio)
        self.desk = Desk(self.loop)
        self.waited = 0.0
        self.loop.switch('cba')

    def act(self, action, timeout):
        self.action = action

    def halt(self):
        self.action = None
        self.bridge.halted()

    def report(self, features):
        self.bridge.sense(features)

    def done(self, ok=True):
        self.action = None
        self.bridge.finish(ok, state_follows=True)

    @property
    def waiting(self):
        return self.loop.step is not None and self.loop.step.asked_at is not None


@dataclass
class Run:
    """One lesson. `order` is ranked, or arbitrary."""

    size: int
    shared: bool
    order: str
    seed: int
    now: float = 1.0
    teacher_time: float = 0.0
    longest: float = 0.0
    autonomy: list[float] = field(default_factory=list)

    def play(self, seconds):
        self.rng, common = Random(self.seed), Policy(TASK, seed=self.seed)
        self.robots, self.arenas, self.policies = {}, [], [common]
        for first in range(0, self.size, 7):
            self._add_arena(first, min(7, self.size - first))
        self.current, self.busy_until, self.seen = None, 0.0, None
        before = 0, 0
        for tick in range(1, int(seconds / TICK) + 1):
            self.now += TICK
            for arena in self.arenas:
                arena.advance(TICK)
            for robot in self.robots.values():
                robot.bridge.tick()
                robot.port.tell(robot.loop)
                robot.loop.link.tick()
                if robot.waiting:
                    robot.waited += TICK
                    self.longest = max(self.longest, self.now - robot.loop.step.asked_at)
            self._teach()
            if tick * TICK % BIN == 0:
                histories = [robot.loop.history for robot in self.robots.values()]
                after = sum(h.autonomous_steps for h in histories), sum(h.steps for h in histories)
                self.autonomy.append((after[0] - before[0]) / max(after[1] - before[1], 1))
                before = after
        return self

    def _add_arena(self, first, count):
        def clock():
            return self.now

        members = []
        made = radios(BeaconHoming, count, clock, lambda to, word: members[to].bridge.hear(word))
        for index, (_, radio) in enumerate(made):
            self.policies += [] if self.shared else [Policy(TASK, seed=self.seed)]
            members.append(Robot(f'aibo_{first + index}', self.policies[-1], radio, clock))
        self.robots |= {robot.loop.robot: robot for robot in members}
        self.arenas.append(LiveWorld(BeaconHoming, f'{self.seed} {first}', members))

    def _teach(self):
        """Finish the answer under way, and turn to the next request."""
        if self.seen:
            robot = self.robots[self.current]
            self.teacher_time += TICK
            if self.now < self.busy_until:
                return
            status, self.seen = robot.loop.status(), None
            if status.request:
                action = self.arenas[0].world.right_action(0, status.state)
                robot.desk.demonstrate(Call(), status.step, status.state, action, lambda _: None)
        statuses = {name: r.loop.status() for name, r in self.robots.items() if r.waiting}
        waiting = {name: status for name, status in statuses.items() if status.request}
        if not waiting:
            return
        if self.order == 'arbitrary':
            chosen = self.rng.choice(list(waiting))
        else:
            policy = {'shared_policy': 'aibos' * self.shared}
            chosen = rank({n: (TASK, replace(s, **policy)) for n, s in waiting.items()})[0]
        self.busy_until = self.now + ANSWER + SWITCH * (chosen != self.current)
        self.current, self.seen = chosen, True


def row(runs):
    """Return a row of the table: the means over seeds."""
    first = runs[0]
    figures = [
        mean(sum(map(len, run.policies)) for run in runs),
        mean(run.teacher_time for run in runs),
        mean(robot.waited for run in runs for robot in run.robots.values()),
        mean(max(robot.waited for robot in run.robots.values()) for run in runs),
        mean(run.longest for run in runs),
    ]
    cells = [first.size, 'shared' if first.shared else 'separate', first.order]
    cells += [*(f'{x:.0f}' for x in figures), f'{mean(run.autonomy[-1] for run in runs):.0%}']
    return f'| {" | ".join(map(str, cells))} |'


def plot(results, figure):
    """Draw autonomy over time with ranked requests, as in the second paper's Figure 4."""
    panels = figure.subplots(1, 2, sharey=True)
    for runs in (runs for runs in results if runs[0].order == 'ranked'):
        curve = [100 * mean(points) for points in zip(*(r.autonomy for r in runs), strict=True)]
        minutes = [(n + 1) * BIN / 60 for n in range(len(curve))]
        panels[0 if runs[0].shared else 1].plot(minutes, curve, label=str(runs[0].size))
    for panel, title in zip(panels, ('One shared policy', 'A policy for each'), strict=True):
        panel.set(title=title, xlabel='minutes of teaching', ylim=(0, 100))
    panels[0].set_ylabel('autonomous steps (%)')
    panels[0].legend(title='robots')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--sizes', type=int, nargs='+', default=[1, 3, 5, 7, 20, 50])
    parser.add_argument('--seeds', type=int, default=7)
    parser.add_argument('--minutes', type=int, default=10)
    parser.add_argument('--plot', type=Path, help='a picture to write; needs matplotlib')
    arguments = parser.parse_args()
    if arguments.plot:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, 3.6), layout='constrained')
    print('| Robots | Policies | Order | Demonstrations | Teacher (s) | Mean wait (s) |', end=' ')
    print('Worst robot (s) | Longest request (s) | Final autonomy |\n' + '| --- ' * 9 + '|')
    results = []
    for size in arguments.sizes:
        for shared, order in product((True, False), ('ranked', 'arbitrary')):
            runs = [Run(size, shared, order, seed) for seed in range(arguments.seeds)]
            results.append([run.play(60 * arguments.minutes) for run in runs])
            print(row(runs), flush=True)
    if arguments.plot:
        plot(results, figure)
        figure.savefig(arguments.plot, dpi=100)


if __name__ == '__main__':
    main()
