"""Table 1 and Figure 4 of Chernova and Veloso (HRI 2008): thresholds where two actions overlap."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from cba_learner import Policy, Task
from cba_learner.encoding import Floats, Integers
from cba_learner.records import Demonstration

from .effort import model_of
from .tables import show

_TASK = Task.from_dict({'features': ['x', 'y'], 'actions': ['a', 'b']})
_CLASSIFIERS = ('gmm', 'random_forest', 'svm_quadratic', 'svm_rbf', 'auto')
_ASKS = len(_TASK.actions)


def _draw(count: int, seed: int) -> tuple[Floats, Integers]:
    """One action is a round cluster, and the other two clusters that flank it."""
    rng = np.random.default_rng(seed)
    clusters = rng.choice(3, count, p=[0.5, 0.25, 0.25])
    centres = np.array([[-1.6, 0.0], [2.0, 2.0], [2.0, -2.0]])
    return centres[clusters] + rng.normal(size=(count, 2)), np.minimum(clusters, 1)


def _outcomes(policy: Policy, states: Floats) -> Integers:
    decisions = map(policy.peek, states)
    return np.array([_ASKS if d.ask else _TASK.action_index(d.action) for d in decisions])


def show_overlap(plots: Path, note: Callable[[str], None]) -> None:
    """Teach 1,000 points under Algorithm 2, and judge 2,000 others."""
    (states, actions), (tests, right) = _draw(1000, 0), _draw(2000, 1)
    grid = np.meshgrid(*[np.linspace(-5, 5, 70)] * 2)
    figure, rows = Figure((15, 3.4), layout='constrained'), []
    for axes, name in zip(figure.subplots(1, len(_CLASSIFIERS)), _CLASSIFIERS, strict=True):
        note(f'Table 1: {name}')
        policy = Policy(_TASK, name, {'type': 'adjustable', 'unfamiliar': False})
        policy.add(
            Demonstration(_TASK.state(state), _TASK.action_names[action])
            for state, action in zip(states, actions, strict=True)
        )
        outcomes = _outcomes(policy, tests)
        shares = np.mean([outcomes == right, outcomes == 1 - right, outcomes == _ASKS], axis=1)
        thresholds = ', '.join(f'{t:.3g}' for t in model_of(policy).calibration.values())
        rows.append((f'`{name}`', *(f'{share:.1%}' for share in shares), thresholds))
        regions = _outcomes(policy, np.reshape(grid, (2, -1)).T).reshape(grid[0].shape)
        shades = ListedColormap(['lightsteelblue', 'navajowhite', 'white'])
        axes.pcolormesh(*grid, regions, cmap=shades, vmin=0, vmax=_ASKS)
        axes.scatter(*states.T, c=actions, s=2, cmap=ListedColormap(['navy', 'orangered']))
        axes.set(title=name, xlim=(-5, 5), ylim=(-5, 5), xticks=[], yticks=[])
    figure.supxlabel('shaded: the robot acts; white: it asks')
    figure.savefig(plots / 'paper-overlap.png', dpi=80)
    show('Table 1', ('Classifier', 'Correct', 'Wrong', 'Asks', 'Thresholds'), rows)
