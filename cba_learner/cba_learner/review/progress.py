"""How teaching has gone, from the event log."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from cba_learner.records import QUIET_STEPS, Event, PolicyStatus

_POINTS = 200
_AUTONOMY_WINDOW = 100


class Progress:
    """Counts the steps of mode cba, over all of a policy's robots."""

    def __init__(self) -> None:
        self.events = 0
        self._steps = 0
        self._answered: list[int] = []
        self._corrected: list[int] = []
        self._disturbed = 0
        self._errors: dict[int, float] = {}
        self._open: set[tuple[str, int]] = set()

    def read(self, events: Iterable[Event]) -> None:
        """Take the next events of the log."""
        for event in events:
            self.events += 1
            details, step = event.details, (event.robot, event.step)
            match event.kind:
                case 'autonomous' if details.get('mode') == 'cba':
                    self._steps += int(details.get('steps', 0))
                case 'request' if details.get('reason') not in ('manual', 'non_interactive'):
                    self._open.add(step)
                    self._disturbed = self._steps
                case 'answer' if step in self._open:
                    self._open.remove(step)
                    self._steps = self._disturbed = self._steps + 1
                    self._answered.append(self._steps)
                case 'withdrawal':
                    self._open.discard(step)
                case 'correction':
                    self._corrected.append(self._steps)
                    self._disturbed = self._steps
                case 'estimate':
                    self._errors[self._steps] = float(details.get('error', 0))

    def summary(self, policy: PolicyStatus, untaught: list[str]) -> dict[str, Any]:
        """Return the curves as [step, share] pairs, a verdict, and the evidence for it."""
        steps, quiet = self._steps, self._steps - self._disturbed
        window = max(_AUTONOMY_WINDOW, steps // 50)
        autonomy = [
            (step, 1 - _within(self._answered, step, window) / min(step, window))
            for step in range(steps, 0, -max(1, steps // _POINTS))
        ][::-1]
        errors = list(self._errors.items())
        recent = min(steps, QUIET_STEPS)
        asked = _within(self._answered, steps, QUIET_STEPS)
        corrected = _within(self._corrected, steps, QUIET_STEPS)
        evidence = [
            f'{policy.demonstrations:,} demonstrations are in force.',
            f'{quiet:,} steps in a row had no request and no correction; {QUIET_STEPS:,} count as '
            'finished.',
            f'Of the last {recent:,} steps in mode cba, {asked} were answered and {corrected} '
            'corrected.',
        ]
        if error := (errors[-1][1] if policy.error is None and errors else policy.error):
            evidence.append(f'It estimates that {error:.1%} of its own actions are wrong.')
        if untaught:
            evidence.append(f'Never demonstrated: {", ".join(untaught)}.')
        if policy.advice:
            evidence.append(policy.advice[0].upper() + policy.advice[1:].rstrip('.') + '.')
        finished = quiet >= QUIET_STEPS and policy.demonstrations > 0
        nearly = recent == QUIET_STEPS and asked + corrected <= 0.01 * QUIET_STEPS
        verdict = (
            'looks finished' if finished else 'is nearly finished' if nearly else 'is not finished'
        )
        return {
            'steps': steps,
            'autonomy': autonomy,
            'error': errors[:: -max(1, len(errors) // _POINTS)][::-1],
            'finished': finished,
            'verdict': f'Teaching {verdict}.',
            'evidence': evidence,
        }


def _within(marks: list[int], step: int, window: int) -> int:
    return bisect_right(marks, step) - bisect_right(marks, step - window)
