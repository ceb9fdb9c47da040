"""The demo `driving`."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from statistics import mean
from typing import Any

from cba_lci.demo import FOREVER, Demo, Options, Stage, teach
from cba_lci.lesson import Lesson, alone
from cba_learner.task import Task
from cba_sim_driving import evaluation
from cba_sim_driving.highway import TASK
from cba_sim_driving.teacher import TaughtHighway


class DrivingDemo(Demo):
    """One car or several, each on a road of its own. By default they share one policy."""

    def configuration(self, options: Options) -> dict[str, Any]:
        common: dict[str, Any] = {'task': 'driving', 'seed': options.seed}
        if options.scripted:
            common |= {'bridge': {'type': 'external'}, 'when_unfamiliar': 'act'}
            common['state_timeout'] = FOREVER
        else:
            common |= {'bridge': {'type': 'driving', 'seed': options.seed}}
        if len(_names(options)) > 1 and options.shared is not False:
            common['policy'] = f'cars{options.suffix}'
        if len(_names(options)) > 1:
            common['count'] = options.robots
        return {'tasks': {'driving': TASK}, 'robots': [{'name': f'car{options.suffix}'} | common]}

    def run(self, options: Options, stage: Stage) -> dict[str, Any]:
        task, seed = Task.from_dict(TASK), options.seed
        robots = [
            (stage.pupil(name, task), TaughtHighway(f'{seed} {index}' if index else seed))
            for index, name in enumerate(_names(options))
        ]
        groups = [[robot] for robot in robots] if options.shared is False else [robots]
        rng = Random(seed)
        lessons = [Lesson(group, task.action_names, options.habits, rng) for group in groups]
        figures = teach(lessons, options.budget, stage)

        steps, total = iter(range(len(groups) * evaluation.STEPS)), len(groups) * evaluation.STEPS
        results = []
        for group in groups:
            policy = alone(group[0][0])

            def watched(state: Mapping[str, Any], policy: Any = policy) -> str:
                stage.progress('Driving alone', next(steps) + 1, total)
                return policy(state)

            results.append(evaluation.evaluate(watched, seed))
        return figures | {name: mean(result[name] for result in results) for name in results[0]}


def _names(options: Options) -> list[str]:
    count = options.robots or 1
    return [f'car{options.suffix}' + f'_{n + 1}' * (count > 1) for n in range(count)]
