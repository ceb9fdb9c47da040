"""When the default stops asking, how good it then is, and how good it says that it is."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from cba_lci.lesson import BUDGET
from cba_learner import Policy
from cba_learner.encoding import Floats, Integers, codes
from cba_sim_driving.highway import LANES
from cba_sim_driving.teacher import TaughtHighway

from .effort import chooser, lesson_for, model_of
from .runs import REPORTING_SEEDS, TUNING_TASKS, Runs
from .tables import show
from .tasks import Chooser, Course
from .tasks.driving import Driving
from .tasks.logs import Log
from .tasks.wavering import Wavering

NOISY_COURSES: dict[str, Callable[[int], Course]] = {
    'wavering near the boundary': partial(Wavering, band=0.1),
    'wavering everywhere': partial(Wavering, slips=0.2),
}
_STEPS = 3000
_BATCHES = (300, 1000)


@dataclass(frozen=True)
class Silence:
    """A policy at the end of a lesson with the answers teacher."""

    finished: bool
    demonstrations: int
    error: float
    unavoidable: float
    estimate: float
    advised: bool
    choose: Chooser


def teach_until_silent(course: Course) -> Silence:
    """Errors are on held-out rows where a task has them, and else on the policy's own path."""
    policy = Policy(course.task, seed=course.seed)
    lesson = lesson_for(course, policy, 'answers')
    lesson.run(BUDGET)
    choose, status = chooser(model_of(policy)), policy.learner.status(len(policy))
    if isinstance(course, Log | Wavering):
        error = course.examine(choose)[0]
        unavoidable = course.bar if isinstance(course, Wavering) else 0.0
    else:
        rows, right = _own_path(type(course)(course.seed + 1000), choose)
        error, unavoidable = float((choose(rows) != right).mean()), 0.0
        if isinstance(course, Driving):
            unavoidable = float((_best_driver().predict(rows) != right).mean())
    assert status.error is not None
    return Silence(
        lesson.finished, len(policy), error, unavoidable, status.error, bool(status.advice), choose
    )


def show_silence(runs: Runs) -> None:
    """Report each task's medians, and those of the driving demo's measures."""
    rows = []
    for name, make in ({t: runs.courses[t] for t in TUNING_TASKS} | NOISY_COURSES).items():
        ends = []
        for seed in REPORTING_SEEDS:
            runs.note(f'{name} until silent {seed}')
            ends.append(teach_until_silent(make(seed)))
        shares = [(e.error, e.unavoidable, e.error - e.unavoidable, e.estimate) for e in ends]
        rows.append(
            (
                name,
                f'{sum(end.finished for end in ends)} of {len(ends)}',
                f'{statistics.median(end.demonstrations for end in ends):.0f}',
                *(f'{share:.1%}' for share in np.median(shares, axis=0)),
                f'{sum(end.advised for end in ends)} of {len(ends)}',
            )
        )
        if make is Driving:
            _show_drives(ends)
    header = ('Task', 'Finished', 'Demonstrations', 'Error', 'Unavoidable', 'Excess')
    show('Falling silent', (*header, 'Own estimate', 'Suspects a missing feature'), rows)


def show_after_batch(runs: Runs) -> None:
    """Report how lessons end that begin with every step demonstrated."""
    rows = []
    for name, batch in product(('driving', 'wall', 'courier'), _BATCHES):
        answers, passed = [], 0
        for course in map(runs.courses[name], REPORTING_SEEDS):
            runs.note(f'{name} after a batch of {batch}, {course.seed}')
            policy = Policy(course.task, seed=course.seed)
            lesson = lesson_for(course, policy, 'answers')
            lesson.show(batch)
            lesson.run(batch + BUDGET)
            answers.append(len(policy) - batch)
            passed += course.examine(chooser(model_of(policy)))[1]
        rows.append((name, batch, statistics.median(answers), f'{passed} of {len(answers)}'))
    show('After a batch', ('Task', 'Batch', 'Answers after it', 'Pass the exam'), rows)


def _show_drives(ends: list[Silence]) -> None:
    columns = []
    for course, end in zip(map(Driving, REPORTING_SEEDS), ends, strict=True):
        own = course.drive(end.choose)
        distance = own.lane_distance(course.teachers_drive)
        columns.append((end.demonstrations, own.collision_rate, distance))
    forms = {'demonstrations': '.0f', 'collision rate': '.2%', 'lane distance': '.2f'}
    rows = [
        (name, *(format(value, form) for value in (*row, np.median(row))))
        for (name, form), row in zip(forms.items(), np.transpose(columns), strict=True)
    ]
    show('Driving until silent', ('Seed', *map(str, REPORTING_SEEDS), 'Median'), rows)


def _own_path(course: Course, choose: Chooser) -> tuple[Floats, Integers]:
    world, task, seen, right = course.world(), course.task, [], []
    for _ in range(_STEPS):
        seen.append(codes(task, world.sense()))
        right.append(task.action_index(world.right_action()))
        world.act(task.action_names[choose(seen[-1][None])[0]])
    return np.array(seen), np.array(right)


@cache
def _best_driver() -> HistGradientBoostingClassifier:
    """Stand in for the best policy that the noisy sensors allow, with 100,000 labelled states."""
    road, seen, right = TaughtHighway('reference'), [], []
    for _ in range(100_000 // len(LANES)):
        _, *distances = road.sense().values()
        for lane in LANES:
            road.lane = lane
            seen.append([lane, *distances])
            right.append(Driving.task.action_index(road.right_action()))
        road.act('forward')
    return HistGradientBoostingClassifier(random_state=0).fit(seen, right)
