"""The default's processor time, beside that of a 100-tree scikit-learn forest."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from cba_learner import Policy, Task
from cba_learner.records import Demonstration

from .tables import show

_ACTIONS = ['a', 'b', 'c', 'd']
_SIZES = [(500, 4), (500, 16), (500, 64), (10_000, 4), (10_000, 16), (10_000, 64)]
_TEACHES, _DECIDES = 30, 1000


def show_speed(note: Callable[[str], None]) -> None:
    """Time each size in a new process, so that its peak memory is its own."""
    rows = []
    for size in _SIZES:
        note('speed at {} demonstrations and {} features'.format(*size))
        with ProcessPoolExecutor(1, get_context('spawn')) as pool:
            rows.append(pool.submit(measure, *size).result())
    header = ('Demonstrations', 'Features', 'First `decide`', '`decide`', 'Ratio')
    show('Speed', (*header, '`teach` and `decide`', 'Ratio', 'Peak memory'), rows)


def measure(count: int, width: int) -> tuple[object, ...]:
    """The teacher follows a slanted and a bent boundary, and slips 2% of the time."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count + _TEACHES + _DECIDES, width))
    y = 2 * (x[:, 0] + x[:, 1] > 0) + (x[:, 2] > np.abs(x[:, 3]) - 0.8)
    y = np.where(rng.random(len(y)) < 0.02, rng.integers(len(_ACTIONS), size=len(y)), y)
    task = Task.from_dict({'features': [f'x{i}' for i in range(width)], 'actions': _ACTIONS})
    policy = Policy(task)
    for rows in np.array_split(np.arange(count), 20):
        policy.add(Demonstration(task.state(x[row]), _ACTIONS[y[row]]) for row in rows)

    def teach_and_decide(row: int) -> None:
        policy.teach(x[row], _ACTIONS[y[row]])
        policy.decide(x[row + 1])

    first = _seconds(policy.decide, x[:1])
    decide = _seconds(policy.decide, x[-_DECIDES:])
    teach = _seconds(teach_and_decide, range(count, count + _TEACHES))
    status = Path('/proc/self/status').read_text().split()
    megabytes = int(status[status.index('VmHWM:') + 1]) / 1000

    forest = RandomForestClassifier(100, random_state=0)
    refit = _seconds(lambda _: forest.fit(x[:count], y[:count]), range(1 + 2000 // count))
    predict = _seconds(forest.predict_proba, x[-100:, None])
    return (
        *(f'{count:,}', width, f'{first:.2f} s'),
        *(f'{1000 * decide:.2f} ms', f'{decide / predict:.3f}'),
        *(f'{1000 * teach:.0f} ms', f'{teach / refit:.3f}', f'{megabytes:.0f} MB'),
    )


def _seconds(work: Callable[[Any], object], arguments: Iterable[Any]) -> float:
    """Return the mean time of a call, so that the occasional slow one counts."""
    times = []
    for argument in arguments:
        start = time.process_time()
        work(argument)
        times.append(time.process_time() - start)
    return statistics.mean(times)
