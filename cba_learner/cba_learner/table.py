"""Demonstrations as CSV, read as people and spreadsheets save it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from cba_learner.errors import InputError, unknown
from cba_learner.features import Feature, State, Value
from cba_learner.records import Demonstration
from cba_learner.task import Task
from cba_learner.text import Names, fold, number, read_text, truth

LARGEST_FILE = 1 << 30
UNRECORDED = '?'

# A spreadsheet runs a cell that starts like this. A leading apostrophe makes it text.
_UNSAFE = re.compile(r"'*([=+\-@\s]|\?$)")
_LINE = re.compile(r'.*\n|.+')
_DECIMAL = re.compile(r'[+\-\N{MINUS SIGN}]?\d*[.,]\d+([eE][+-]?\d+)?')
_THOUSANDS = re.compile(r'[+\-\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}')


class _Sheet:
    """A file's text. It is split anew at each reading, since cells take ten times the room."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = read_text(path, LARGEST_FILE)
        self._delimiter = _delimiter(self._text)
        if not any(self.rows()):
            raise InputError(f'{path}: the file is empty')
        # Only a quoted cell can hold the delimiter.
        possible = ('"' if self._delimiter == ',' else ',') in self._text
        self._has_commas = possible and any(',' in ''.join(cells) for _, cells in self.rows())

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the rows that are not empty, each with its line number."""
        lines = (match[0] for match in _LINE.finditer(self._text))
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if any(cells := list(map(str.strip, row))):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise InputError(f'{self._path}:{reader.line_num}: {error}') from None

    def demonstrations(
        self, task: Task, start: int, header: list[str] | None, columns: list[int], width: int
    ) -> Iterator[Demonstration]:
        """Read the rows from `start` on. `columns` locates each feature, and last the action."""
        last = max(columns)
        for line, cells in islice(self.rows(), start, None):
            if cells == header:
                continue
            try:
                if len(cells) <= last or any(cells[width:]):
                    raise InputError(f'expected {width} values, not {len(cells)}')
                state: State = {
                    feature.name: self._value(feature, cells[column])
                    for feature, column in zip(task.features, columns, strict=False)
                    if cells[column] != UNRECORDED
                }
                action = task.action(_unescape(cells[columns[-1]])).name
            except InputError as error:
                raise InputError(f'{self._path}:{line}: {error}') from None
            yield Demonstration(state, action, 'imported')

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks of the numbers that can be read only one way, or else the usual mark."""
        cells = (cell for _, row in self.rows() for cell in row if _DECIMAL.fullmatch(cell))
        plain = {',' if ',' in cell else '.' for cell in cells if not _THOUSANDS.fullmatch(cell)}
        return plain or {',' if self._delimiter == ';' else '.'}

    def _value(self, feature: Feature, cell: str) -> Value:
        if feature.continuous and not self._has_commas:
            try:  # Nearly every cell is this, so it comes first.
                return feature.clean(float(cell))
            except ValueError:
                pass
        if not cell or (feature.optional and feature.continuous and fold(cell) == 'nan'):
            return feature.clean(None)
        if self._has_commas and cell not in feature.values and _DECIMAL.fullmatch(cell):
            mark = ',' if ',' in cell else '.'
            if _THOUSANDS.fullmatch(cell) and self._decimal_marks != {mark}:
                raise InputError(
                    f'the {mark!r} in {cell!r} may mark thousands or decimals; write all numbers '
                    'with one decimal mark, and none for thousands'
                )
            cell = cell.replace(',', '.')
        return feature.clean(_unescape(cell))


def read(path: Path, task: Task) -> Iterator[Demonstration]:
    """Read a file with a column for each feature and one named action, in any order.

    A fault in the header is raised at once, and one in a row when its turn comes.
    """
    sheet = _Sheet(path)
    top = list(islice(sheet.rows(), 20))
    wanted = [*task.feature_names, 'action']
    names = Names('column', wanted)
    matches = [[names.find(_unescape(cell)) for cell in cells] for _, cells in top]
    start = max(range(len(matches)), key=lambda row: len(set(matches[row]) - {None}))
    (line, header), found = top[start], matches[start]
    for index, name in enumerate(wanted):
        if found.count(index) > 1:
            raise InputError(f'{path}:{line}: there are two columns {name!r}')
        if index not in found:
            strays = [cell for cell, at in zip(header, found, strict=True) if cell and at is None]
            hint = f' ({unknown("column", strays[0], [name])})' if strays else ''
            raise InputError(f'{path}:{line}: the header lacks the column {name!r}{hint}')
    columns = [found.index(index) for index in range(len(wanted))]
    return sheet.demonstrations(task, start + 1, header, columns, len(header))


def read_log(path: Path) -> tuple[Task, list[Demonstration]]:
    """Infer a task from a file with the action in its last column, with or without a header."""
    sheet = _Sheet(path)
    rows = list(sheet.rows())
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    if len(used) < 2:
        raise InputError(f'{path}: expected columns of features, and the action in the last')
    # Titles do not reach the last column, and a header's cells are like none below them.
    start = next(i for i, (_, cells) in enumerate(rows) if any(cells[used[-1] :]))
    line, first = rows[start]
    if start > 20:
        raise InputError(f'{path}:{line}: this row has more values than those above it')
    rest = [cells for _, cells in rows[start + 1 :] if cells != first]
    columns = [[cells[at] if at < len(cells) else '' for cells in rest] for at in used]
    top = [first[at] for at in used]
    headed = top[-1] not in columns[-1] and not any(map(_numeric, top[:-1]))
    headed |= top[:-1] == [str(index) for index in range(len(top) - 1)] and not _numeric(top[-1])
    if not headed:
        columns = [[cell, *column] for cell, column in zip(top, columns, strict=True)]
    names = [_unescape(c) if headed and c else f'column_{i + 1}' for i, c in enumerate(top[:-1])]
    try:
        features = list(map(_infer, names, columns))
        actions = _distinct(columns[-1])
        if len(actions) > 200:
            raise InputError(f'the last column has {len(actions)} values, too many for actions')
        task = Task.from_dict({'name': path.stem, 'features': features, 'actions': actions})
    except InputError as error:
        raise InputError(f'{path}: {error}') from None
    header = first if headed else None
    return task, list(sheet.demonstrations(task, start + headed, header, used, used[-1] + 1))


def write(file: TextIO, task: Task, demonstrations: Iterable[Demonstration]) -> None:
    """Write what `read` reads."""
    names = task.feature_names
    rows = ([*(d.state.get(name, ...) for name in names), d.action] for d in demonstrations)
    write_rows(file, [*names, 'action'], rows)


def write_rows(file: TextIO, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write any table, so that no text in it becomes a formula. An Ellipsis is unrecorded."""
    writer = csv.writer(file, lineterminator='\n')
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)


def _cell(item: Any) -> Any:
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, str):
        return f"'{item}" if _UNSAFE.match(item) else item
    return UNRECORDED if item is ... else item


def _unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _UNSAFE.match(cell) else cell


def _delimiter(text: str) -> str:
    """Pick the separator that most of the first rows have, and a comma last: it may be decimal."""
    lines = [line for line in text[:1_000_000].split('\n', 50)[:50] if line.strip()]
    plain = [re.sub(r'"[^"]*"', '', line) for line in lines]
    return max('\t;,|', key=lambda mark: sum(mark in line for line in plain) > 0.6 * len(plain))


def _numeric(cell: str) -> bool:
    return number(cell.replace(',', '.')) is not None


def _distinct(cells: Iterable[str]) -> list[str]:
    spellings = {fold(cell): _unescape(cell) for cell in reversed(list(cells)) if cell}
    return [spellings[key] for key in sorted(spellings)]


def _infer(name: str, column: list[str]) -> dict[str, Any]:
    """A column that is mostly numbers is real, so that a stray text in it is reported."""
    cells = [cell for cell in column if cell]
    feature: dict[str, Any] = {'name': name, 'type': 'real', 'optional': len(cells) < len(column)}
    if 2 * sum(map(_numeric, cells)) >= len(cells):
        return feature
    if all(truth(cell) is not None for cell in cells):
        return feature | {'type': 'boolean'}
    return feature | {'type': 'discrete', 'values': _distinct(cells)}
