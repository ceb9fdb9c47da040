"""Which runs to make, and a cache of the peers' results."""

from __future__ import annotations

import json
import statistics
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from .effort import NEVER, Result, measure
from .peers import MODELS, STRATEGIES, policy_for
from .tasks import Course
from .tasks.control import Lander, Pendulum
from .tasks.courier import Courier
from .tasks.driving import Driving
from .tasks.logs import Digits, Wall

TUNING_TASKS = ('driving', 'wall', 'lander')
REPORTED_TASKS = ('pendulum', 'courier', 'digits')
SCREENING_SEEDS = range(3)
REPORTING_SEEDS = range(101, 108)

# Peers are slow on these tasks, so only the best three with the watchful teacher are screened with
# the other. The named model goes first, which lets the rest be cut off sooner.
_SLOW = {'wall': 'forest', 'courier': 'extra_trees', 'digits': 'kernel'}


@dataclass(frozen=True)
class Summary:
    """A method's runs on one task with one teacher."""

    method: str
    results: list[Result]

    @property
    def effort(self) -> float:
        """The median effort."""
        return statistics.median(result.effort for result in self.results)

    @property
    def wrong_actions(self) -> float:
        """The median number of wrong actions."""
        return statistics.median(result.wrong_actions for result in self.results)

    @property
    def rank(self) -> tuple[float, float]:
        """Lower is better. The geometric mean of the efforts breaks a tie of medians."""
        return self.effort, statistics.geometric_mean(result.effort for result in self.results)


class Runs:
    """Makes runs, or reads them from `cache`. `note` hears of each run before it starts."""

    def __init__(self, wall: Path, cache: Path, note: Callable[[str], None]) -> None:
        self.courses: dict[str, Callable[[int], Course]] = {
            'driving': Driving,
            'wall': partial(Wall, path=wall),
            'lander': Lander,
            'pendulum': Pendulum,
            'courier': Courier,
            'digits': Digits,
        }
        self._cache, self.note = cache, note
        cache.mkdir(parents=True, exist_ok=True)

    def run(self, method: str, task: str, teacher: str, seed: int, most: int = NEVER) -> Result:
        """Measure one run. Only a peer's is ever taken from the cache."""
        name = f'{task} {teacher} {method.replace("/", " ")} {seed} {most}'
        path = self._cache / f'{name}.json'
        if method == 'auto' or not path.exists():
            self.note(name)
            course = self.courses[task](seed)
            result = measure(course, policy_for(method, course.task, seed), teacher, most)
            path.write_text(json.dumps(asdict(result)))
        return Result(**json.loads(path.read_text()))

    def summary(self, method: str, task: str, teacher: str, seeds: Sequence[int]) -> Summary:
        """Measure a method on several seeds."""
        return Summary(method, [self.run(method, task, teacher, seed) for seed in seeds])

    def best_peer(self, task: str, teacher: str) -> Summary:
        """Measure the winner of the screening on the reporting seeds."""
        return self.summary(self.screen(task, teacher)[0].method, task, teacher, REPORTING_SEEDS)

    def race(self, method: str, task: str, teacher: str, leader: Summary | None) -> Summary:
        """Measure a method on the screening seeds.

        A run is cut off once it is over two checkpoints behind the leader, and the method is
        dropped once most of its runs have been.
        """
        most = min(round(1.6 * leader.effort), NEVER) if leader else NEVER
        results: list[Result] = []
        for seed in SCREENING_SEEDS:
            if sum(result.effort == NEVER for result in results) <= len(SCREENING_SEEDS) // 2:
                results.append(self.run(method, task, teacher, seed, most))
        return Summary(method, results)

    def screen(self, task: str, teacher: str) -> list[Summary]:
        """Rank each model with the first strategy, then each strategy with the best model."""
        ranking: list[Summary] = []

        def enter(method: str) -> None:
            ranking.append(self.race(method, task, teacher, ranking[0] if ranking else None))
            ranking.sort(key=lambda summary: summary.rank)

        if task in _SLOW and teacher != 'watchful':
            for summary in self.screen(task, 'watchful')[:3]:
                enter(summary.method)
            return ranking
        first, *others = STRATEGIES
        for model in sorted(MODELS, key=lambda name: name != _SLOW.get(task)):
            enter(f'{model}/{first}')
        model = ranking[0].method.partition('/')[0]
        for strategy in others:
            enter(f'{model}/{strategy}')
        return ranking
