"""What every classifier must do, and how a third party adds one."""

import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cba_learner import Policy, Task, plugins
from cba_learner.errors import InputError
from cba_learner.records import Demonstration

CLASSIFIERS = list(plugins.registered('classifier'))
RULES = list(plugins.registered('rule for asking'))
PLANE = Task.from_dict({'features': ['x', 'y'], 'actions': ['a', 'b', 'c']})

MEAGRE = {
    'one example': [([1, 2], 'b')],
    'two examples': [([1, 2], 'b'), ([3, 1], 'c')],
    'one action': [([i, -i], 'b') for i in range(6)],
    'duplicates': [([1, 2], 'b')] * 4 + [([5, 5], 'a')] * 4,
    'contradictions': [([1, 2], 'b'), ([1, 2], 'a'), ([1, 2], 'b'), ([1, 2], 'b')],
    'a constant feature': [([i, 7], 'ab'[i > 2]) for i in range(6)],
    'extreme values': [([1e17, 1e-300], 'a'), ([-1e17, 0], 'b'), ([1, 2e-300], 'c')],
}


def teach_all(policy, pairs):
    policy.add([Demonstration(policy.task.state(state), action) for state, action in pairs])


@pytest.mark.filterwarnings('error::RuntimeWarning')
@pytest.mark.parametrize('rule', RULES)
@pytest.mark.parametrize('classifier', CLASSIFIERS)
def test_copes_with_meagre_demonstrations(classifier, rule):
    for name, pairs in MEAGRE.items():
        policy = Policy(PLANE, classifier, rule)
        untaught = policy.decide([0, 0])
        assert (untaught.action, untaught.reason) == (None, 'untaught')
        teach_all(policy, pairs[:-1])
        policy.decide([1, 2])
        policy.teach(*pairs[-1])
        for state in ([1, 2], [2.5, 0], [-1e18, 1e18]):
            decision = policy.decide(state)
            assert set(decision.scores) == {action for _, action in pairs}, name
            assert all(map(math.isfinite, decision.scores.values())), name
            assert decision.confidence == decision.scores[decision.action], name
            assert decision.confidence == max(decision.scores.values()), name
        assert decision.reason == 'unfamiliar', name


@pytest.mark.parametrize('classifier', CLASSIFIERS)
def test_learns_clusters_in_any_units_and_repeats_itself(classifier):
    rng = np.random.default_rng(0)
    labels = np.arange(150) % 3
    states = (np.array([[0, 0], [6, 0], [0, 6]])[labels] + rng.normal(size=(150, 2))) * (1e-4, 1e5)
    actions = [PLANE.action_names[label] for label in labels]
    first, second = Policy(PLANE, classifier, seed=3), Policy(PLANE, classifier, seed=3)
    for policy in (first, second):
        teach_all(policy, zip(states[:60], actions, strict=False))
    assert np.mean(np.array(first.predict(states[60:])) == actions[60:]) > 0.9
    assert [first.decide(s) for s in states[60:90]] == [second.decide(s) for s in states[60:90]]


@pytest.mark.parametrize('classifier', CLASSIFIERS)
def test_a_model_is_unchanged_by_training_the_next(classifier):
    rng = np.random.default_rng(0)
    policy, probes = Policy(PLANE, classifier), rng.random((50, 2))
    teach_all(policy, [(s, 'ab'[int(s[0] > s[1])]) for s in rng.random((30, 2))])
    policy.refresh()
    fit = policy.learner.current.model.fit
    before = fit.scores(probes)
    for state in probes[:3]:
        policy.teach(state, 'c')
        policy.refresh()
    assert np.array_equal(fit.scores(probes), before)
    assert np.allclose(fit.scores(probes[:1]), before[:1])


def test_takes_a_scikit_learn_estimator():
    for choice in (LogisticRegression(), {'type': 'sklearn.svm:LinearSVC', 'dual': False}):
        policy = Policy(PLANE, choice)
        teach_all(policy, [([i, 0], 'ab'[i > 4]) for i in range(10)])
        assert policy.predict([[1, 0], [8, 0]]) == ['a', 'b']


THIRD_PARTY = """
import numpy as np
from cba_learner.classifiers import Classifier, Fit
from cba_learner.rules import Rule

class Votes(Fit):
    def __init__(self, scores):
        self._scores = scores
    def scores(self, x):
        return np.tile(self._scores, (len(x), 1))

class Majority(Classifier):
    def fit(self, examples, seed, previous=None):
        return Votes(np.where(examples.counts, examples.counts / len(examples), -np.inf))

class Shy(Rule):
    def __init__(self, margin=0.1):
        super().__init__(unfamiliar=False)
        self._margin = margin
    def uncertain(self, evidence):
        return evidence.margin < self._margin
"""


@pytest.fixture
def third_party(tmp_path, monkeypatch):
    (tmp_path / 'acme_learning.py').write_text(THIRD_PARTY)
    (info := tmp_path / 'acme_learning-1.0.dist-info').mkdir()
    (info / 'METADATA').write_text('Name: acme-learning\nVersion: 1.0\n')
    (info / 'entry_points.txt').write_text(
        '[cba.classifiers]\nmajority = acme_learning:Majority\n'
        '[cba.rules]\nshy = acme_learning:Shy\n'
    )
    monkeypatch.syspath_prepend(tmp_path)
    plugins.registered.cache_clear()
    yield
    plugins.registered.cache_clear()


@pytest.mark.usefixtures('third_party')
@pytest.mark.parametrize(
    ('classifier', 'rule'), [('majority', 'shy'), ('acme_learning:Majority', 'acme_learning:Shy')]
)
def test_a_third_party_plugs_in(classifier, rule):
    policy = Policy(PLANE, classifier, {'type': rule, 'margin': 0.4})
    teach_all(policy, [([0, 0], 'a'), ([1, 1], 'b'), ([2, 2], 'b')])
    decision = policy.decide([0, 0])
    assert (decision.action, decision.reason) == ('b', 'uncertain')
    policy.teach([3, 3], 'b')
    assert not policy.decide([0, 0]).ask


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match='random_forest'):
        Policy(PLANE, 'random_forrest')
