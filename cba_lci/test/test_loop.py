"""The teaching rules where timing matters, on a clock that the test moves."""

import math
from random import Random

import pytest
from bench import Bench

from cba_lci.records import Call

TAUGHT = [([0.3], 'turn'), ([2.0], 'go')]


def in_mode(mode, front=1.0, **options):
    bench = Bench(**{'taught': TAUGHT, 'state': {'front': front}} | options)
    assert bench.give('set_mode', mode).ok
    return bench


@pytest.mark.parametrize('seed', range(5))
def test_noise_neither_withdraws_a_request_nor_voids_its_answer(seed):
    # The policy is sure up to 7.1, three spacings from its last example.
    rng, bench = Random(seed), in_mode('cba', front=7.15)
    request = bench.status.request
    bench.state = lambda: {'front': 7.15 + rng.gauss(0, 0.1)}
    for _ in range(400):
        bench.run(0.05)
        assert bench.status.request.step == request.step
    assert bench.status.state != request.state, 'the request follows the newest state'
    assert bench.answer('go', request).carried_out


def test_a_slow_drift_is_a_change():
    bench = in_mode('manual')
    request = bench.status.request
    bench.state = lambda: {'front': 1.0 + 0.1 * (bench.now - 100)}
    bench.run(3)
    assert 'has changed (front)' in bench.answer('go', request).message
    assert not bench.actions


def test_an_angle_that_wraps_has_not_changed():
    task = {'features': [{'name': 'yaw', 'type': 'angle'}], 'actions': ['go']}
    bench = in_mode('manual', task=task, taught=(), state={'yaw': math.pi - 0.001})
    request = bench.status.request
    bench.state = {'yaw': -math.pi + 0.001}
    bench.run(0.1)
    assert bench.answer('go', request).carried_out


def test_a_new_model_withdraws_the_request_that_it_settles():
    bench = in_mode('cba', front=50.0)
    assert bench.status.request
    bench.policy.teach([50.0], 'turn')
    bench.run(0.1)
    assert bench.done == ['turn']


@pytest.mark.parametrize(
    ('state', 'cause'),
    [
        ({}, 'missing'),
        ({'front': math.nan}, 'NaN'),
        ({'front': math.inf}, 'finite'),
        ({'front': 'far'}, 'far'),
    ],
)
def test_a_bad_feature_holds_the_robot_and_is_named(state, cause):
    bench = in_mode('autonomous', state=state)
    bench.run(1)
    assert bench.status.phase == 'holding' and not bench.actions
    assert 'front' in bench.status.cause and cause in bench.status.cause


def test_a_stale_state_is_not_acted_on():
    bench = in_mode('non_interactive')
    request = bench.status.request
    bench.sensing = False
    bench.run(2.2)
    assert bench.status.phase == 'holding' and 'stale' in bench.status.cause
    reply = bench.answer('go', request)
    assert (reply.stored, bench.actions) == (True, [])


def test_only_a_state_from_after_the_action_is_decided_on():
    bench = in_mode('autonomous', front=2.0)
    bench.run(0.5)
    bench.sensing = False
    bench.finish()
    bench.run(1)
    assert bench.done == ['go']


def test_a_slow_decision_is_not_carried_out_in_another_state():
    bench = in_mode('off', front=2.0)
    bench.policy_up = False
    bench.give('set_mode', 'cba')
    bench.state = {'front': 0.3}
    bench.run(0.5)
    bench.policy_up = True
    bench.run(0.1)
    assert bench.done == ['turn']


def test_a_retried_answer_is_stored_and_carried_out_once():
    bench = in_mode('non_interactive')
    request, call = bench.status.request, Call('first', bench.now)
    early = bench.send('demonstrate', request.step, request.state, 'go', call=call)
    reply = bench.answer('go', request, call)
    bench.finish()
    assert early == [reply] == [bench.answer('go', request, call)]
    assert (len(bench.policy), bench.done) == (3, ['go'])


def test_a_stop_overtakes_an_answer_that_is_being_stored():
    bench = in_mode('non_interactive')
    request = bench.status.request
    replies = bench.send('demonstrate', request.step, request.state, 'go')
    bench.give('stop')
    assert (replies[0].stored, replies[0].carried_out, bench.actions) == (True, False, [])


def test_a_mode_that_was_sent_before_a_stop_does_not_undo_it():
    bench = in_mode('off')
    call = Call('first', bench.now)
    bench.run(0.1)
    bench.give('stop')
    assert not bench.give('set_mode', 'autonomous', call=call).ok
    assert not bench.actions


def test_a_stop_is_unconfirmed_until_the_robot_confirms():
    bench = in_mode('autonomous')
    bench.confirms = False
    bench.give('stop')
    bench.run(3)
    assert (bench.status.phase, bench.status.mode) == ('stopping', 'off')
    bench.bridge.halted()
    bench.run(0.1)
    assert bench.status.phase == 'idle'


def test_a_cut_link_stops_the_action_and_voids_a_command_under_way():
    bench = in_mode('autonomous')
    bench.linked = False
    bench.run(1.2)
    assert (bench.halts, bench.status.phase) == (1, 'disconnected')

    bench = in_mode('manual')
    bench.linked = False
    bench.answer('go')
    bench.run(5)
    bench.linked = True
    bench.run(1)
    assert not bench.actions and bench.status.request


def test_a_restarted_bridge_does_not_repeat_a_command():
    bench = in_mode('manual')
    bench.answer('go')
    bench.start_bridge()
    bench.run(1)
    assert bench.done == ['go'] and bench.status.request


def test_an_action_times_out():
    bench = in_mode(
        'manual', task={'features': ['front'], 'actions': [{'name': 'go', 'timeout': 1}]}, taught=()
    )
    bench.answer('go')
    bench.run(1.1)
    assert bench.halts == 1 and bench.status.request


def test_only_if_overrides_the_policy_and_the_teacher():
    task = {'features': ['front'], 'actions': [{'name': 'go', 'only_if': 'front > 1.9'}, 'turn']}
    bench = in_mode('cba', front=1.8, task=task)
    assert (bench.status.request.reason, bench.status.decision.action) == ('not_allowed', 'turn')
    assert 'only if front > 1.9' in bench.answer('go').message
    bench.give('set_mode', 'autonomous')
    assert 'not allowed' in bench.status.cause and not bench.actions


@pytest.mark.parametrize(('choice', 'done'), [('hold', []), ('act', ['go']), ('turn', ['turn'])])
def test_when_unfamiliar(choice, done):
    assert in_mode('autonomous', front=50.0, when_unfamiliar=choice).done == done


def test_an_autonomous_robot_holds_after_failures():
    bench = in_mode('autonomous', front=2.0)
    for _ in range(5):
        bench.finish(ok=False)
    assert bench.done == ['go'] * 3
    assert "'go' failed 3 times in a row: stuck" in bench.status.cause


def test_built_in_features():
    features = ['last_action', 'last_result', {'name': 'rest', 'time_since': 'go'}]
    task = {'features': features, 'actions': ['go', 'turn']}
    bench = in_mode('manual', task=task, taught=(), state={})
    assert set(bench.status.state.values()) == {None}
    bench.answer('go')
    bench.finish(ok=False)
    request = bench.status.request
    bench.run(2)
    expected = {'last_action': 'go', 'last_result': 'failed', 'rest': pytest.approx(2, abs=0.1)}
    assert bench.status.state == expected
    assert bench.answer('turn', request).carried_out, 'time alone does not void an answer'


def test_a_correction_records_the_proposal_and_its_undo_brings_back_what_it_replaced():
    bench = in_mode('cba', front=2.0)
    step = bench.status.step
    bench.give('correct', step, 'turn')
    bench.give('correct', step, 'go')
    assert [(d.kind, d.proposed, d.action) for d in bench.stored()[2:]] == [
        ('corrective', 'go', 'go')
    ]
    bench.give('undo', False)
    assert [d.action for d in bench.stored()[2:]] == ['turn']
    assert (bench.done, bench.halts) == (['go'], 0)


def test_pause_single_step_and_slowing_down():
    bench = in_mode('autonomous')
    bench.give('set_pace', True, False, 0.0)
    bench.finish()
    bench.run(1)
    assert len(bench.actions) == 1
    bench.give('set_pace', True, True, 0.0)
    bench.finish()
    bench.run(0.2)
    assert len(bench.actions) == 2
    bench.give('set_pace', False, False, 1.0)
    for _ in range(50):
        bench.finish()
    assert len(bench.actions) == 4


def test_events_wait_for_the_policy():
    bench = in_mode('manual')
    bench.policy_up = False
    bench.answer('go')
    bench.run(2.5)
    bench.policy_up = True
    bench.run(2.1)
    kinds = [event.kind for event in bench.policy.ledger.store.events()]
    assert kinds == ['mode', 'request', 'answer']
