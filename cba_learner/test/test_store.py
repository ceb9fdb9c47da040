import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cba_learner import Demonstration, InputError, Policy, StoreError, Task
from cba_learner.edits import Edit, Selection
from cba_learner.store import NothingToUndo, Store

FRONT = {'name': 'front', 'unit': 'm'}
SIDE = {'name': 'side', 'type': 'discrete', 'values': ['left', 'right'], 'optional': True}


def task(features=(FRONT, SIDE), actions=('go', 'turn')):
    return Task.from_dict({'features': features, 'actions': actions})


@pytest.fixture
def log(tmp_path):
    with Policy(task(), log=tmp_path / 'rover.db') as policy:
        for front in range(1, 21):
            policy.teach(
                [front / 10, [None, 'left', 'right'][front % 3]], 'go' if front > 10 else 'turn'
            )
    return tmp_path / 'rover.db'


def actions(policy):
    return [one.action for one in policy.ledger.store.demonstrations()]


def test_a_copy_of_the_one_file_is_the_whole_store(log):
    with Policy(task(), log=log) as policy:
        policy.teach([3.0, None], 'go')
        assert len(Policy(task(), log=shutil.copy(log, log.with_name('copy.db')))) == 21


def test_reordering_keeps_the_policy(log):
    policy = Policy(task([SIDE | {'values': ['right', 'left']}, FRONT], ['turn', 'go']), log=log)
    assert policy.predict([['left', 0.1], ['left', 1.9]]) == ['turn', 'go']


def test_a_new_feature_is_unrecorded_and_not_absent(log):
    grown = task([FRONT, SIDE, {'name': 'ball', 'optional': True}])
    with Policy(grown, log=log) as policy:
        decision = policy.decide([1.9, 'left', None])
        assert (decision.action, decision.ask) == ('go', True)
        policy.teach([1.9, 'left', None], 'go')
        first, *_, last = policy.ledger.store.demonstrations()
    assert 'ball' not in first.state and last.state['ball'] is None
    assert len(Policy(task(), log=log)) == 21


def test_a_new_action_is_asked_about(log):
    policy = Policy(task(actions=['go', 'turn', 'back']), 'knn', 'fixed', log=log)
    assert policy.decide([0.1, 'left']).reason == 'task_changed'
    for _ in range(10):
        policy.teach([0.0, 'left'], 'back')
    assert not policy.decide([1.9, 'left']).ask


@pytest.mark.parametrize(
    ('changed', 'name'),
    [
        (task([FRONT | {'unit': 'cm'}, SIDE]), "'front' was recorded in m, not cm"),
        (task([FRONT | {'type': 'angle'}, SIDE]), "'front' was recorded as another kind"),
        (task([FRONT, SIDE | {'values': ['left']}]), 'right'),
        (task([FRONT, SIDE | {'optional': False}]), "'side' is missing"),
        (task(actions=['go']), 'turn'),
        (task(['speed']), 'none of the recorded features'),
    ],
)
def test_a_change_that_the_data_cannot_serve_leaves_the_file_alone(log, changed, name):
    before = log.read_bytes()
    with pytest.raises(InputError, match=name):
        Policy(changed, log=log)
    assert log.read_bytes() == before


def test_a_store_has_one_writer(log):
    first, second = Policy(task(), log=log), Policy(task(), log=log)
    with pytest.raises(StoreError, match='another program'):
        second.teach([1.0, None], 'go')
    first.teach([1.0, None], 'go')
    first.close()
    second.teach([1.0, None], 'go')
    assert len(second) == 22


def _newer(log):
    with closing(sqlite3.connect(log)) as db:
        db.execute('PRAGMA user_version = 99')


def _foreign(log):
    log.unlink()
    with closing(sqlite3.connect(log)) as db:
        db.execute('CREATE TABLE notes (text)')


@pytest.mark.parametrize(
    'damage',
    [
        _newer,
        _foreign,
        lambda log: log.write_text('front,action\n' * 50),
        lambda log: log.write_text('x'),
        lambda log: log.write_bytes(log.read_bytes()[:10_000]),
        lambda log: log.write_bytes(log.read_bytes()[:16384].ljust(log.stat().st_size, b'\xff')),
        lambda log: log.write_bytes(log.read_bytes().replace(b'"front": 0.5', b'"front"; 0.5')),
        lambda log: log.write_bytes(log.read_bytes().replace(b'"left"}', b'"lxft"}')),
    ],
)
def test_a_damaged_store_is_reported_and_never_overwritten(log, damage):
    damage(log)
    before = log.read_bytes()
    with pytest.raises(StoreError, match=r'rover\.db'):
        Policy(task(), log=log)
    assert log.read_bytes() == before


def test_bulk_edits_are_reversible(log):
    policy = Policy(task(), log=log)
    before = actions(policy)
    policy.edit(Edit('relabel', selection=Selection([1, 2]), action='go'))
    assert actions(policy) == [*before[2:], 'go', 'go']
    retraction = Edit('retract', selection=Selection(action='go'))
    assert policy.edit(retraction) == policy.edit(retraction)
    assert actions(policy) == ['turn'] * 8, 'what the relabelled ones replaced stays out'
    policy.edit(Edit('restore', selection=Selection(edit=retraction.id)))
    assert actions(policy) == [*before[2:], 'go', 'go']


@pytest.mark.parametrize(
    'edit',
    [
        Edit('retract'),
        Edit('retract', selection=Selection([1, 999])),
        Edit('retract', selection=Selection(teacher="x' OR 1=1 --")),
        Edit('restore', selection=Selection([1])),
        Edit('relabel', selection=Selection([1]), action='fly'),
        Edit('erase', selection=Selection([1])),
    ],
)
def test_a_bad_edit_changes_nothing(log, edit):
    policy = Policy(task(), log=log)
    before = log.read_bytes()
    with pytest.raises(InputError):
        policy.edit(edit)
    assert log.read_bytes() == before


def test_a_store_of_format_1_opens_whole(tmp_path):
    log = shutil.copy(Path(__file__).with_name('format_1.sqlite'), tmp_path / 'old.db')
    with Store(log) as store:
        old_task, configuration, seed = store.last_run()
        standings = store.select(Selection())
        rows = [
            (d.state, d.action, d.kind, d.robot, d.teacher, d.step, d.proposed)
            for d in store.read(list(standings))
        ]
        assert [(e.kind, e.step, e.details) for e in store.events()] == [
            ('request', 7, {'reason': 'untaught'})
        ]
    assert (configuration['classifier'], seed) == ('knn', 5)
    assert list(standings.values()) == ['in_force', 'replaced', 'in_force', 'retracted', 'in_force']
    assert rows == [
        ({'front': 2.0}, 'go', 'imported', 'rover', 'import', 0, None),
        ({'front': 0.3, 'side': 'left'}, 'go', 'requested', 'rover', 'first', 7, None),
        ({'front': 0.3, 'side': 'left'}, 'turn', 'corrective', 'rover', 'second', 7, 'go'),
        ({'front': 1.0, 'side': 'right'}, 'turn', 'batch', 'rover', 'first', 8, None),
        ({'front': 1.5, 'side': None}, 'go', 'requested', 'other', 'first', 8, 'turn'),
    ]
    with Policy(old_task, log=log) as policy:
        assert policy.predict([[0.3, 'left'], [1.5, None]]) == ['turn', 'go']
        policy.edit(Edit('redo', 'rover', 'first'))
        assert len(policy) == 4


class Stores(RuleBasedStateMachine):
    """The store against a plain list of all that was ever taught."""

    who = st.sampled_from(['first', 'second'])

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.policy = None
        self.reopen()
        self.taught, self.undone = [], []

    def teardown(self):
        self.policy.close()
        self.folder.cleanup()

    @rule()
    def reopen(self):
        if self.policy is not None:
            self.policy.close()
        self.policy = Policy(task(), 'knn', 'fixed', log=Path(self.folder.name, 'rover.db'))

    @rule(
        robot=who,
        teacher=who,
        step=st.integers(0, 3),
        front=st.floats(-1e9, 1e9),
        twice=st.booleans(),
    )
    def teach(self, robot, teacher, step, front, twice):
        new = Demonstration({'front': front, 'side': None}, 'go', 'requested', robot, teacher, step)
        self.taught.append(new)
        for _ in range(1 + twice):
            self.policy.add([new])

    @rule(robot=who, teacher=who, redo=st.booleans(), twice=st.booleans())
    def undo(self, robot, teacher, redo, twice):
        pool = self.undone if redo else [d for d in self.taught if d not in self.undone]
        own = [d for d in pool if (d.robot, d.teacher) == (robot, teacher)]
        edit = Edit('redo' if redo else 'undo', robot, teacher)
        if not own:
            with pytest.raises(NothingToUndo):
                self.policy.edit(edit)
            return
        (self.undone.remove if redo else self.undone.append)(own[-1])
        for _ in range(1 + twice):
            self.policy.edit(edit)

    @invariant()
    def the_newest_unretracted_of_each_step_is_in_force(self):
        slots = {
            (d.robot, d.step) if d.step else d.id: d for d in self.taught if d not in self.undone
        }
        expected = [d for d in self.taught if d in slots.values()]
        assert list(self.policy.ledger.store.demonstrations()) == expected
        entries = self.policy.ledger.snapshot.entries
        assert [entry.codes[0] for entry in entries] == [d.state['front'] for d in expected]


TestStores = Stores.TestCase
TestStores.settings = settings(max_examples=25, deadline=None, derandomize=True, database=None)
