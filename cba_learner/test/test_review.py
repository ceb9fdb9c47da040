from random import Random

from cba_learner import Policy, Task
from cba_learner.records import Event, PolicyStatus
from cba_learner.review import Inspector
from cba_learner.review.progress import Progress

TASK = Task.from_dict(
    {
        'features': [
            {'name': 'lane', 'type': 'discrete', 'values': list('abcd')},
            {'name': 'gap', 'unit': 'm'},
        ],
        'actions': ['go', 'turn'],
    }
)


def lesson(steps=600):
    rng, policy, asked = Random(0), Policy(TASK), []
    for _ in range(steps):
        lane, gap = rng.choice('abcd'), rng.uniform(0, 10)
        if (decision := policy.decide([lane, gap])).ask:
            asked.append(decision)
            policy.teach([lane, gap], 'turn' if lane == 'b' and gap < 5 else 'go')
    policy.refresh()
    return policy, asked


def test_the_rules_and_the_map_show_what_was_taught():
    policy, _ = lesson()
    inspector = Inspector(policy.ledger.store)
    found = inspector.rules(policy.learner)
    [turn] = [when for when, action, _ in found['rules'] if action == 'turn']
    assert turn.startswith('lane is b; gap ≤ ') and found['agreement'] > 0.95
    assert all(when.count('lane') <= 1 for when, _, _ in found['rules'])
    cells = inspector.map(policy.learner, 'gap', 'lane')['actions']
    assert [(row[3], row[-3]) for row in cells] == [(0, 0), (1, 0), (0, 0), (0, 0)]


def test_a_request_shows_the_threshold_that_it_missed():
    marked = [decision for decision in lesson()[1] if decision.threshold is not None]
    assert len(marked) > 5 and all(one.confidence < one.threshold <= 1 for one in marked)


def test_only_quiet_steps_in_mode_cba_finish_the_teaching():
    progress = Progress()

    def finished(*events):
        progress.read(events)
        return progress.summary(PolicyStatus(1, 1), [])['finished']

    def alone(steps, mode='cba'):
        return Event('autonomous', details={'steps': steps, 'mode': mode})

    request = Event('request', 'rover', 1, {'reason': 'untaught'})
    assert not finished(request, Event('answer', 'rover', 1), alone(999), alone(5000, 'autonomous'))
    assert finished(alone(1))
    assert not finished(Event('correction', 'rover', 2))
