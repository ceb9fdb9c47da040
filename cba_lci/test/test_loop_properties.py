"""Random orders of states, inputs, delays, losses and restarts never move a robot unasked."""

from bench import Bench
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from cba_lci.records import MODES, Call
from cba_learner.edits import Selection

TASK = {
    'features': [{'name': 'front', 'tolerance': 0.01}],
    'actions': [{'name': 'go', 'only_if': 'front > 0.5'}, 'turn'],
}
actions = st.sampled_from(['go', 'turn'])
teachers = st.sampled_from(['first', 'second'])


class Teaching(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.bench = Bench(TASK)
        self.requests, self.inputs, self.steps = [], [], {}
        self.watch()
        self.bench.give('set_mode', 'cba')

    def watch(self):
        def on_step(step):
            loop = self.bench.loop
            assert step.id not in self.steps
            assert loop.mode in (('cba', 'autonomous') if step.autonomous else MODES[1:4])
            assert step.action != 'go' or loop.link._state['front'] > 0.5
            assert step.autonomous or abs(loop.link._state['front'] - step.state['front']) <= 0.01
            self.steps[step.id] = step

        self.bench.loop.on_step = on_step

    def give(self, teacher, name, *arguments):
        call = Call(teacher, self.bench.now)
        self.inputs.append((call, name, arguments, self.bench.send(name, *arguments, call=call)))

    @rule(front=st.sampled_from([0.3, 1.0, 2.0, 50.0, float('nan')]))
    def change(self, front):
        self.bench.state = {'front': front}

    @rule(seconds=st.sampled_from([0.05, 0.05, 0.3, 2.5]))
    def wait(self, seconds):
        self.bench.run(seconds)

    @rule(ok=st.booleans())
    def finish(self, ok):
        self.bench.finish(ok)

    @rule(
        part=st.sampled_from(['linked', 'policy_up', 'sensing']), works=st.sampled_from([1, 1, 0])
    )
    def fault(self, part, works):
        setattr(self.bench, part, works)

    @precondition(lambda self: self.bench.wire)
    @rule(repeat=st.booleans())
    def lose_or_repeat(self, repeat):
        self.bench.wire.extendleft([self.bench.wire.popleft()] * 2 * repeat)

    @rule(bridge=st.booleans())
    def restart(self, bridge):
        self.bench.start_bridge() if bridge else self.bench.start_loop()
        self.watch()
        assert bridge or self.bench.status.mode == 'off'

    @precondition(lambda self: self.requests)
    @rule(teacher=teachers, action=actions, back=st.sampled_from([0, 0, 0, 1, 2]))
    def answer(self, teacher, action, back):
        request = self.requests[max(len(self.requests) - 1 - back, 0)]
        self.give(teacher, 'demonstrate', request.step, request.state, action)

    @precondition(lambda self: self.steps)
    @rule(teacher=teachers, action=actions)
    def correct(self, teacher, action):
        before = len(self.bench.wire), len(self.steps)
        self.give(teacher, 'correct', list(self.steps)[-1], action)
        assert (len(self.bench.wire), len(self.steps)) == before

    @rule(teacher=teachers, redo=st.booleans())
    def undo(self, teacher, redo):
        self.give(teacher, 'undo', redo)

    @rule(mode=st.sampled_from([*MODES, 'cba', 'cba']))
    def set_mode(self, mode):
        self.give('first', 'set_mode', mode)

    @rule()
    def stop(self):
        self.give('first', 'stop')
        assert self.bench.status.mode == 'off'

    @invariant()
    def look(self):
        request = self.bench.status.request
        if request and request not in self.requests[-1:]:
            self.requests.append(request)

    @invariant()
    def every_motion_was_decided_and_runs_once(self):
        assert len(dict(self.bench.actions)) == len(self.bench.actions)
        assert all(self.steps[step].action == action for step, action in self.bench.actions)

    @invariant()
    def every_acknowledged_demonstration_is_stored_once(self):
        store = self.bench.policy.ledger.store
        ids = [one.id for one in store.read(list(store.select(Selection())))]
        for call, name, _, replies in self.inputs:
            assert len(replies) <= 1
            if replies and name in ('demonstrate', 'correct'):
                assert ids.count(call.id) == replies[0].stored


TestTeaching = Teaching.TestCase
TestTeaching.settings = settings(
    max_examples=120, stateful_step_count=40, deadline=None, derandomize=True, database=None
)
