"""Figure 6 of Chernova and Veloso (HRI 2008): ways of choosing demonstrations on the highway."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cba_lci.lesson import MOST_STEPS, Habits, Lesson
from cba_lci.local import LocalPupil
from cba_learner import Policy
from cba_sim_driving.evaluation import Drive

from .effort import chooser, model_of
from .runs import REPORTING_SEEDS
from .tables import show
from .tasks.driving import Driving

_START, _INTERVAL, _MOST = 300, 100, 1300
_THRESHOLDS = (0.003, 0.03, 0.3)
_LANES = ('left shoulder', 'left', 'centre', 'right', 'right shoulder')


@dataclass(frozen=True)
class Method:
    """A way of teaching. A `guided` teacher corrects every mistake, and is never asked."""

    classifier: str
    ask: Any
    guided: bool = False
    start: int = _START


def _fixed(threshold: float, guided: bool = False) -> Method:
    return Method('gmm', {'type': 'fixed', 'threshold': threshold, 'unfamiliar': False}, guided)


def teach(method: Method, course: Driving) -> dict[int, Drive]:
    """Return a drive for each hundred demonstrations, and for the last."""
    policy = Policy(course.task, method.classifier, method.ask, seed=course.seed)
    pupil, habits = LocalPupil(policy), Habits(corrects=method.guided)
    lesson = Lesson([(pupil, course.world())], course.task.action_names, habits, Random(0))
    lesson.show(method.start)
    drives = {}
    for goal in range(max(method.start, _INTERVAL), _MOST + 1, _INTERVAL):
        while lesson.demonstrations < goal and lesson.steps < MOST_STEPS:
            if lesson.finished and not method.guided:
                break
            lesson.step()
        drives[len(policy)] = course.drive(chooser(model_of(policy)))
        if len(policy) < goal:
            break
    return drives


def show_driving(plots: Path, note: Callable[[str], None]) -> None:
    """Draw one lesson for each method, as the paper does, and report where it ends."""

    def shortfall(threshold: float) -> float:
        note(f'fixed threshold {threshold}')
        course = Driving(0)
        *_, last = teach(_fixed(threshold), course).values()
        distance = last.lane_distance(course.teachers_drive)
        return max(last.collision_rate / course.bar, distance / 0.15)

    best = min(_THRESHOLDS, key=shortfall)
    methods = {
        'teacher-guided': _fixed(-1, guided=True),
        f'fixed threshold {best}': _fixed(best),
        'multiple thresholds': Method('gmm', {'type': 'adjustable', 'unfamiliar': False}),
        'auto': Method('auto', 'auto'),
        'auto, from nothing': Method('auto', 'auto', start=0),
    }
    course, rows = Driving(REPORTING_SEEDS[0]), []
    figure = Figure((11, 10), layout='constrained')
    for axes, (name, method) in zip(figure.subplots(len(methods)), methods.items(), strict=True):
        note(f'Figure 6: {name}')
        drives = teach(method, course)
        last = drives[max(drives)]
        distance = last.lane_distance(course.teachers_drive)
        rows.append((name, max(drives), f'{last.collision_rate:.1%}', f'{distance:.2f}'))
        _draw(axes, drives, course.teachers_drive)
        axes.set_title(name, loc='left')
    figure.legend(_LANES, loc='outside upper center', ncols=len(_LANES))
    figure.supxlabel('demonstrations (above each bar: collisions)')
    figure.supylabel('share of time in each lane')
    figure.savefig(plots / 'paper-driving.png', dpi=80)
    show('Figure 6', ('Method', 'Demonstrations at the end', 'Collisions', 'Lane distance'), rows)


def _draw(axes: Any, drives: dict[int, Drive], teachers: Drive) -> None:
    places = [*(-(-count // _INTERVAL) for count in drives), _MOST / _INTERVAL + 1.5]
    shown = [*drives.values(), teachers]
    shares = np.array([drive.lane_shares for drive in shown]).T
    for share, below in zip(shares, shares.cumsum(axis=0) - shares, strict=True):
        bars = axes.bar(places, share, bottom=below)
    axes.bar_label(bars, [f'{drive.collision_rate:.1%}' for drive in shown])
    axes.set_xticks(places, [*map(str, drives), 'teacher'])
    axes.set(xlim=(0.3, places[-1] + 0.7), ylim=(0, 1.18))
