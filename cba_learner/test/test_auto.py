"""The default classifier and rule together."""

import math

import numpy as np
import pytest

from cba_learner import Policy, Task
from cba_learner.records import Demonstration

pytestmark = pytest.mark.filterwarnings('error::RuntimeWarning')

PLANE = Task.from_dict({'features': ['x', 'y'], 'actions': ['a', 'b']})
PROBES = np.random.default_rng(99).random((1000, 2))


def corner(state):
    return 'ab'[int(state[0] > 0.4 and state[1] > 0.3)]


def slant(state):
    return 'ab'[int(state[0] + state[1] > 1)]


def lesson(policy, teacher, steps, seed=0, shift=0.0):
    """Answer every request in random states, and return each step's reason to ask."""
    reasons = []
    for state in np.random.default_rng(seed).random((steps, len(policy.task.features))) + shift:
        reasons.append(policy.decide(state).reason)
        if reasons[-1]:
            policy.teach(state, teacher(state))
    return reasons


def error(policy, teacher, states=PROBES):
    return np.mean(np.array(policy.predict(states)) != [teacher(state) for state in states])


def batch(task, states, teacher):
    policy = Policy(task)
    policy.add([Demonstration(task.state(state), teacher(state)) for state in states])
    return policy


@pytest.mark.parametrize('teacher', [corner, slant])
def test_learns_from_few_answers_falls_silent_and_knows_its_error(teacher):
    policy = Policy(PLANE)
    reasons = lesson(policy, teacher, 3000)
    assert {'untaught', 'unfamiliar', 'uncertain'} <= set(reasons)
    assert len(policy) < 70
    assert set(reasons[-1000:]) <= {'', 'spot_check'}
    status = policy.learner.status(len(policy))
    assert error(policy, teacher) < 0.04
    assert status.error == pytest.approx(error(policy, teacher), abs=0.025)
    assert not status.advice


def test_a_higher_tolerated_error_asks_less():
    strict, lax = (Policy(PLANE, ask={'type': 'auto', 'tolerated_error': e}) for e in (0.004, 0.15))
    for policy in (strict, lax):
        lesson(policy, corner, 2000)
    assert len(lax) < len(strict) / 2
    assert error(strict, corner) < error(lax, corner)


def test_falls_silent_with_a_wavering_teacher_and_suspects_a_missing_feature():
    rng = np.random.default_rng(0)

    def wavering(state):
        return rng.choice(['a', 'b']) if 0.35 < state[0] < 0.65 else 'ab'[int(state[0] > 0.5)]

    policy = Policy(PLANE)
    reasons = lesson(policy, wavering, 6000)
    assert sum(map(bool, reasons[-1000:])) <= 5
    status = policy.learner.status(len(policy))
    assert 'feature may be missing' in status.advice
    assert status.error == pytest.approx(0.15, abs=0.07)


def test_outright_contradictions_are_reported_at_once():
    policy = Policy(PLANE)
    for action in 'abab':
        policy.teach([0.5, 0.5], action)
        policy.decide([0.5, 0.5])
    assert 'feature may be missing' in policy.learner.status(4).advice


def test_asks_again_in_new_states():
    policy = Policy(PLANE)
    lesson(policy, corner, 2000)
    assert lesson(policy, corner, 5, shift=1.5)[0] == 'unfamiliar'


def test_a_spot_check_finds_that_the_teacher_has_changed():
    def opposite(state):
        return 'a' if corner(state) == 'b' else 'b'

    policy = Policy(PLANE)
    lesson(policy, corner, 2000)
    reasons = [reason for reason in lesson(policy, opposite, 2000, seed=1) if reason]
    assert reasons[0] == 'spot_check'
    assert len(reasons) > 20


def test_a_request_stands_while_other_robots_are_answered():
    policy = Policy(PLANE)
    lesson(policy, corner, 60)
    waiting = next(state for state in PROBES if policy.decide(state).ask)
    policy.teach([0.99, 0.99], 'b')
    assert policy.peek(waiting).ask


def test_unanswered_requests_do_not_make_it_ask_everything():
    policy = batch(PLANE, PROBES[:12], corner)
    assert 0 < sum(policy.decide(state).ask for state in PROBES) < 200


def test_after_one_answer_it_asks_about_a_different_state_but_not_a_near_copy():
    policy = Policy(PLANE)
    for state in ([2.0, 2.0], [2.05, 2.0]):
        if policy.decide(state).ask:
            policy.teach(state, 'a')
    assert len(policy) <= 2
    assert not policy.decide([2.1, 2.1]).ask
    assert policy.decide([0.3, 2.0]).reason == 'unfamiliar'


def test_a_demonstration_holds_in_its_own_state():
    policy = batch(PLANE, PROBES[:200], corner)
    policy.decide([0.9, 0.9])
    policy.teach([0.9, 0.9], 'a', correction=True)
    assert policy.decide([0.9, 0.9]).action == 'a'
    assert error(policy, corner) < 0.04


def test_undo_leaves_no_trace():
    def after(state, action):
        policy = Policy(PLANE)
        lesson(policy, corner, 300)
        policy.teach(state, action)
        for probe in PROBES[:30]:
            policy.decide(probe)
        policy.undo()
        return policy

    first, second = after([0.9, 0.9], 'a'), after([-50, 1e6], 'b')
    never = Policy(PLANE)
    entries = first.ledger.snapshot.entries
    never.add([Demonstration(PLANE.state(e.codes), 'ab'[e.action]) for e in entries])
    decisions = [[policy.decide(s) for s in PROBES[:200]] for policy in (first, second, never)]
    assert decisions[0] == decisions[1] == decisions[2]


def test_a_reopened_policy_stays_quiet(tmp_path):
    with Policy(PLANE, log=tmp_path / 'policy.db') as policy:
        lesson(policy, corner, 3000)
    with Policy(PLANE, log=tmp_path / 'policy.db') as policy:
        assert sum(map(bool, lesson(policy, corner, 500, seed=1))) <= 10


def test_overlooks_slips():
    rng = np.random.default_rng(0)
    states = rng.random((300, 2))
    policy = batch(
        PLANE, states, lambda s: corner(s) if rng.random() > 0.1 else rng.choice(['a', 'b'])
    )
    assert error(policy, corner) < 0.04


def test_finds_what_matters_among_many_features():
    task = Task.from_dict({'features': [f'f{i}' for i in range(300)], 'actions': ['a', 'b']})
    states = np.random.default_rng(0).random((600, 300))
    assert error(batch(task, states[:200], corner), corner, states[200:]) < 0.05


def test_learns_every_type_of_feature_and_a_rare_action():
    task = Task.from_dict(
        {
            'features': [
                {'name': 'heading', 'type': 'angle'},
                {'name': 'range', 'optional': True},
                {'name': 'colour', 'type': 'discrete', 'values': ['red', 'green', 'blue']},
                {'name': 'holding', 'type': 'boolean'},
                {'name': 'never_seen', 'optional': True},
            ],
            'actions': ['search', 'turn', 'go', 'drop'],
        }
    )
    rng = np.random.default_rng(0)

    def state():
        seen = rng.uniform(0, 4000) if rng.random() < 0.7 else None
        colour = rng.choice(['red', 'green', 'blue'])
        return [rng.uniform(-9, 9), seen, colour, rng.random() < 0.15, None]

    def teacher(state):
        heading, seen, colour, holding, _ = state
        if seen is None:
            return 'search'
        return 'drop' if holding and colour == 'red' else 'turn' if math.cos(heading) < 0 else 'go'

    policy = Policy(task)
    for shown in [state() for _ in range(2500)]:
        if policy.decide(shown).ask:
            policy.teach(shown, teacher(shown))
    tests = [state() for _ in range(1000)]
    assert len(policy) < 150
    assert error(policy, teacher, tests) < 0.04
    assert error(policy, teacher, [s for s in tests if teacher(s) == 'drop']) < 0.2


def test_learns_many_actions():
    task = Task.from_dict({'features': ['x'], 'actions': [f'to {i}' for i in range(30)]})

    def teacher(state):
        return f'to {int(30 * state[0])}'

    assert error(batch(task, PROBES[:600, :1], teacher), teacher, PROBES[600:, :1]) < 0.1


def test_a_silent_policy_asks_once_about_a_doubtful_state_that_it_keeps_meeting():
    policy = Policy(PLANE)
    lesson(policy, slant, 3000)
    assert not policy.learner.rule.learning
    doubtful = [state for state in PROBES if policy.peek(state).confidence < 0.9]
    rut = max(doubtful, key=lambda state: policy.learner.current.model.assess(state).distance)
    assert not policy.peek(rut).reason

    reasons = []
    for state in rut + np.random.default_rng(0).normal(0, 0.001, (300, 2)):
        if reason := policy.decide(state).reason:
            reasons.append(reason)
            policy.teach(state, slant(rut))
    assert reasons[0] == 'repeating'
    assert set(reasons[1:]) <= {'spot_check'}


def test_a_large_batch_finds_the_few_of_many_features_that_matter():
    task = Task.from_dict({'features': [f'f{n}' for n in range(200)], 'actions': ['a', 'b']})
    states = np.random.default_rng(0).normal(size=(4000, 200))

    def saddle(state):
        return 'ab'[int(state[7] * state[90] + state[150] > 0)]

    assert error(batch(task, states[:3000], saddle), saddle, states[3000:]) < 0.12
