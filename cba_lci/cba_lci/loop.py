"""Confident Execution for one robot: at each step it acts, asks or holds still."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from cba_lci.history import History
from cba_lci.journal import Journal
from cba_lci.link import Outcome, RobotLink
from cba_lci.pace import Pace
from cba_lci.records import Status, Step
from cba_lci.settings import Settings
from cba_lci.wire import Clock, Command, Report
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.port import PolicyPort, Verdict
from cba_learner.records import Decision, PolicyStatus, Receipt
from cba_learner.task import Task

# Seconds: how long a change must last to count for a waiting step, how long a decision is good
# for whatever the state has done, the wait before a query is repeated, and the silence after
# which the policy counts as gone.
_SETTLE = 0.15
_PROMPT = 0.05
_RETRY = 0.1
_POLICY_SILENCE = 3.0
# While noise is unknown, only a change by this share of a feature's size can withdraw a request.
_GROSS = 0.25

# Why an autonomous robot holds still where it would otherwise ask.
_HOLDS = {
    'untaught': 'its policy is empty',
    'not_allowed': 'what its policy would do is not allowed here',
    'unfamiliar': 'this state is unlike any that it was taught',
}


@dataclass
class OpenStep:
    """The step that is being decided. `judged` is the state that `decision` is about."""

    id: int
    judged: State | None = None
    decision: Decision = field(default_factory=Decision)
    version: int = -1
    observed: bool = False
    querying: bool = False
    retry_at: float = 0.0
    differs_since: float | None = None
    asked_at: float | None = None
    answering: bool = False
    hold: str = ''


class ControlLoop:
    """Reacts to reports, policy replies and ticks, and never waits. Teachers go through a Desk.

    It starts in mode off. `on_change` is called whenever the status may have changed, and
    `on_step` with each step that is carried out.
    """

    def __init__(
        self,
        robot: str,
        task: Task,
        policy: PolicyPort,
        send: Callable[[Command], None],
        clock: Clock,
        rng: Random,
        settings: Settings,
    ) -> None:
        self.robot = robot
        self.task = task
        self.policy = policy
        self.clock = clock
        self.link = RobotLink(task, send, clock, settings.state_timeout)
        self.journal = Journal(robot, policy, clock)
        self.history = History()
        self.pace = Pace()
        self.mode = 'off'
        self.steered = False
        self.step: OpenStep | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.on_step: Callable[[Step], None] = lambda step: None
        self.policy_status = PolicyStatus()
        self._settings = settings
        self._timers = [f.name for f in task.features if f.builtin == 'time_since']
        # A random start keeps ids unique across restarts, whatever the computer's clock says.
        self._ids = count(((rng.getrandbits(24) + 1) << 28) + 1)
        self._policy_heard = -math.inf
        self._wanted_version = 0
        self._failures: list[Outcome] = []
        self._running = Decision()
        self._logged_cause = ''

    @property
    def policy_alive(self) -> bool:
        """Whether the policy has been heard lately."""
        return self.clock() - self._policy_heard <= _POLICY_SILENCE

    def receive(self, report: Report) -> None:
        """Take a report from the bridge."""
        self._ended(self.link.receive(report))
        self.advance()

    def hear_policy(self, status: PolicyStatus) -> None:
        """Take the policy's word on itself."""
        self.policy_status, self._policy_heard = status, self.clock()
        if self.step:
            self.step.retry_at = 0.0
        self.advance()

    def tick(self) -> None:
        """Do what is due. Call this about ten times a second."""
        self.link.tick()
        self.advance()
        cause = self._cause() if self.mode != 'off' else ''
        if cause and cause != self._logged_cause:
            self.journal.add('hold', cause=cause)
        self._logged_cause = cause
        self.journal.tick()

    def switch(self, mode: str) -> None:
        """Enter a mode. A running action is left to end."""
        self.steered, self.pace.paused = True, False
        self._failures.clear()
        if mode != self.mode:
            self.withdraw('the mode changed')
            self.mode = mode
        elif self.step:
            self.step.version = -1

    def stop(self) -> None:
        """Interrupt the robot, and leave it in mode off."""
        self.withdraw('the robot was stopped')
        self.switch('off')
        self._ended(self.link.stop(next(self._ids)))

    def taught(self, receipt: Receipt) -> None:
        """Decide from now on only with a model that reflects a change to the store."""
        self._wanted_version = receipt.version
        self.policy_status = replace(self.policy_status, demonstrations=receipt.demonstrations)

    def withdraw(self, why: str) -> None:
        """Drop the open step, and tell whoever answers it later why."""
        step, self.step = self.step, None
        if step and step.asked_at is not None and not step.answering:
            self.journal.add('withdrawal', step.id, why=why, waited=self.clock() - step.asked_at)
            self.history.close(step.id, f'that request was withdrawn: {why}')

    def carry_out(self, step: OpenStep, state: State, action: str, autonomous: bool) -> None:
        """Send the open step's action to the robot."""
        done = Step(step.id, time.time(), state, action, autonomous)
        self.step, self._running = None, step.decision
        self.pace.stepped(self.clock())
        self.history.add(done, step.decision.action)
        if autonomous:
            self.journal.count_autonomous(self.mode)
        self.link.act(step.id, action)
        self.on_step(done)

    def advance(self) -> None:
        """Move the open step on, as far as is possible now."""
        state = self.link.state() if self.mode != 'off' else None
        if state is not None:
            step = self.step = self.step or OpenStep(next(self._ids))
            if self.mode in ('manual', 'non_interactive'):
                self._ask(step, state, Decision(reason=self.mode))
            elif not (step.querying or step.answering) and self._due(step):
                self._query_if_needed(step, state)
        self.on_change()

    def headline(self) -> object:
        """Return a value that changes whenever a teacher should hear of the status at once."""
        step = self.step
        waiting = step.id if step and step.asked_at is not None and not step.answering else 0
        return self.mode, waiting, self.link.stopping, self._training

    def status(self) -> Status:
        """Describe the robot."""
        link, step, last = self.link, self.step, self.history.last
        state, cause = link.state(), self._cause()
        fields: dict[str, Any] = {'phase': 'holding' if cause else 'idle', 'state': state or {}}
        if link.stopping or not link.connected:
            fields['phase'] = 'stopping' if link.stopping else 'disconnected'
        elif link.command and last:
            fields = {'phase': 'acting', 'step': last.id, 'state': last.state}
            fields |= {'action': last.action, 'decision': self._running}
        elif step and state is not None and step.asked_at is not None and not step.answering:
            fields |= {'phase': 'waiting', 'step': step.id, 'decision': step.decision}
            fields['waited'] = self.clock() - step.asked_at
        return Status(
            *(self.clock(), self.mode, self.steered),
            cause=cause,
            paused=self.pace.paused,
            interval=self.pace.interval,
            image=self._settings.image,
            last_step=last.id if last else 0,
            last_action=last.action if last else '',
            steps=self.history.steps,
            autonomous_steps=self.history.autonomous_steps,
            training=self._training,
            policy_alive=self.policy_alive,
            policy=self.policy_status,
            **fields,
        )

    @property
    def _training(self) -> bool:
        return self.policy_status.version < self._wanted_version

    def _cause(self) -> str:
        cause = self.link.trouble() or (self.step.hold if self.step else '')
        if cause or self.mode in ('off', 'manual'):
            return cause
        return self.policy_status.problem if self.policy_alive else 'no word from its policy'

    def _due(self, step: OpenStep) -> bool:
        now = self.clock()
        return now >= step.retry_at and self.pace.allows(now)

    def _query_if_needed(self, step: OpenStep, state: State) -> None:
        """Judge a new step. Judge a waiting one again only for a new model or a real change."""
        now, judged = self.clock(), step.judged
        if judged is not None and not self.link.noise.changed(judged, state, _GROSS):
            step.differs_since = None
            timers: dict[str, Any] = {name: state[name] for name in self._timers}
            later = any(t is not None and t - judged[name] > 0.5 for name, t in timers.items())
            if not later and step.version >= max(self.policy_status.version, self._wanted_version):
                return
            state = judged | timers
        elif judged is not None:
            step.differs_since = now if step.differs_since is None else step.differs_since
            if now - step.differs_since < _SETTLE:
                return
        observe = self.mode == 'cba' and not step.observed
        step.querying = True
        done = partial(self._decided, step, state, now, self._wanted_version)
        self.policy.query(state, observe, self._wanted_version, done)

    def _decided(
        self, step: OpenStep, judged: State, sent: float, wanted: int, reply: Verdict | CbaError
    ) -> None:
        step.querying = False
        if step is not self.step or step.answering or not self.pace.allows(self.clock()):
            return
        if isinstance(reply, CbaError):
            step.hold, step.retry_at = str(reply), self.clock() + _RETRY
        elif reply[1] is None:
            step.hold = ''
            step.retry_at = self.clock() + _RETRY * (self.policy_status.version <= reply[0])
        elif reply[0] < self._wanted_version != wanted:
            step.observed = True  # The robot was taught meanwhile, so this decision is out of date.
        else:
            version, decision = reply[0], reply[1]
            # A policy that restarted on another store may never reach the versions heard before.
            self._wanted_version = min(self._wanted_version, version)
            if version != self.policy_status.version:
                self.policy_status = replace(self.policy_status, version=version)
            step.hold, step.observed = '', True
            state = self.link.state()
            slow = self.clock() - sent > _PROMPT
            if state is not None and not (slow and self.link.noise.changed(judged, state)):
                if step.decision.reason == 'spot_check' and step.differs_since is None:
                    decision = replace(decision, reason=decision.reason or 'spot_check')
                step.judged, step.version, step.differs_since = judged, version, None
                self._follow(step, state, decision)
        if step is self.step and not step.hold and step.retry_at <= self.clock():
            self.advance()
        else:
            self.on_change()

    def _follow(self, step: OpenStep, state: State, decision: Decision) -> None:
        """Act on a decision, or ask, or hold."""
        action, fallback = decision.action, self._settings.when_unfamiliar
        if self.mode == 'autonomous' and decision.unfamiliar and fallback != 'act':
            action = None if fallback == 'hold' else fallback
        reason = decision.reason if self.mode == 'cba' else ''
        if action is None:
            reason = decision.reason if decision.reason in _HOLDS else 'unfamiliar'
        elif not self.task.action(action).only_if.holds(state):
            reason = 'not_allowed'
        elif self._failing(action):
            reason = 'failing'
        if action is not None and not reason:
            self.withdraw('the policy became confident')
            step.decision = decision
            self.carry_out(step, step.judged or state, action, autonomous=True)
        elif self.mode == 'cba':
            self._ask(step, state, replace(decision, reason=reason))
        elif reason == 'failing':
            why = self._failures[-1].message or 'no cause given'
            step.hold = f'{action!r} failed {len(self._failures)} times in a row: {why}'
        else:
            step.hold = _HOLDS[reason]

    def _ask(self, step: OpenStep, state: State, decision: Decision) -> None:
        step.decision = decision
        if step.asked_at is None:
            step.asked_at = self.clock()
            details = {'reason': decision.reason, 'proposed': decision.action, 'state': state}
            self.journal.add('request', step.id, scores=decision.scores, **details)

    def _failing(self, action: str) -> bool:
        failures = self._failures
        return len(failures) >= self._settings.max_failures and failures[0].command.action == action

    def _ended(self, outcome: Outcome | None) -> None:
        if outcome is None:
            return
        action, last = outcome.command.action, self.history.last
        if not outcome.ok or (last and not last.autonomous):
            details = {'action': action, 'ok': outcome.ok, 'message': outcome.message}
            self.journal.add('outcome', outcome.command.id, **details)
        same = [failure for failure in self._failures if failure.command.action == action]
        self._failures = [] if outcome.ok else [*same, outcome]
