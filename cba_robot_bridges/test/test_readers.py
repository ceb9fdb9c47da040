"""Fuzzing of the two TCP readers: no input raises, and how it is cut into reads does not matter."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cba_learner import Task
from cba_learner.errors import InputError
from cba_robot_bridges.sensing import clean_state
from cba_robot_bridges.tcp.dialect import Done, Fault, Sensed
from cba_robot_bridges.tcp.json_lines import JsonLines
from cba_robot_bridges.tcp.lines import LONGEST_LINE
from cba_robot_bridges.tcp.urbi import Question, Script, Urbi

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
FEATURES = Task.from_dict(
    {
        'features': [
            'front',
            {'name': 'side', 'type': 'discrete', 'values': ['left', 2], 'optional': True},
            {'name': 'bumped', 'type': 'boolean', 'optional': True},
        ],
        'actions': ['go'],
    }
).features

texts = st.text(st.characters(exclude_categories=()), max_size=8) | st.just('left')
scalars = st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | texts
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(texts, scalars, max_size=2)
states = st.dictionaries(st.sampled_from(['front', 'side', 'bumped']) | texts, values)
kinds = st.sampled_from(['state', 'done', 'stopped', 'pong', 'fault', 'hello'])
messages = st.fixed_dictionaries(
    {'type': kinds | values},
    optional={
        'features': states | values,
        **dict.fromkeys(['id', 'ok', 'message', 'token'], values),
    },
)
json_lines = (messages | values).map(lambda message: json.dumps(message).encode() + b'\n')
tags = st.sampled_from(['cba_ask0_0', 'cba_ask0_1', 'cba_act0', 'cba_stop0', 'notag', 'power', ''])
payloads = st.sampled_from(
    ['1.000000', '0', '1e999', '"left"', '*** end', '!!! no', '!!!', 'BIN 7 x', 'BIN ' + '9' * 5000]
)
urbi_lines = st.builds('[00012345:{}] {}\n'.format, tags, payloads | st.text(max_size=8))


def json_reader(token=''):
    return JsonLines(lambda data: None, 'rover', token, listening=True)


def urbi_reader():
    script = Script({'front': Question('a'), 'side': Question('b', 'a')}, {'go': 'c'}, [], ['d'])
    reader = Urbi(lambda data: None, script)
    reader.tick(0.0)
    reader.stop()
    reader.act(7, 'go', 1.0)
    return reader


@pytest.mark.parametrize(
    ('reader', 'lines'), [(json_reader, json_lines), (urbi_reader, urbi_lines.map(str.encode))]
)
@seeded
@given(st.data())
def test_any_stream_gives_the_same_clean_events_however_it_is_cut(reader, lines, data):
    stream = b''.join(data.draw(st.lists(lines | st.binary(max_size=20), max_size=8)))
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)), max_size=20)) | {0, len(stream)})
    events, piecewise = list(reader().feed(stream)), reader()
    again = [event for a, b in pairwise(cuts) for event in piecewise.feed(stream[a:b])]
    assert repr(again) == repr(events)
    for event in events:
        if isinstance(event, Done | Fault):
            assert event.message.isprintable()
        elif isinstance(event, Sensed):
            try:
                state = clean_state(FEATURES, event.features)
            except InputError as error:
                assert str(error).isprintable()
            else:
                assert isinstance(state['front'], float)
                assert json.loads(json.dumps(state, allow_nan=False)) == state


@seeded
@given(st.lists(json_lines | st.binary()))
def test_nothing_but_the_token_admits_a_peer(lines):
    reader = json_reader('longer than any drawn text')
    assert all(isinstance(event, Fault) for event in reader.feed(b''.join(lines)))
    assert not reader.admitted


@pytest.mark.parametrize(
    ('bad', 'words'),
    [
        (b'[' * 100_000, 'nested too deeply'),
        (b'9' * 100_000, 'too long a number'),
        (b'\xff\xfe', 'not UTF-8'),
        (b'{"type": "done", "id": true, "ok": true}', 'needs "id"'),
        (b'{"type": "done", "id": 7, "ok": "false"}', 'needs "ok"'),
        (b' ' * LONGEST_LINE + b'{"type": "done", "id": 7, "ok": true}', 'limit of 1 MB'),
    ],
    ids=range(6),
)
def test_the_line_after_a_bad_one_is_read(bad, words):
    fault, done = json_reader().feed(bad + b'\n{"type": "done", "id": 8, "ok": true}\n')
    assert words in fault.message
    assert done == Done(8, True)


def test_urbi_ignores_answers_that_were_asked_for_before_the_action_ended():
    replies = b'[1:cba_ask0_0] 1\n[2:cba_act0] *** end\n[3:cba_ask0_1] 2\n'
    replies += b'[4:cba_ask1_0] 3\n[4:cba_ask1_1] "left"\n'
    assert list(urbi_reader().feed(replies)) == [
        Done(7, True),
        Sensed({'front': 3, 'side': 'left'}),
    ]


def test_a_stop_that_urbi_could_not_run_is_not_confirmed():
    events = urbi_reader().feed(b'[1:cba_stop0] !!! Unknown function\n[1:cba_stop0] *** end\n')
    assert list(events) == [Fault('URBI cannot stop the robot: Unknown function')]
