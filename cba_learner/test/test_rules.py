"""What every rule for asking must do, and the first paper's Algorithms 1 and 2."""

import numpy as np
import pytest

from cba_learner import Policy, Task, plugins
from cba_learner.classifiers import Fit, TrainingErrors
from cba_learner.encoding import Encoding, Examples
from cba_learner.errors import InputError
from cba_learner.familiarity import Familiarity
from cba_learner.records import Demonstration

RULES = list(plugins.registered('rule for asking'))
LINE = Task.from_dict({'features': ['x'], 'actions': ['low', 'high']})


class Signs(Fit):
    """Says 'high' with confidence x above 0, and 'low' with confidence -x below."""

    def scores(self, x):
        return np.hstack([-x, x])

    def boundaries(self, x, actions):
        return actions + (x[:, 0] > 10)


class BySign(TrainingErrors):
    threshold = 0.25

    def fit(self, examples, seed, previous=None):
        return Signs()


def taught(ask, pairs, classifier=None):
    policy = Policy(LINE, classifier or BySign(), ask)
    policy.add([Demonstration({'x': x}, action) for x, action in pairs])
    return policy


# Boundary 1 has mistakes of confidence 1, 2 and 6, boundary 2 one of 12, and boundary 0 none.
OVERLAP = [(-5, 'low'), (1, 'low'), (2, 'low'), (6, 'low'), (8, 'high'), (12, 'low'), (20, 'high')]


def test_algorithm_1_acts_only_above_the_threshold():
    policy = taught({'type': 'fixed', 'threshold': 2, 'unfamiliar': False}, OVERLAP)
    assert [policy.decide([x]).ask for x in (-3, -1, 2, 2.1, 1000)] == [0, 1, 1, 0, 0]


def test_the_fixed_threshold_defaults_to_the_classifiers():
    assert taught('fixed', OVERLAP).decide([1]).threshold == 0.25


@pytest.mark.parametrize(
    ('statistic', 'threshold'), [('mean', 3), ('max', 6), ('std', 3 + np.std([1, 2, 6]))]
)
def test_algorithm_2_sets_a_threshold_for_each_boundary(statistic, threshold):
    policy = taught({'type': 'adjustable', 'statistic': statistic, 'unfamiliar': False}, OVERLAP)
    assert policy.decide([4]).threshold == pytest.approx(threshold)
    assert policy.decide([threshold - 0.01]).reason == 'uncertain'
    assert not policy.decide([threshold + 0.01]).ask
    assert [policy.decide([x]).ask for x in (11, 13)] == [True, False]
    free = policy.decide([-0.001])
    assert (free.ask, free.threshold) == (False, None)


def test_algorithm_2_recomputes_after_each_demonstration():
    policy = taught('adjustable', OVERLAP)
    assert policy.decide([4]).threshold == 3
    policy.teach([7], 'low')
    assert policy.decide([4]).threshold == 4


def test_algorithm_2_finds_the_mistakes_of_a_classifier_that_memorises():
    rng = np.random.default_rng(0)
    pairs = [(x, 'high' if x + rng.normal() > 0 else 'low') for x in rng.uniform(-3, 3, 100)]
    for classifier in ('random_forest', 'extra_trees', 'knn'):
        assert taught('adjustable', pairs, classifier).decide([1]).threshold > 0.5


@pytest.mark.parametrize('rule', RULES)
def test_asks_far_from_all_demonstrations_unless_told_not_to(rule):
    pairs = [(x, 'low') for x in np.linspace(0, 1, 20)] + [(x, 'high') for x in (2, 2.1, 2.2)]
    assert taught(rule, pairs).decide([5]).reason == 'unfamiliar'
    assert not taught({'type': rule, 'unfamiliar': False}, pairs[-3:], 'knn').decide([50]).ask


@pytest.mark.parametrize('rule', RULES)
def test_peeking_and_predicting_change_no_decision(rule):
    def lesson(curious):
        policy, decisions = Policy(LINE, ask=rule), []
        for x in np.random.default_rng(0).uniform(-1, 1, 120):
            if curious:
                policy.predict([[x / 2]])
                policy.peek([x / 3])
            decisions.append(policy.decide([x]))
            if decisions[-1].ask:
                policy.teach([x], 'high' if x > 0 else 'low')
        return decisions

    assert lesson(curious=True) == lesson(curious=False)


@pytest.mark.parametrize(
    'ask',
    [
        {'type': 'auto', 'tolerated_error': 0},
        {'type': 'auto', 'tolerated_error': 2},
        {'type': 'auto', 'tolerated_error': '2%'},
        {'type': 'adjustable', 'statistic': 'median'},
        {'type': 'fixed', 'treshold': 1},
    ],
)
def test_a_bad_parameter_is_named(ask):
    with pytest.raises(InputError, match=list(ask)[1]):
        Policy(LINE, ask=ask)


def test_a_demonstrated_state_is_found_among_very_many_values():
    task = Task.from_dict({'features': [f'f{n}' for n in range(300)], 'actions': ['go']})
    x = np.random.default_rng(0).normal(size=(20_003, 300))
    familiarity = Familiarity(Examples(x, np.zeros(len(x), int), Encoding(task)))
    for row in (0, 77, 12_345, len(x) - 1):
        assert familiarity.nearest(x[row] + 0.001)[0] == row
