"""The demonstrations in force, as numbers, kept in step with the store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cba_learner import changes, edits
from cba_learner.edits import Edit
from cba_learner.encoding import Floats, codes
from cba_learner.errors import InputError, StoreError, unknown
from cba_learner.records import KINDS, Demonstration, Receipt
from cba_learner.store import Store
from cba_learner.task import Task

MOST_DEMONSTRATIONS = 1_000_000

_DONE = {
    'undo': 'retracted',
    'redo': 'put back',
    'retract': 'retracted',
    'restore': 'put back',
    'relabel': 'relabelled',
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A demonstration in force. It is `outdated` if the task has since been extended."""

    number: int
    codes: Floats
    action: int
    kind: str
    outdated: bool = False

    @property
    def content(self) -> object:
        """What two equal demonstrations have in common."""
        return self.action, self.codes.tobytes()


@dataclass(frozen=True)
class Snapshot:
    """The entries of one version of the store, oldest first.

    Within one `epoch` entries are only added, so a model of an earlier version can grow.
    """

    version: int = 0
    epoch: int = 0
    entries: tuple[Entry, ...] = ()


class Ledger:
    """Makes every change to a store's demonstrations. Any thread may read its `snapshot`."""

    def __init__(self, task: Task, store: Store) -> None:
        self.task = task
        self.store = store
        self.snapshot = Snapshot()
        self._slots: dict[str, Entry] = {}

    def begin(self, configuration: dict[str, Any], seed: int) -> None:
        """Become the store's writer, and record a run."""
        self.store.claim()
        self.load()
        self.store.begin_run(self.task, configuration, seed)

    def load(self) -> None:
        """Catch up with the store, or refuse one that cannot serve the task."""
        self.store.verify()
        changes.review(self.store, self.task)
        if not self.store.blank and self.store.version() != self.snapshot.version:
            self._reload()

    def add(self, demonstrations: Iterable[Demonstration]) -> Receipt:
        """Store all or none, holding one state at a time.

        An imported one is left out if an equal one is in force, each of which counts once.
        """
        entries: list[Entry] = []
        repeats = 0

        @cache
        def unmatched() -> Counter[object]:
            return Counter(entry.content for entry in self._slots.values())

        def wanted() -> Iterator[Demonstration]:
            nonlocal repeats
            for demonstration in map(self._clean, demonstrations):
                entry = self._entry(0, demonstration)
                if demonstration.kind == 'imported' and unmatched()[entry.content] > 0:
                    unmatched()[entry.content] -= 1
                    repeats += 1
                    continue
                if len(self._slots) + len(entries) >= MOST_DEMONSTRATIONS:
                    raise InputError(
                        f'a policy holds at most {MOST_DEMONSTRATIONS:,} demonstrations'
                    )
                entries.append(entry)
                yield demonstration

        places, replaced = self.store.add(wanted()), False
        for entry, place in zip(entries, places, strict=True):
            if place:
                number, slot = place
                replaced |= self._slots.pop(slot, None) is not None
                self._slots[slot] = Entry(number, entry.codes, entry.action, entry.kind)
        self._publish(new_epoch=replaced)
        return self._receipt(
            f'stored {len(entries)}' + f'; {repeats} already there' * bool(repeats)
        )

    def edit(self, edit: Edit) -> Receipt:
        """Change which demonstrations are in force: wholly, or not at all."""
        if edit.kind not in edits.KINDS:
            raise InputError(unknown('kind of edit', edit.kind, edits.KINDS))
        if edit.kind == 'relabel':
            edit = replace(edit, action=self.task.action(edit.action).name)
        numbers = self.store.edited(edit.id)
        if numbers is None:
            numbers = self._targets(edit)
            if faults := changes.unusable(self.store.read(self._revived(edit, numbers)), self.task):
                raise InputError(f'the task has changed, and {faults[0]}')
            self.store.edit(edit, numbers)
            self._reload()
        what = f'{len(numbers)} demonstrations'
        if len(numbers) == 1:
            what = f'the demonstration of {next(self.store.read(numbers)).action!r}'
        return self._receipt(f'{_DONE[edit.kind]} {what}')

    def _targets(self, edit: Edit) -> list[int]:
        if edit.kind in ('undo', 'redo'):
            return [self.store.last(edit.robot, edit.teacher, undone=edit.kind == 'redo')]
        if not edit.selection:
            raise InputError(f'say which demonstrations to {edit.kind}')
        standing = 'retracted' if edit.kind == 'restore' else 'in_force'
        words = standing.replace('_', ' ')
        found = self.store.select(edit.selection)
        for number in edit.selection.numbers:
            if found.get(number) != standing:
                raise InputError(f'there is no demonstration {number} that is {words}')
        numbers = [number for number in found if found[number] == standing]
        if not numbers:
            raise InputError(f'no demonstration that is {words} matches')
        # What a retracted demonstration had replaced must not come back in its place.
        return self.store.slot_mates(numbers) if edit.kind == 'retract' else numbers

    def _revived(self, edit: Edit, numbers: list[int]) -> list[int]:
        """Return the demonstrations that an edit may bring back into force."""
        if edit.kind == 'undo':
            return [mate for mate in self.store.slot_mates(numbers) if mate not in numbers]
        return numbers if edit.kind in ('redo', 'restore') else []

    def _clean(self, demonstration: Demonstration) -> Demonstration:
        if demonstration.kind not in KINDS:
            raise InputError(unknown('kind of demonstration', demonstration.kind, KINDS))
        state = self.task.recorded(demonstration.state)
        if len(state) < len(demonstration.state):
            stray = next(name for name in demonstration.state if name not in state)
            raise InputError(unknown('feature', stray, self.task.feature_names))
        return replace(
            demonstration, state=state, action=self.task.action(demonstration.action).name
        )

    def _reload(self) -> None:
        outdated = {n for n, old in self.store.tasks().items() if changes.extends(self.task, old)}
        known = {entry.number: entry for entry in self._slots.values()}
        rows = self.store.in_force()
        missing = [row for row in rows if row[0] not in known]
        read = self.store.read([number for number, _, _ in missing])
        try:
            for (number, _, task), demonstration in zip(missing, read, strict=True):
                known[number] = self._entry(number, demonstration, task in outdated)
        except (TypeError, ValueError) as error:
            raise StoreError(f'{self.store.path}: the store is damaged ({error})') from None
        self._slots = {slot: known[number] for number, slot, _ in rows}
        self._publish(new_epoch=True)

    def _entry(self, number: int, source: Demonstration, outdated: bool = False) -> Entry:
        action = self.task.action_index(source.action)
        return Entry(number, codes(self.task, source.state), action, source.kind, outdated)

    def _publish(self, new_epoch: bool) -> None:
        epoch = self.snapshot.epoch + new_epoch
        self.snapshot = Snapshot(self.store.version(), epoch, tuple(self._slots.values()))

    def _receipt(self, message: str) -> Receipt:
        return Receipt(message, self.snapshot.version, len(self._slots))
