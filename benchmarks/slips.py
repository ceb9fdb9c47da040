"""How many wrong labels the window flags, among demonstrations from lessons in driving."""

from __future__ import annotations

import argparse
from dataclasses import replace
from random import Random
from statistics import median

from cba_lci.lesson import TEACHERS, Lesson
from cba_lci.local import LocalPupil
from cba_learner import Demonstration, Policy, Task
from cba_learner.review import Inspector
from cba_sim_driving.highway import TASK
from cba_sim_driving.teacher import TaughtHighway

WRONG = 0.05


def from_a_lesson(task: Task, seed: int) -> list[Demonstration]:
    """What a robot asks lies near the boundaries between actions, where slips hide best."""
    policy = Policy(task, seed=seed)
    robots = [(LocalPupil(policy), TaughtHighway(seed))]
    Lesson(robots, task.action_names, TEACHERS['watchful'], Random(seed)).run(budget=500)
    return list(policy.ledger.store.demonstrations())


def from_driving(task: Task, seed: int) -> list[Demonstration]:
    """A thousand steps in a row, as in mode non_interactive."""
    road, rows = TaughtHighway(seed), []
    for _ in range(1000):
        rows.append(Demonstration(task.state(road.sense()), road.right_action()))
        road.act(rows[-1].action)
    return rows


def measure(task: Task, rows: list[Demonstration], seed: int) -> tuple[int, float, float]:
    """Spoil some labels. Return the count, and the shares flagged of those and of all."""
    rng = Random(seed)
    wrong = rng.sample(range(len(rows)), round(WRONG * len(rows)))
    for at in wrong:
        others = [name for name in task.action_names if name != rows[at].action]
        rows[at] = replace(rows[at], action=rng.choice(others))
    policy = Policy(task)
    policy.add(rows)
    policy.refresh()
    listing = Inspector(policy.ledger.store).listing(policy.learner, flagged=True, limit=None)
    flagged = {row['id'] for row in listing['rows']}
    return (
        len(rows),
        sum(rows[at].id in flagged for at in wrong) / len(wrong),
        len(flagged) / len(rows),
    )


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, nargs='+', default=range(100, 107))
    seeds, driving = parser.parse_args().seeds, Task.from_dict(TASK)
    for source in (from_a_lesson, from_driving):
        counts, found, flagged = zip(
            *(measure(driving, source(driving, s), s) for s in seeds), strict=True
        )
        print(
            f'{source.__name__}: {median(counts):.0f} demonstrations; of the wrong, '
            f'{median(found):.0%} flagged ({min(found):.0%} to {max(found):.0%}); of all, '
            f'{median(flagged):.1%} ({min(flagged):.1%} to {max(flagged):.1%})'
        )
