"""Whom to help next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from cba_lci.records import Status
from cba_learner.task import Task

# The most helpful request goes before one that has waited up to this much longer, in seconds.
HEAD_START = 60.0

_PHASES = ('waiting', 'stopping', 'holding', 'disconnected')


def rank(robots: Mapping[str, tuple[Task | None, Status]]) -> list[str]:
    """Order robots by their need of a teacher: requests, then robots in trouble, then the rest.

    Among requests the wait counts, plus a head start for how much an answer would help. As that is
    bounded, none starves. All waits grow alike, so time alone never changes the order.
    """
    by_policy = defaultdict(list)
    for robot, (_, status) in robots.items():
        if status.phase == 'waiting':
            by_policy[status.shared_policy or robot].append(robot)
    priority = {}
    for names in by_policy.values():
        task, statuses = robots[names[0]][0], [robots[name][1] for name in names]
        assert task is not None
        for name, status, share in zip(names, statuses, helpfulness(task, statuses), strict=True):
            priority[name] = status.waited + HEAD_START * share

    def place(robot: str) -> tuple[int, float, int, str]:
        tier, _ = need(robots[robot][1])
        return tier, -priority.get(robot, 0.0), len(robot), robot  # car_2 goes before car_10

    return sorted(robots, key=place)


def need(status: Status) -> tuple[int, int]:
    """Return the kind of a robot's need, the most pressing first, and its waiting step or 0."""
    if status.phase not in _PHASES:
        return len(_PHASES) + (status.mode == 'off'), 0
    return _PHASES.index(status.phase), status.step


def helpfulness(task: Task, waiting: Sequence[Status]) -> list[float]:
    """Say from 0 to 1 how much an answer to each request of one policy would help: the more of
    the others are in a like state, the more it may settle."""
    codes = np.array([[f.code(s.state.get(f.name)) for f in task.features] for s in waiting])
    squares = np.zeros((len(waiting), len(waiting)))
    for feature, column in zip(task.features, codes.T, strict=True):
        absent = np.isnan(column)
        if absent.all():
            continue
        gaps = np.abs(column[:, None] - column)
        if feature.type == 'angle':
            gaps = np.minimum(gaps % feature.period, -gaps % feature.period)
        widest = np.nanmax(gaps)
        gaps = gaps / widest if feature.continuous and widest else gaps > 0
        squares += np.where(absent[:, None] | absent, absent[:, None] != absent, gaps) ** 2
    settled = np.exp(-8 * squares).sum(axis=1)
    return (1 - 1 / settled).tolist()
