"""Gymnasium's own heuristic teaches LunarLander through the nodes, and it then lands alone."""

import argparse
import json
from collections.abc import Mapping
from statistics import median
from typing import Any

import gymnasium
from gymnasium.envs.box2d.lunar_lander import heuristic
from scripting import example, running, teach, wait, watch
from std_msgs.msg import Float64

from cba_learner import process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--budget', type=int, default=1000, help='the most answers')
    parser.add_argument('--episodes', type=int, default=50, help='to fly alone')
    parser.add_argument('--seed', type=int, default=0)
    arguments = parser.parse_args()
    content = example('lunar_lander.yaml')
    robot = content['robots'][0]
    robot['bridge'] |= {'rate': 0, 'seed': arguments.seed}
    robot['seed'] = arguments.seed
    env, returns = gymnasium.make(robot['bridge']['env']), list[float]()
    with running(content) as teacher:
        task = teacher.task

        def rule(state: Mapping[str, Any]) -> str:
            return task.action_names[heuristic(env, [state[name] for name in task.feature_names])]

        teach(teacher, rule, arguments.budget, steps=10_000, corrects=False)
        watch(Float64, '/lander/episode_return', lambda message: returns.append(message.data))
        teacher.set_mode('autonomous')
        wait(teacher, lambda: len(returns) > arguments.episodes)
        alone = returns[1 : arguments.episodes + 1]  # The first began with the teacher's help.
        result = {
            'demonstrations': teacher.status.policy.demonstrations,
            'episodes': len(alone),
            'median_return': round(median(alone), 1),
            'at_least_200': sum(total >= 200 for total in alone),
        }
    print(json.dumps(result))


if __name__ == '__main__':
    process.run(main)
