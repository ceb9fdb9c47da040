"""What is on screen and where each input goes. It uses no Qt, and never waits."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from cba_lci.records import Request, Status
from cba_learner.errors import CbaError
from cba_learner.task import Task
from cba_rqt_gui.preferences import Preferences
from cba_rqt_gui.timeline import Moment, Timeline

if TYPE_CHECKING:
    from cba_lci import Fleet, Teacher

# A person's reaction time, in seconds. Input this soon after a robot has come up by itself, or a
# request has ended unanswered, was meant for what was on screen before.
GUARD = 0.35
DRIVEN = ('manual', 'non_interactive')


class Session:
    """One teacher's attention. Inputs name `status` and `selected`, which are what was last drawn.

    `message` is the outcome of the last input, and `failed` whether that was a refusal.
    `contradicted` holds a teacher and the demonstrations that its last correction contradicts.
    """

    def __init__(
        self,
        fleet: Fleet,
        preferences: Preferences,
        watch: Callable[[Teacher], Timeline],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.fleet = fleet
        self.preferences = preferences
        self.ranked: list[Teacher] = []
        self.focus: Teacher | None = None
        self.status = Status()
        self.timeline: Timeline | None = None
        self.moments: list[Moment] = []
        self.selected: Moment | None = None
        self.message, self.failed = '', False
        self.contradicted: tuple[Teacher, list[int]] | None = None
        self.switches = 0
        self._watch = watch
        self._clock = clock
        self._pending: list[
            tuple[Future[Any], Callable[[Any], object], Callable[[str], object]]
        ] = []
        self._ranked_at = self._guarded_until = self._shown_at = self._lost_at = -1.0
        self._answered = 0
        self._pinned = self._move_on = False
        self._taught: list[Teacher] = []
        self._undone: list[Teacher] = []

    @property
    def task(self) -> Task | None:
        """The task of the robot in focus."""
        return self.focus.background.task if self.focus else None

    @property
    def policy(self) -> str:
        """The name of its policy."""
        return self.focus.policy if self.focus else ''

    @property
    def request(self) -> Request | None:
        """The request on screen, unless this window has already answered it."""
        return self.status.request if self.status.step != self._answered else None

    def refresh(self, teaching: bool = True) -> None:
        """Catch up, just before drawing. Only while `teaching` may another robot come up."""
        self._collect()
        if self._clock() - self._ranked_at >= 0.1 or self._move_on:
            self._ranked_at = self._clock()
            self.ranked = [teacher for teacher in self.fleet.ranked() if teacher.status.clock]
        if self.focus is None and self.ranked:
            saved = [teacher for teacher in self.ranked if teacher.robot == self.preferences.robot]
            self._turn_to((saved or self.ranked)[0])
        elif teaching and (waiting := self._next_by_itself()):
            self._turn_to(waiting)
            self._guarded_until = self._clock() + GUARD
        self._move_on = False
        if self.focus and self.timeline:
            before, self.status = self.status, self.focus.status
            if (before.step, before.phase) != (self.status.step, self.status.phase):
                self._shown_at = self._clock()
            if (
                before.request
                and before.mode == 'cba'
                and before.step not in (self.status.step, self._answered)
            ):
                self._lost_at = self._clock()
            self.timeline.update()
            if self.selected is None:  # The list stands still while a step is being corrected.
                self.moments = list(self.timeline.moments)

    def choose(self, teacher: Teacher) -> None:
        """Bring a robot into focus. One that is not waiting stays there, to be watched."""
        self._turn_to(teacher)
        self._pinned, self._guarded_until = teacher.status.request is None, -1.0

    def cycle(self, direction: int) -> None:
        """Go to the robot that needs help most, or with none waiting to the next by name."""
        others = [t for t in self.ranked if t is not self.focus and t.status.request]
        by_name = sorted(self.ranked, key=lambda teacher: teacher.robot)
        if others and direction > 0:
            self.choose(others[0])
        elif self.focus in by_name:
            self.choose(by_name[(by_name.index(self.focus) + direction) % len(by_name)])

    def browse(self, back: int) -> None:
        """Select an earlier or a later step. Past the newest, return to the present."""
        at = self.moments.index(self.selected) if self.selected else -1
        at = min(at + back, len(self.moments) - 1)
        self.selected = self.moments[at] if at >= 0 else None

    def press(self, action: str) -> bool:
        """Give an action for the selected step, or else for the request. Return if it was sent."""
        if self.focus is None:
            return False
        if self._clock() < self._guarded_until:
            self.say(f'Ignored: {self.focus.robot} had only just come up.', failed=True)
        elif self.selected:
            self._correct(self.focus, self.selected, action)
            return True
        elif self.status.mode == 'cba' and self._clock() < self._lost_at + GUARD:
            self.say('Ignored: that request had just ended.', failed=True)
        elif request := self.request:
            self._demonstrate(self.focus, request, action)
            return True
        elif self.status.mode == 'cba':
            self.say('Nothing is asked now. To correct a past step, press Backspace first.', True)
        elif self.status.mode not in DRIVEN:
            self.say(f'Nothing is asked in mode {self.status.mode}. Choose CBA to teach.', True)
        return False

    def accept(self) -> None:
        """Answer with the recommendation."""
        request = None if self.preferences.blind or self.selected else self.request
        if request and request.decision.action:
            self.press(request.decision.action)

    def undo_target(self, redo: bool = False) -> Teacher | None:
        """Return whom an undo concerns: the robot last taught here, in focus or not."""
        stack = self._undone if redo else self._taught
        return stack[-1] if stack else self.focus

    def undo(self, redo: bool = False) -> None:
        """Retract the last demonstration, or put it back."""
        source, target = (self._undone, self._taught) if redo else (self._taught, self._undone)
        if teacher := self.undo_target(redo):
            del source[-1:]
            self.contradicted = None
            self._send(teacher, teacher.background.undo(redo), lambda _: target.append(teacher))

    def set_mode(self, mode: str, everyone: bool = False) -> None:
        """Change the mode of the robot in focus, or of all."""
        self._command(everyone, f'mode {mode}', lambda client: client.set_mode(mode))

    def stop(self, everyone: bool = False) -> None:
        """Stop the robot in focus, or all."""
        self._command(everyone, 'stop sent', lambda client: client.stop())

    def set_pace(self, paused: bool, interval: float, single_step: bool = False) -> None:
        """Pause, single-step or slow down the robot in focus."""
        if self._clock() >= self._guarded_until:
            self._pinned |= paused
            self._command(False, '', lambda client: client.set_pace(paused, interval, single_step))

    def when(
        self,
        future: Future[Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Have `refresh` hand over a future's result. By default a failure becomes the message."""
        self._pending.append((future, done, failed or (lambda why: self.say(why, failed=True))))

    def say(self, message: str, failed: bool = False) -> None:
        """Set the message."""
        self.message, self.failed = message, failed

    def close(self) -> None:
        """Drop every link. The robots carry on."""
        if self.timeline:
            self.timeline.close()
        self.fleet.close()

    def _collect(self) -> None:
        for entry in [entry for entry in self._pending if entry[0].done()]:
            self._pending.remove(entry)
            future, done, failed = entry
            try:
                result = future.result()
            except CbaError as error:
                failed(str(error))
            else:
                done(result)

    def _next_by_itself(self) -> Teacher | None:
        free = self.preferences.auto_next and not (self._pinned or self.selected)
        if not free or self.status.mode in DRIVEN or (self.request and not self._move_on):
            return None
        if self.focus and self.focus.status.request and self.focus.status.step != self._answered:
            return None
        return next((t for t in self.ranked if t is not self.focus and t.status.request), None)

    def _turn_to(self, teacher: Teacher) -> None:
        if teacher is not self.focus:
            if self.timeline:
                self.timeline.close()
            self.focus, self.timeline, self.selected = teacher, self._watch(teacher), None
            self.status, self.preferences.robot = Status(), teacher.robot
            self.switches += 1
            teacher.background.prepare()

    def _demonstrate(self, teacher: Teacher, request: Request, action: str) -> None:
        def refused() -> None:
            if self._answered == request.step:
                self._answered = 0

        future = teacher.background.demonstrate(action, request, self._clock() - self._shown_at)
        self._answered, self._pinned, self._move_on = request.step, False, True
        self._send(teacher, future, lambda reply: self._note(teacher, reply.stored), refused)

    def _correct(self, teacher: Teacher, moment: Moment, action: str) -> None:
        def offer(rows: list[dict[str, Any]]) -> None:
            older = [row['number'] for row in rows if row['step'] != moment.step.id]
            self.contradicted = (teacher, older) if older else None

        def stored(_: object) -> None:
            moment.corrected = action
            self._note(teacher, stored=True)
            state = moment.step.state
            self.when(teacher.review.inspect('contradicting', state=state, action=action), offer)

        self._send(teacher, teacher.background.correct(action, moment.step.id), stored)
        self.selected = self.contradicted = None

    def _note(self, teacher: Teacher, stored: bool) -> None:
        if stored:
            self._taught.append(teacher)

    def _send(
        self,
        teacher: Teacher,
        future: Future[Any],
        then: Callable[[Any], object],
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        def done(reply: Any) -> None:
            self.say(f'{teacher.robot}: {reply.message}')
            then(reply)

        def failed(why: str) -> None:
            self.say(f'{teacher.robot}: {why}', failed=True)
            otherwise()

        self.when(future, done, failed)

    def _command(self, everyone: bool, words: str, call: Callable[[Any], Future[Any]]) -> None:
        """Send a call. Sent to all, no success hides a refusal."""
        if not everyone:
            if self.focus:
                self._send(self.focus, call(self.focus.background), lambda _: None)
            return
        self.say(f'All robots: {words}')
        for teacher in self.fleet.teachers.values():

            def failed(why: str, robot: str = teacher.robot) -> None:
                self.say(f'{robot}: {why}', failed=True)

            self.when(call(teacher.background), lambda _: None, failed)
