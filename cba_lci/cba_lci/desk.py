"""The teaching rules: what becomes of each input from a teacher."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cba_lci.history import Past, Recent
from cba_lci.loop import ControlLoop, OpenStep
from cba_lci.records import MODES, Call, Refused, Reply
from cba_learner.edits import Edit
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.port import Done
from cba_learner.records import Demonstration, Receipt
from cba_learner.task import StateLike
from cba_learner.text import Names

Replier = Callable[[Reply], None]

# A call that was under way for longer than this, in seconds, moves nothing.
LATE = 4.0

_MODES = Names('mode', MODES)


class Desk:
    """Takes teachers' inputs for one control loop. Each gets one reply, and a retry the same.

    `on_mode` is called with each mode that a teacher sets.
    """

    def __init__(self, loop: ControlLoop, modes: tuple[str, ...] = MODES) -> None:
        self._modes = modes
        self.on_mode: Callable[[str], None] = lambda mode: None
        self._loop = loop
        self._replies: Recent[str, Reply] = Recent()
        self._pending: dict[str, list[Replier]] = {}
        self._stopped_at = loop.clock()

    def demonstrate(
        self, call: Call, step: int, seen: StateLike, action: str, reply: Replier, shown: float = 0
    ) -> None:
        """Answer the waiting step, in the state that the teacher saw."""
        self._serve(
            call,
            reply,
            'answer',
            self._demonstrate,
            step=step,
            seen=seen,
            action=action,
            shown=shown,
        )

    def correct(self, call: Call, step: int, action: str, reply: Replier) -> None:
        """Store the right action for a recent step. This moves nothing."""
        self._serve(call, reply, 'correction', self._correct, step=step, action=action)

    def undo(self, call: Call, redo: bool, reply: Replier) -> None:
        """Retract this teacher's last demonstration to this robot, or put it back."""
        self._serve(call, reply, 'undo', self._undo, redo=redo)

    def set_mode(self, call: Call, mode: str, reply: Replier) -> None:
        """Change the mode."""
        self._serve(call, reply, 'mode', self._set_mode, mode=mode)

    def set_pace(
        self, call: Call, paused: bool, single_step: bool, interval: float, reply: Replier
    ) -> None:
        """Pause, single-step or slow down the steps that the policy decides."""
        pace = {'paused': paused, 'single_step': single_step, 'interval': interval}
        self._serve(call, reply, 'pace', self._set_pace, **pace)

    def stop(self, call: Call, reply: Replier) -> None:
        """Interrupt the robot and leave it in mode off. This needs no policy."""
        self._serve(call, reply, 'stop', self._stop)

    def _serve(
        self, call: Call, reply: Replier, kind: str, handle: Callable[..., None], **given: Any
    ) -> None:
        if call.id in self._replies:
            reply(self._replies[call.id])
            return
        if call.id in self._pending:
            self._pending[call.id].append(reply)
            return
        self._pending[call.id] = [reply]

        def done(result: Reply | CbaError) -> None:
            if isinstance(result, CbaError):
                result = Reply(False, str(result))
                details = {'input': kind, 'action': given.get('action'), 'why': result.message}
                self._loop.journal.add(
                    'refusal', given.get('step', 0), teacher=call.teacher, **details
                )
            self._replies[call.id] = result
            self._loop.advance()
            for waiter in self._pending.pop(call.id):
                waiter(result)

        try:
            handle(call, done, **given)
        except CbaError as error:
            done(error)

    def _demonstrate(
        self, call: Call, done: Done[Reply], step: int, seen: StateLike, action: str, shown: float
    ) -> None:
        loop, waiting = self._loop, self._loop.step
        if loop.mode in ('off', 'autonomous'):
            raise Refused(f'no step waits in mode {loop.mode}; switch to cba to teach')
        if waiting is None or waiting.id != step or waiting.asked_at is None:
            raise Refused(loop.history.why_closed(step))
        if waiting.answering:
            raise Refused('that request has already been answered')
        state = loop.task.state(seen)
        action = self._allowed(action, state)
        times = {'waited': loop.clock() - waiting.asked_at, 'shown': shown}

        def conclude(stored: bool) -> None:
            objection = self._objection(call, waiting, state, action)
            if objection and not stored:
                raise Refused(f'not carried out: {objection}')
            details = {'action': action, 'teacher': call.teacher, 'stored': stored} | times
            loop.journal.add('answer', step, carried_out=not objection, **details)
            loop.history.close(step, 'that request has already been answered')
            if not objection:
                loop.carry_out(waiting, state, action, autonomous=False)
                words = 'stored and carried out' if stored else 'carried out'
            else:
                loop.history.correctable[step] = Past(state, waiting.decision.action)
                if loop.step is waiting:
                    loop.step = None
                words = f'stored for the state that you saw, but not carried out: {objection}'
            done(Reply(True, f'{action}: {words}', stored, carried_out=not objection))

        def written(receipt: Receipt | CbaError) -> None:
            if isinstance(receipt, CbaError):
                waiting.answering = False
                done(receipt)
            else:
                loop.taught(receipt)
                conclude(stored=True)

        if loop.mode == 'manual':
            conclude(stored=False)
            return
        waiting.answering = True
        kind = 'requested' if loop.mode == 'cba' else 'batch'
        self._teach(call, step, Past(state, waiting.decision.action), action, kind, written)

    def _objection(self, call: Call, step: OpenStep, seen: State, action: str) -> str:
        """Say why an answer must not move the robot now."""
        loop = self._loop
        state = loop.link.state()
        if loop.step is not step:
            return 'the robot was stopped, or its mode changed'
        if state is None:
            return loop.link.trouble() or 'the robot has no fresh state'
        if feature := loop.link.noise.changed(seen, state):
            return f'the state has changed ({feature})'
        if not loop.task.action(action).only_if.holds(state):
            return 'the action is no longer allowed'
        return 'the answer was too long under way' if self._late(call) else ''

    def _correct(self, call: Call, done: Done[Reply], step: int, action: str) -> None:
        loop = self._loop
        if loop.mode not in ('cba', 'non_interactive'):
            raise Refused(f'mode {loop.mode} takes no corrections; switch to cba to teach')
        past = loop.history.correctable.get(step)
        if past is None:
            waits = loop.step is not None and loop.step.id == step
            raise Refused('that step still waits: answer it' if waits else 'that is no recent step')
        action = self._allowed(action, past.state)
        details = {'action': action, 'teacher': call.teacher, 'proposed': past.proposed}
        written = self._stored(done, f'{action}: correction stored', 'correction', step, details)
        self._teach(call, step, past, action, 'corrective', written)

    def _undo(self, call: Call, done: Done[Reply], redo: bool) -> None:
        edit = Edit('redo' if redo else 'undo', self._loop.robot, call.teacher, id=call.id)
        self._loop.policy.edit(
            edit, self._stored(done, '', edit.kind, 0, {'teacher': call.teacher})
        )

    def _set_mode(self, call: Call, done: Done[Reply], mode: str) -> None:
        loop, mode = self._loop, MODES[_MODES.index(mode.replace('-', '_'))]
        if mode not in self._modes:
            raise Refused(f'this robot has only the modes {" and ".join(self._modes)}')
        if mode != 'off':
            self._refuse_late(call)
        if mode == 'autonomous' and not loop.policy_alive:
            raise Refused('autonomous needs the policy, and there is no word from it')
        if mode == 'autonomous' and not loop.policy_status.demonstrations:
            raise Refused('autonomous is refused while the policy is empty; teach it first')
        loop.switch(mode)
        loop.journal.add('mode', mode=mode, teacher=call.teacher)
        self.on_mode(mode)
        done(Reply(True, f'mode {mode}'))

    def _set_pace(
        self, call: Call, done: Done[Reply], paused: bool, single_step: bool, interval: float
    ) -> None:
        if not 0 <= interval <= 60:
            raise Refused(f'the interval between steps is from 0 to 60 s, not {interval}')
        if single_step or not paused:
            self._refuse_late(call)
        pace = self._loop.pace
        pace.paused, pace.granted, pace.interval = paused, paused and single_step, interval
        self._loop.journal.add('pace', paused=paused, interval=interval, teacher=call.teacher)
        done(Reply(True, 'one step' if pace.granted else 'paused' if paused else 'running'))

    def _refuse_late(self, call: Call) -> None:
        if self._late(call):
            raise Refused('the robot was stopped meanwhile, or the call was too long under way')

    def _stop(self, call: Call, done: Done[Reply]) -> None:
        self._loop.stop()
        self._stopped_at = self._loop.clock()
        self._loop.journal.add('stop', teacher=call.teacher)
        self.on_mode('off')
        done(Reply(True, 'stop sent'))

    def _late(self, call: Call) -> bool:
        now = self._loop.clock()
        return bool(call.clock) and not max(self._stopped_at, now - LATE) <= call.clock <= now

    def _allowed(self, name: str, state: State) -> str:
        action = self._loop.task.action(name)
        if not action.only_if.holds(state):
            raise Refused(f'{action.name!r} is allowed only if {action.only_if.text}')
        return action.name

    def _teach(
        self, call: Call, step: int, past: Past, action: str, kind: str, done: Done[Receipt]
    ) -> None:
        who = (self._loop.robot, call.teacher)
        demonstration = Demonstration(past.state, action, kind, *who, step, past.proposed, call.id)
        self._loop.policy.teach([demonstration], done)

    def _stored(
        self, done: Done[Reply], message: str, kind: str, step: int, details: dict[str, Any]
    ) -> Done[Receipt]:
        def written(receipt: Receipt | CbaError) -> None:
            if isinstance(receipt, CbaError):
                done(receipt)
                return
            self._loop.taught(receipt)
            self._loop.journal.add(kind, step, **details)
            done(Reply(True, message or receipt.message, stored=True))

        return written
