"""Communicated values and their ages, on a clock that the test moves."""

import pytest

from cba_lci.radio import Radio, Shared, Team, senders
from cba_learner import Task
from cba_learner.errors import InputError


class Listener:
    def __init__(self, expected=('a', 'b'), **source):
        feature = {'name': 'x', 'optional': True, 'from': source}
        task = Task.from_dict({'features': [feature], 'actions': ['go']})
        self.now = 0.0
        self.radio = Radio('me', task, Team(senders={'x': expected}), print, lambda: self.now)

    def hear(self, robot, value, age=0.0, clock=None):
        clock = self.now if clock is None else clock
        self.radio.hear(Shared(robot, 1, clock, {'x': value}, {'x': age}))

    def value(self):
        return self.radio.values()['x']


@pytest.mark.parametrize(
    ('source', 'expected'),
    [
        ({'combine': 'count', 'equals': 2}, 1),
        ({'combine': 'count', 'below': 9}, 2),
        ({'combine': 'any', 'above': 5}, False),
        ({'combine': 'min'}, 2),
    ],
)
def test_combining_counts_a_robot_that_joins_and_no_absent_value(source, expected):
    listener = Listener(**source)
    for robot, value in (('a', None), ('b', 5.0), ('newcomer', 2.0)):
        listener.hear(robot, value)
    assert listener.value() == expected


def test_an_unheard_old_or_delayed_value_is_neither_fresh_nor_absent():
    listener = Listener(expected=['a'])
    with pytest.raises(InputError, match='nothing from a'):
        listener.value()
    listener.hear('a', None, age=1.5)
    assert listener.value() is None
    listener.now = 1.0
    with pytest.raises(InputError, match='stale'):
        listener.value()
    listener.now = 10.0
    listener.hear('a', 1.0, clock=0.5)
    with pytest.raises(InputError, match='stale'):
        listener.value()


def test_at_least_lets_a_teammate_leave():
    listener = Listener(combine='count', at_least=1)
    listener.hear('a', True)
    listener.now = 5.0
    listener.hear('b', True)
    assert listener.value() == 1


def test_a_value_that_nobody_supplies_is_refused():
    task = Task.from_dict({'features': [{'name': 'x', 'from': {'value': 'y'}}], 'actions': ['go']})
    with pytest.raises(InputError, match="needs 'y', but no teammate"):
        senders('a', {'a': task, 'b': task})


def test_a_sent_value_is_taken_back_after_its_time():
    mine = {'value': 'help', 'robot': 'self', 'default': False}
    call = {'name': 'call', 'send': {'name': 'help', 'value': True, 'lasts': 3}}
    features = [{'name': 'called', 'type': 'boolean', 'from': mine}, 'front']
    task, now, words = Task.from_dict({'features': features, 'actions': [call]}), [0.0], []
    radio = Radio('me', task, Team(), words.append, lambda: now[0])
    radio.send(task.action('call').send)
    for now[0], standing in ((2.9, True), (3.5, None)):
        radio.tick()
        assert words[-1].values == {'help': standing}
        assert radio.values() == {'called': bool(standing)}
