"""The real control loop, desk, bridge and policy, with a clock and a network that a test moves."""

from collections import deque
from functools import partial
from random import Random

from cba_lci.bridge import Bridge, Driver
from cba_lci.desk import Desk
from cba_lci.local import LocalPolicy
from cba_lci.loop import ControlLoop
from cba_lci.records import Call
from cba_lci.settings import Settings
from cba_learner import Policy, Task

TASK = {'features': ['front'], 'actions': ['go', 'turn']}


class Bench(Driver):
    """Messages wait in `wire`, and calls to the policy in `calls`, until they are delivered."""

    def __init__(self, task=TASK, taught=(), state=None, **settings):
        self.now = 100.0
        self.state = {'front': 1.0} if state is None else state
        self.sensing = self.linked = self.policy_up = self.confirms = True
        self.actions, self.halts = [], 0
        self.wire, self.calls = deque(), deque()
        self.task = Task.from_dict(task)
        self.policy = Policy(
            self.task, {'type': 'knn', 'k': 1}, {'type': 'fixed', 'threshold': 0.5}
        )
        for example, action in taught:
            self.policy.teach(example, action)
        self._port = LocalPolicy(self.policy)
        self._settings = Settings(**settings)
        self._rng = Random(0)
        self.start_bridge()
        self.start_loop()
        self.run(0.1)

    def start_bridge(self):
        def publish(report):
            self.wire.append(lambda: self.loop.receive(report))

        Bridge(self.task, self, publish, lambda: self.now, self._rng)

    def start_loop(self):
        def send(command):
            self.wire.append(lambda: self.bridge.receive(command))

        self.calls.clear()
        self.loop = ControlLoop(
            'rover', self.task, _Delayed(self), send, lambda: self.now, self._rng, self._settings
        )
        self.desk = Desk(self.loop)

    @property
    def status(self):
        return self.loop.status()

    def act(self, action, timeout):
        self.actions.append((self.bridge.command, action))

    def halt(self):
        self.halts += 1
        if self.confirms:
            self.bridge.halted()

    @property
    def done(self):
        return [action for _, action in self.actions]

    def settle(self):
        while (self.wire and self.linked) or (self.calls and self.policy_up):
            (self.wire if self.wire and self.linked else self.calls).popleft()()

    def tick(self):
        if self.sensing:
            self.bridge.sense(self.state() if callable(self.state) else dict(self.state))

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            self.bridge.tick()
            if self.policy_up:
                self._port.tell(self.loop)
            self.loop.tick()
            self.settle()

    def finish(self, ok=True, **state):
        self.state = state or self.state
        self.bridge.finish(ok, '' if ok else 'stuck')
        self.run(0.05)

    def send(self, name, *arguments, call=None):
        """Give a teacher's input, and return the list that its reply will be added to."""
        replies = []
        getattr(self.desk, name)(call or Call('first', self.now), *arguments, replies.append)
        return replies

    def give(self, name, *arguments, call=None):
        replies = self.send(name, *arguments, call=call)
        self.settle()
        [reply] = replies
        return reply

    def answer(self, action, request=None, call=None):
        request = request or self.status.request
        return self.give('demonstrate', request.step, request.state, action, call=call)

    def stored(self):
        return list(self.policy.ledger.store.demonstrations())


class _Delayed:
    def __init__(self, bench):
        self._bench = bench

    def __getattr__(self, name):
        call = getattr(self._bench._port, name)
        return lambda *arguments: self._bench.calls.append(partial(call, *arguments))
