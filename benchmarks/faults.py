"""Kill nodes at random moments while a script teaches, and count what was lost or repeated."""

from __future__ import annotations

import argparse
import json
import secrets
import threading
import time
from collections import Counter
from contextlib import suppress
from random import Random

from nodes import Controller, configured, wait
from rich.console import Console
from rich.progress import track

from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci import Teacher
from cba_learner import CbaError
from cba_learner.edits import Selection
from cba_learner.ros.network import confine
from cba_learner.store import Store

# Answers take these in turn, so that a motion can be traced to the one answer that asked for it.
ACTIONS = [f'a{number}' for number in range(150)]
KINDS = ('policy', 'lci', 'bridge')


class Script(threading.Thread):
    """Answers every request, and sets the mode again after a restart."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__(daemon=True)
        self.given = 0
        self.acknowledged: list[tuple[int, str]] = []
        self.motions: list[int] = []
        self.teaching = True
        self._teacher = teacher

    def moved(self, action: str, _: float) -> None:
        newest = self.given - 1
        self.motions.append(newest - (newest - ACTIONS.index(action)) % len(ACTIONS))

    def run(self) -> None:
        while self.teaching:
            with suppress(CbaError):
                if self._teacher.status.mode != 'cba':
                    self._teacher.set_mode('cba')
                if request := self._teacher.wait_for_request(0.1):
                    action = ACTIONS[self.given % len(ACTIONS)]
                    self.given += 1
                    if self._teacher.demonstrate(action, request).stored:
                        self.acknowledged.append((request.step, action))


def run(kills: int, seed: int) -> dict[str, float]:
    """Return the counts, and the longest time for which the robot moved with no commander."""
    rng, name = Random(seed), f'rover_{secrets.token_hex(3)}'
    script = Script(teacher := Teacher(name, 'script'))
    controller = Controller(lambda: {'motions': len(script.motions)}, script.moved)
    task = {'features': ['motions'], 'actions': [{'name': a, 'timeout': 60} for a in ACTIONS]}
    # No confidence exceeds this threshold, so every step is queried, asked, stored and learned.
    learner = {'classifier': 'knn', 'ask': {'type': 'fixed', 'threshold': 2}}
    victims = [KINDS[index % len(KINDS)] for index in range(kills)]
    rng.shuffle(victims)
    longest = 0.0

    def make_progress() -> None:
        goal = len(script.motions) + 2
        wait(lambda: supervisor.check() and len(script.motions) >= goal)

    with configured(task, {'name': name, 'bridge': controller.bridge, **learner}) as config:
        with teacher, Supervisor(plan(config)) as supervisor:
            script.start()
            for kind in track(victims, 'Killing nodes', console=Console(stderr=True)):
                controller.duration = 0.01
                make_progress()
                time.sleep(rng.uniform(0, 0.1))
                if long_action := kind != 'policy' and rng.random() < 0.5:
                    controller.duration = 60
                    wait(lambda: controller.moving)
                [victim] = [
                    p for s, p in supervisor.running.items() if f'{kind}:{name}' in s.arguments
                ]
                victim.kill()
                killed = time.monotonic()
                victim.wait()
                if long_action:
                    wait(lambda: not controller.moving)
                    longest = max(longest, time.monotonic() - killed)
            controller.duration = 0.01
            make_progress()
            script.teaching = False
            script.join()
        with Store(config.policies[name].log) as store:
            rows = Counter((d.step, d.action) for d in store.read(list(store.select(Selection()))))
            in_force = {(d.step, d.action) for d in store.demonstrations()}
    return {
        'kills': kills,
        'acknowledged': len(script.acknowledged),
        'lost': len(set(script.acknowledged) - in_force),
        'doubled': rows.total() - len(rows),
        'motions': len(script.motions),
        'repeated': len(script.motions) - len(set(script.motions)),
        'longest_time_to_stop': round(longest, 2),
    }


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--kills', type=int, default=200)
    parser.add_argument('--seed', type=int, default=0)
    arguments = parser.parse_args()
    confine()
    print(json.dumps(run(arguments.kills, arguments.seed)))
