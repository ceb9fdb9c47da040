"""How many wrong labels the window flags, among demonstrations from lessons in driving."""

from __future__ import annotations

import argparse
from collections.abc import Callable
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


# Demonstrations, and the ids of those whose action is wrong.
Labelled = tuple[list[Demonstration], set[str]]


def lesson(task: Task, seed: int, slips: float) -> Labelled:
    """What a robot asks lies near the boundaries between actions, where slips hide best."""
    policy, road, right = Policy(task, seed=seed), TaughtHighway(seed), {}
    habits = replace(TEACHERS['watchful'], slips=slips)
    pupil = LocalPupil(policy)
    pupil.loop.on_step = lambda step: right.setdefault(step.id, road.right_action())
    Lesson([(pupil, road)], task.action_names, habits, Random(seed)).run(budget=500)
    rows = list(policy.ledger.store.demonstrations())
    return rows, {row.id for row in rows if row.action != right[row.step]}


def spoiled(task: Task, rows: list[Demonstration], seed: int) -> Labelled:
    """Give some of the rows another action."""
    rng = Random(seed)
    wrong = rng.sample(range(len(rows)), round(WRONG * len(rows)))
    for at in wrong:
        others = [name for name in task.action_names if name != rows[at].action]
        rows[at] = replace(rows[at], action=rng.choice(others))
    return rows, {rows[at].id for at in wrong}


def driving(task: Task, seed: int) -> list[Demonstration]:
    """A thousand steps in a row, as in mode non_interactive."""
    road, rows = TaughtHighway(seed), []
    for _ in range(1000):
        rows.append(Demonstration(task.state(road.sense()), road.right_action()))
        road.act(rows[-1].action)
    return rows


CASES: dict[str, Callable[[Task, int], Labelled]] = {
    'every step demonstrated': lambda task, seed: spoiled(task, driving(task, seed), seed),
    # A third of the random labels are right by chance.
    'a lesson in which the teacher slips': lambda task, seed: lesson(task, seed, 1.5 * WRONG),
    'a lesson, spoiled afterwards': lambda task, seed: spoiled(
        task, lesson(task, seed, 0)[0], seed
    ),
}


def measure(task: Task, rows: list[Demonstration], wrong: set[str]) -> tuple[int, float, float]:
    """Return the count, and the shares that are flagged of the wrong ones and of all."""
    policy = Policy(task)
    policy.add(rows)
    policy.refresh()
    listing = Inspector(policy.ledger.store).listing(policy.learner, flagged=True, limit=None)
    flagged = {row['id'] for row in listing['rows']}
    return len(rows), len(flagged & wrong) / len(wrong), len(flagged) / len(rows)


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, nargs='+', default=range(100, 107))
    seeds, road_task = parser.parse_args().seeds, Task.from_dict(TASK)
    for name, case in CASES.items():
        results = [measure(road_task, *case(road_task, seed)) for seed in seeds]
        counts, found, flagged = zip(*results, strict=True)
        print(
            f'{name}: {median(counts):.0f} demonstrations; of the wrong, {median(found):.0%} '
            f'flagged ({min(found):.0%} to {max(found):.0%}); of all, {median(flagged):.1%} '
            f'({min(flagged):.1%} to {max(flagged):.1%})'
        )
