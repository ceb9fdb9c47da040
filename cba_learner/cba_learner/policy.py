"""A policy in this process."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from cba_learner import plugins
from cba_learner.edits import Edit
from cba_learner.errors import StoreError
from cba_learner.learner import Learner, Trained
from cba_learner.ledger import Ledger
from cba_learner.records import Decision, Demonstration, Receipt
from cba_learner.store import NothingToUndo, Store, StoreBusy
from cba_learner.task import StateLike, Task


class Policy:
    """Learns a task from demonstrations, and says where it is unsure.

    `classifier` and `ask` are each a name, `module:Class`, a mapping with one of those as its
    `type` and parameters, or an instance. `log` is the store's file; with none, it is in memory.
    A store has one writer. While another program has it, this policy can decide but not be taught.

    `notes` are recorded with the run's configuration.

    The same seed and calls give the same decisions.
    """

    def __init__(
        self,
        task: Task,
        classifier: plugins.Choice = None,
        ask: plugins.Choice = None,
        *,
        seed: int = 0,
        log: str | os.PathLike[str] | None = None,
        read_only: bool = False,
        notes: Mapping[str, Any] | None = None,
    ) -> None:
        classifier = plugins.DEFAULT_CLASSIFIER if classifier is None else classifier
        ask = plugins.DEFAULT_RULE if ask is None else ask
        self.task = task
        self.learner = Learner(task, classifier, ask, seed)
        self.ledger = Ledger(task, Store(log, create=not read_only))
        self._configuration = {'classifier': classifier, 'ask': ask, **(notes or {})}
        self._read_only = read_only
        self._writing = False
        self._trained = self.learner.current
        try:
            if not read_only:
                with suppress(StoreBusy):
                    self.claim()
            if not self._writing:
                self.ledger.load()
        except BaseException:
            self.close()
            raise

    def decide(self, state: StateLike) -> Decision:
        """Judge a robot's step, given in task order or by name. Call this once for each step."""
        return self._decide(state, observe=True)

    def peek(self, state: StateLike) -> Decision:
        """Judge a state that is no new step: the statistics of the rule for asking ignore it."""
        return self._decide(state, observe=False)

    def predict(self, states: Iterable[StateLike]) -> list[str | None]:
        """Return the action for each state, with no effect on later decisions."""
        return self.learner.predict(self._train(), [self.task.state(state) for state in states])

    def teach(self, state: StateLike, action: object, correction: bool = False) -> None:
        """Store the right action for a state. It is on disk when this returns."""
        kind = 'corrective' if correction else 'requested'
        self.add([Demonstration(self.task.state(state), self.task.action(action).name, kind)])

    def add(self, demonstrations: Iterable[Demonstration]) -> Receipt:
        """Store several demonstrations: all, or none."""
        self.claim()
        return self.ledger.add(demonstrations)

    def undo(self) -> bool:
        """Retract the last demonstration given to `teach`. Return whether there was one."""
        return self._undo(redo=False)

    def redo(self) -> bool:
        """Put back the demonstration last undone. Return whether there was one."""
        return self._undo(redo=True)

    def edit(self, edit: Edit) -> Receipt:
        """Retract, restore or relabel demonstrations."""
        self.claim()
        return self.ledger.edit(edit)

    def refresh(self) -> None:
        """Learn what has been stored, now and not at the next decision."""
        if self.ledger.snapshot.version != self.learner.current.snapshot.version:
            self.learner.adopt(self._train())

    def claim(self) -> None:
        """Become the store's writer, or say why that cannot be."""
        if self._read_only:
            raise StoreError(f'{self.ledger.store.path} was opened read-only')
        if not self._writing:
            self.ledger.begin(self._configuration, self.learner.seed)
            self._writing = True

    def close(self) -> None:
        """Close the store."""
        self.ledger.store.close()

    def __len__(self) -> int:
        return len(self.ledger.snapshot.entries)

    def __enter__(self) -> Policy:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decide(self, state: StateLike, observe: bool) -> Decision:
        clean = self.task.state(state)
        self.refresh()
        return self.learner.decide(clean, observe)

    def _train(self) -> Trained:
        # Only a decision adopts the result, so that a prediction cannot change how a model grows.
        if self._trained.snapshot.version != self.ledger.snapshot.version:
            self._trained = self.learner.train(self.ledger.snapshot)
        return self._trained

    def _undo(self, redo: bool) -> bool:
        self.claim()
        try:
            self.ledger.edit(Edit('redo' if redo else 'undo'))
        except NothingToUndo:
            return False
        return True
