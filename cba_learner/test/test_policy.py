import math
import subprocess
import sys

import numpy as np
import pytest

from cba_learner import InputError, Policy, Task

TASK = Task.from_dict(
    {
        'name': 'avoid',
        'features': [
            {'name': 'front'},
            {'name': 'lane', 'type': 'discrete', 'values': [1, 2, 'far']},
            {'name': 'bumped', 'type': 'boolean'},
            {'name': 'beacon', 'type': 'angle', 'optional': True},
        ],
        'actions': ['go', 'turn'],
    }
)


def states(count, seed=0):
    rng = np.random.default_rng(seed)
    columns = rng.uniform(0, 2, count), rng.integers(1, 3, count), rng.integers(0, 2, count)
    return np.column_stack([*columns, np.where(rng.random(count) < 0.5, np.nan, 1.0)])


def right(state):
    return 'go' if state[0] > 1 else 'turn'


def taught(count=40):
    policy = Policy(TASK, seed=3)
    for state in states(count):
        policy.teach(state, right(state))
    return policy


def test_an_untaught_policy_asks():
    policy = Policy(TASK)
    decision = policy.decide([0.4, 1, False, None])
    assert (decision.action, decision.ask, decision.reason) == (None, True, 'untaught')
    assert (policy.predict(states(2)), policy.undo(), len(policy)) == ([None, None], False, 0)


def test_it_learns_from_sequences_and_decides_on_mappings():
    policy = taught()
    assert policy.decide({'bumped': False, 'lane': 2, 'front': 1.9}).action == 'go'
    assert policy.predict([[0.1, 2.0, 0, None], [1.9, '1', 'yes', 1.0]]) == ['turn', 'go']


def test_the_same_calls_give_the_same_decisions_whatever_is_predicted_between():
    def run(meddle):
        policy, decisions = Policy(TASK, seed=1), []
        for index, state in enumerate(states(60)):
            decisions.append(policy.decide(state))
            for again in range(2 * (index % 3 == 0)):
                policy.teach(state + np.array([0.01 * again, 0, 0, 0]), right(state))
                if meddle:
                    policy.predict(states(3, seed=index))
        return decisions

    assert run(meddle=False) == run(meddle=True)


def test_undo_leaves_no_trace_and_redo_brings_it_back():
    policy, odd = taught(), [1.9, 'far', True, None]
    policy.decide(odd)
    policy.teach(odd, 'turn', correction=True)
    assert policy.decide(odd).action == 'turn'
    assert policy.undo() and len(policy) == 40
    fresh = taught()
    assert [policy.decide(s) for s in states(30, 1)] == [fresh.decide(s) for s in states(30, 1)]
    assert policy.redo() and policy.predict([odd]) == ['turn']


@pytest.mark.parametrize(
    ('state', 'action', 'cause'),
    [
        ([1.0], 'go', 'has 4 values'),
        (1.0, 'go', 'a sequence or a mapping'),
        (np.ones((4, 2)), 'go', "'front' must be a finite number"),
        ([math.nan, 1, 0, None], 'go', "'front' is NaN"),
        ([1.0, 1, 0, math.inf], 'go', "'beacon' must be a finite number"),
        ([1e300, 1, 0, None], 'go', 'past the limit'),
        ([1.0, 3, 0, None], 'go', "unknown 'lane' value '3'"),
        ([1.0, 1, 2, None], 'go', 'true or false'),
        ({'front': 1.0}, 'go', "'lane' is missing"),
        ({'frnt': 1.0}, 'go', "did you mean 'front'"),
        ([1.0, 1, 0, None], 'tunr', "did you mean 'turn'"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(state, action, cause):
    policy = Policy(TASK)
    with pytest.raises(InputError, match=cause):
        policy.teach(state, action)
    assert len(policy) == 0


@pytest.mark.parametrize(
    ('change', 'cause'),
    [
        ({'features': []}, 'features: must not be empty'),
        ({'features': ['a', 'a']}, "'a' is listed twice"),
        ({'features': [{'name': 'a', 'type': 'bool'}]}, "did you mean 'boolean'"),
        ({'features': [{'name': 'a', 'type': 'discrete'}]}, 'values'),
        ({'features': [{'name': 'a', 'time_since': 'fly'}]}, "unknown action 'fly'"),
        ({'features': [f'f{n}' for n in range(5001)]}, 'limit of 5000'),
        ({'actions': [True]}, 'in quotes'),
        ({'actions': [{'name': 'go', 'only_if': 'b > 1'}]}, "unknown feature 'b'"),
        ({'actions': [{'name': 'go', 'only_if': 'a'}]}, 'expected a comparison'),
        ({'action': ['go']}, "did you mean 'actions'"),
    ],
)
def test_a_bad_task_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        Task.from_dict({'features': ['a'], 'actions': ['go']} | change)


def test_a_task_needs_no_numerical_library_and_a_policy_no_ros():
    program = (
        'import sys; from cba_learner import Task\n'
        "task = Task.from_dict({'features': ['a'], 'actions': ['go']})\n"
        "assert not {'numpy', 'sklearn'} & set(sys.modules)\n"
        'from cba_learner import Policy\n'
        "policy = Policy(task); policy.teach([1], 'go'); print(policy.decide([1]).action)\n"
        "assert not {'rclpy', 'cba_msgs'} & set(sys.modules)\n"
    )
    assert subprocess.check_output([sys.executable, '-c', program], text=True) == 'go\n'
