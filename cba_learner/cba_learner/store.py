"""One policy's SQLite file: its tasks, runs, demonstrations and events.

Nothing is ever deleted. A retraction is a mark, and a replacement is a newer row in the same slot.
"""

from __future__ import annotations

import fcntl
import json
import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from cba_learner.edits import Edit, Selection
from cba_learner.errors import InputError, StoreError
from cba_learner.records import Demonstration, Event
from cba_learner.task import Task

FORMAT = 1
_APPLICATION = int.from_bytes(b'CBA1', 'big')
_TABLES = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE tasks (number INTEGER PRIMARY KEY, definition TEXT NOT NULL UNIQUE);
CREATE TABLE runs (
    number INTEGER PRIMARY KEY, time REAL NOT NULL, task INTEGER NOT NULL REFERENCES tasks,
    configuration TEXT NOT NULL, seed INTEGER NOT NULL
);
CREATE TABLE demonstrations (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, slot TEXT NOT NULL,
    retracted_by INTEGER REFERENCES edits, task INTEGER NOT NULL REFERENCES tasks,
    time REAL NOT NULL, robot TEXT NOT NULL, teacher TEXT NOT NULL, step INTEGER NOT NULL,
    kind TEXT NOT NULL, proposed TEXT, action TEXT NOT NULL, state TEXT NOT NULL
);
CREATE INDEX slots ON demonstrations (slot, retracted_by);
CREATE VIEW in_force AS SELECT * FROM demonstrations WHERE number IN (
    SELECT max(number) FROM demonstrations WHERE retracted_by IS NULL GROUP BY slot
);
CREATE TABLE edits (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time REAL NOT NULL, robot TEXT NOT NULL,
    teacher TEXT NOT NULL, kind TEXT NOT NULL, demonstrations TEXT NOT NULL
);
CREATE TABLE events (
    number INTEGER PRIMARY KEY, batch TEXT NOT NULL, time REAL NOT NULL, robot TEXT NOT NULL,
    kind TEXT NOT NULL, step INTEGER NOT NULL, details TEXT NOT NULL
);
CREATE INDEX batches ON events (batch);
COMMIT;
"""
_COLUMNS = 'action, kind, robot, teacher, step, proposed, id, time'


class StoreBusy(StoreError):
    """Another program is the store's writer."""


class NothingToUndo(InputError):
    """This teacher has no demonstration to undo, or none to redo."""


class Store:
    """A store, which only reads until `claim` has made it the file's one writer.

    With no path it lives in memory. The journal is a rollback journal, so that between writes the
    one file is the whole store, and a copy of it lacks nothing.
    """

    def __init__(self, path: str | os.PathLike[str] | None, create: bool = False) -> None:
        self.path = None if path is None else Path(path).expanduser().resolve()
        self._mutex = threading.RLock()
        self._release: Any = None
        self._task = 0
        if self.path and not (self.path.parent if create else self.path).exists():
            missing = f'the folder {self.path.parent} does not exist' if create else 'no such file'
            raise StoreError(f'{self.path}: {missing}')
        address = f'{self.path.as_uri()}?mode=rw{"c" * create}' if self.path else ':memory:'
        with self._access():
            self._db = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._disconnect = weakref.finalize(self, self._db.close)
            self._db.execute('PRAGMA synchronous = EXTRA')
        self._check_format()

    def claim(self) -> None:
        """Become the one writer, until `close` or the end of this process."""
        if self.path and not self._release:
            with self._access():
                lock = os.open(f'{self.path}.lock', os.O_RDWR | os.O_CREAT, 0o666)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(lock)
                raise StoreBusy(f'{self.path}: another program is writing to this store') from None
            self._release = weakref.finalize(self, os.close, lock)
        if self.blank:
            with self._access():
                self._db.executescript(_TABLES)

    def verify(self) -> None:
        """Read the whole file, and report it if it is damaged."""
        [(verdict,)] = self._rows('PRAGMA quick_check(1)')
        if verdict != 'ok':
            raise StoreError(f'{self.path}: the store is damaged ({" ".join(verdict.split())})')

    def close(self) -> None:
        """Close the file, and let another writer have it."""
        with self._mutex:
            self._disconnect()
            if self._release:
                self._release()

    def __enter__(self) -> Store:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def blank(self) -> bool:
        """Whether no writer has set the file up yet."""
        return not self._rows('SELECT 1 FROM sqlite_master LIMIT 1')

    def begin_run(self, task: Task, configuration: dict[str, Any], seed: int) -> None:
        """Record a run. Later demonstrations belong to its task."""
        definition = json.dumps(task.definition)
        with self._transaction() as db:
            db.execute('INSERT OR IGNORE INTO tasks (definition) VALUES (?)', (definition,))
            [(self._task,)] = self._rows(
                'SELECT number FROM tasks WHERE definition = ?', definition
            )
            run = (time.time(), self._task, json.dumps(configuration, default=repr), seed)
            db.execute('INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)', run)

    def tasks(self) -> dict[int, Task]:
        """Return the tasks that have demonstrations, by number."""
        used = 'EXISTS (SELECT 1 FROM demonstrations WHERE task = tasks.number)'
        rows = self._rows(f'SELECT * FROM tasks WHERE {used}')
        return {number: Task(self._parse(definition)) for number, definition in rows}

    def version(self) -> int:
        """Return a number that grows with every change to the demonstrations."""
        newest = '(SELECT coalesce(max(number), 0) FROM {})'
        total = f'SELECT {newest.format("demonstrations")} + {newest.format("edits")}'
        return self._rows(total)[0][0]

    def add(self, demonstrations: Iterable[Demonstration]) -> list[tuple[int, str] | None]:
        """Write all or none. Return the number and slot of each, unless its id was known."""
        added: list[tuple[int, str] | None] = []
        with self._transaction() as db:
            for new in demonstrations:
                slot = f'{new.robot}/{new.step}' if new.step else new.id
                state = json.dumps(new.state, allow_nan=False)
                origin = new.kind, new.robot, new.teacher, new.step, new.proposed, new.id, new.time
                cursor = db.execute(
                    f'INSERT INTO demonstrations (slot, task, state, {_COLUMNS}) '
                    'VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING',
                    (slot, self._task, state, new.action, *origin),
                )
                added.append((cursor.lastrowid or 0, slot) if cursor.rowcount else None)
        return added

    def in_force(self) -> list[tuple[int, str, int]]:
        """Return the number, slot and task of each demonstration in force, oldest first."""
        return self._rows('SELECT number, slot, task FROM in_force ORDER BY number')

    def read(self, numbers: Sequence[int]) -> Iterator[Demonstration]:
        """Yield demonstrations, given in ascending order. No writer waits for the consumer."""
        for start in range(0, len(numbers), 500):
            chunk = numbers[start : start + 500]
            marks = ', '.join('?' * len(chunk))
            query = f'SELECT state, {_COLUMNS} FROM demonstrations WHERE number IN ({marks})'
            for state, *fields in self._rows(f'{query} ORDER BY number', *chunk):
                yield Demonstration(self._parse(state), *fields)

    def demonstrations(self) -> Iterator[Demonstration]:
        """Yield the demonstrations in force, oldest first."""
        return self.read([] if self.blank else [number for number, _, _ in self.in_force()])

    def last(self, robot: str, teacher: str, undone: bool) -> int:
        """Return the number of the demonstration that an undo, or a redo, would concern."""
        query = 'SELECT d.number FROM demonstrations d {} d.robot = ? AND d.teacher = ? ORDER BY {}'
        standing = ('WHERE retracted_by IS NULL AND', 'd.number DESC LIMIT 1')
        retracted = (
            "JOIN edits e ON retracted_by = e.number WHERE e.kind = 'undo' AND",
            'e.number DESC LIMIT 1',
        )
        if rows := self._rows(query.format(*(retracted if undone else standing)), robot, teacher):
            return rows[0][0]
        raise NothingToUndo(f'there is nothing to {"redo" if undone else "undo"}')

    def select(self, selection: Selection) -> dict[int, str]:
        """Return the standing of each selected demonstration by number, oldest first."""
        where, parameters = selection.where()
        standing = (
            "CASE WHEN retracted_by THEN 'retracted' WHEN EXISTS (SELECT 1 FROM demonstrations n "
            'WHERE n.slot = d.slot AND n.retracted_by IS NULL AND n.number > d.number) '
            "THEN 'replaced' ELSE 'in_force' END"
        )
        query = f'SELECT number, {standing} FROM demonstrations d WHERE {where} ORDER BY number'
        return {} if self.blank else dict(self._rows(query, *parameters))

    def slot_mates(self, numbers: list[int]) -> list[int]:
        """Return the unretracted demonstrations in the slots of these, oldest first."""
        where, parameters = Selection(numbers).where()
        query = (
            'SELECT number FROM demonstrations WHERE retracted_by IS NULL AND slot IN '
            f'(SELECT slot FROM demonstrations WHERE {where}) ORDER BY number'
        )
        return [number for (number,) in self._rows(query, *parameters)]

    def counts(self, column: Literal['action', 'robot', 'teacher', 'kind']) -> dict[str, int]:
        """Count the demonstrations in force by one of their fields."""
        return dict(self._rows(f'SELECT {column}, count(*) FROM in_force GROUP BY 1 ORDER BY 1'))

    def edited(self, edit_id: str) -> list[int] | None:
        """Return the demonstrations that an edit concerned, if it has been made."""
        rows = self._rows('SELECT demonstrations FROM edits WHERE id = ?', edit_id)
        return self._parse(rows[0][0]) if rows else None

    def edit(self, edit: Edit, numbers: list[int]) -> None:
        """Retract, put back or relabel demonstrations. A relabelled one is replaced by a copy."""
        where, parameters = Selection(numbers).where()
        row = (edit.id, time.time(), edit.robot, edit.teacher, edit.kind, json.dumps(numbers))
        with self._transaction() as db:
            mark = db.execute('INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)', row).lastrowid
            if edit.kind == 'relabel':
                db.execute(
                    f'INSERT INTO demonstrations (slot, task, state, {_COLUMNS}) '
                    "SELECT slot, task, state, ?, 'corrective', robot, ?, step, proposed, "
                    f"? || '/' || number, ? FROM demonstrations WHERE {where} ORDER BY number",
                    (edit.action, edit.teacher, edit.id, time.time(), *parameters),
                )
            else:
                mark = mark if edit.kind in ('undo', 'retract') else None
                update = f'UPDATE demonstrations SET retracted_by = ? WHERE {where}'
                db.execute(update, (mark, *parameters))

    def last_run(self) -> tuple[Task, dict[str, Any], int] | None:
        """Return the task, configuration and seed of the newest run."""
        rows = self._rows(
            'SELECT definition, configuration, seed FROM runs JOIN tasks ON task = tasks.number '
            'ORDER BY runs.number DESC LIMIT 1'
        )
        return (
            (Task(self._parse(rows[0][0])), self._parse(rows[0][1]), rows[0][2]) if rows else None
        )

    def log(self, batch: str, events: Iterable[Event]) -> None:
        """Append events, unless a batch with this id has been written."""
        rows = [(batch, e.time, e.robot, e.kind, e.step, json.dumps(e.details)) for e in events]
        with self._transaction() as db:
            if not self._rows('SELECT 1 FROM events WHERE batch = ? LIMIT 1', batch):
                db.executemany('INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)', rows)

    def events(self, skip: int = 0) -> Iterator[Event]:
        """Yield the event log in the order of writing, less so many first events."""
        query = 'SELECT kind, robot, step, details, time FROM events WHERE number > ?'
        while not self.blank and (rows := self._rows(f'{query} ORDER BY number LIMIT 2000', skip)):
            skip += len(rows)
            for kind, robot, step, details, when in rows:
                yield Event(kind, robot, step, self._parse(details), when)

    def _check_format(self) -> None:
        # Reading first rolls back what a writer that was killed had begun.
        if self.blank and not (self.path and self.path.stat().st_size):
            return
        if self._rows('PRAGMA application_id') != [(_APPLICATION,)]:
            raise StoreError(f'{self.path}: this file is not a store of demonstrations')
        [(found,)] = self._rows('PRAGMA user_version')
        if found > FORMAT:
            raise StoreError(f'{self.path}: a newer release wrote this store, in format {found}')

    def _parse(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (TypeError, ValueError) as error:
            raise StoreError(f'{self.path}: the store is damaged ({error})') from None

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        with self._access():
            return self._db.execute(query, arguments).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._access(), self._db:
            yield self._db

    @contextmanager
    def _access(self) -> Iterator[None]:
        try:
            with self._mutex:
                yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            raise StoreError(f'{self.path or "store"}: {error}') from None
