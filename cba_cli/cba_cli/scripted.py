"""What `demo --headless` and `replay` share: a script teaches through real node processes."""

from __future__ import annotations

import argparse
import json
import secrets
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich import progress
from rich.console import Console

from cba_bringup import demos
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_cli.arguments import within
from cba_lci.demo import Demo, Options
from cba_lci.lesson import BUDGET, TEACHERS, Pupil
from cba_learner import process
from cba_learner.errors import InputError
from cba_learner.task import Task


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of a scripted run."""
    add = parser.add_argument
    add('--seed', type=within(int, 0, 2**32 - 1), default=0, help='the same seed repeats a run')
    add('--classifier', help='a registered name, or module:Class')
    add('--ask', help='the rule for asking')
    add('--folder', type=Path, help='where to keep the configuration and the stores')
    add = parser.add_argument_group('the scripted teacher').add_argument
    add('--json', action='store_true', help='print the result as one JSON object')
    add(
        '--budget',
        type=within(int, 1, 10**6),
        default=BUDGET,
        help='most demonstrations for each policy',
    )
    add('--teacher', choices=TEACHERS, default='answers', help='its habits (default: answers)')
    add('--corrects', type=within(float, 0, 1), help='the share of mistakes that it corrects')
    add('--slips', type=within(float, 0, 1), help='the share of its labels that are random')
    add('--delay', type=within(int, 0, 500), help='steps by which its corrections come late')


def configuration(demo: Demo, options: Options, arguments: argparse.Namespace) -> dict[str, Any]:
    """Return a demo's configuration, with the classifier and rule that the user chose."""
    content = demo.configuration(options)
    chosen = {key: vars(arguments)[key] for key in ('classifier', 'ask') if vars(arguments)[key]}
    return content | {'robots': [robot | chosen for robot in content['robots']]}


def run(demo: Demo, options: Options, arguments: argparse.Namespace) -> None:
    """Teach, evaluate and print the result."""
    given = {key: vars(arguments)[key] for key in ('corrects', 'slips', 'delay')}
    habits = replace(
        TEACHERS[arguments.teacher], **{k: v for k, v in given.items() if v is not None}
    )
    suffix = f'_{secrets.token_hex(3)}'
    options = replace(options, scripted=True, budget=arguments.budget, habits=habits, suffix=suffix)
    process.on_ending(lambda number: sys.exit(128 + number))
    with ExitStack() as stack:
        folder = arguments.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if any(folder.glob('*.db')):
            raise InputError(f'{folder} holds stores already; a scripted run needs a new folder')
        config = demos.write(configuration(demo, options, arguments), folder)
        last = stack.enter_context(ExitStack())
        supervisor = stack.enter_context(Supervisor(plan(config), restart=False))
        figures = demo.run(options, _Stage(supervisor, stack, last))
    if arguments.json:
        print(json.dumps(figures))
        return
    for name, figure in figures.items():
        shown = f'{figure:.2%}' if name.endswith('_rate') else figure
        shown = round(shown, 3) if isinstance(shown, float) else shown
        print(f'{name.replace("_", " "):16}{shown}')


class _Stage:
    """Shows a bar on a terminal, and elsewhere a line every few seconds."""

    def __init__(self, supervisor: Supervisor, stack: ExitStack, last: ExitStack) -> None:
        self._supervisor = supervisor
        self._last = last
        self._console = Console(stderr=True)
        columns: tuple[Any, ...] = (
            *progress.Progress.get_default_columns()[:3],
            '{task.fields[note]}',
        )
        bars = progress.Progress(
            *columns, console=self._console, transient=True, disable=not self._console.is_terminal
        )
        self._bars = stack.enter_context(bars) if self._console.is_terminal else bars
        self._bar = bars.add_task('Starting the nodes', total=None, note='')
        self._shown = self._printed = 0.0

    def pupil(self, robot: str, task: Task) -> Pupil:
        from cba_lci.ros.pupil import RosPupil

        return RosPupil(robot, task, self.check)

    def afterwards(self, close: Callable[[], None]) -> None:
        self._last.callback(close)

    def check(self) -> None:
        self._supervisor.check()

    def progress(self, activity: str, done: float, total: float, note: str = '') -> None:
        if (now := time.monotonic()) - self._shown < 0.2:
            return
        self._shown = now
        self.check()
        self._bars.update(self._bar, description=activity, completed=done, total=total, note=note)
        if not self._console.is_terminal and now - self._printed > 5:
            self._printed = now
            print(f'{activity}: {done / total:.0%} {note}'.strip(), file=sys.stderr)
