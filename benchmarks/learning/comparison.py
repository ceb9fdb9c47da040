"""The default's effort beside that of its peers, as tables and learning curves."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .effort import NEVER
from .runs import REPORTED_TASKS, REPORTING_SEEDS, SCREENING_SEEDS, TUNING_TASKS, Runs, Summary
from .tables import show

TEACHERS = ('watchful', 'answers')
_COLOURS = {'auto': 'tab:blue', 'best peer': 'tab:orange'}

# The default and the best peer, by task and teacher.
Cases = dict[tuple[str, str], tuple[Summary, Summary]]


def compare(runs: Runs, plots: Path) -> None:
    """Report the default against the best peer, and with the sloppy teacher."""
    everything: Cases = {}
    for title, tasks in (('Tuning tasks', TUNING_TASKS), ('Reported tasks', REPORTED_TASKS)):
        cases = {
            (task, teacher): (
                runs.summary('auto', task, teacher, REPORTING_SEEDS),
                runs.best_peer(task, teacher),
            )
            for task in tasks
            for teacher in TEACHERS
        }
        _show_cases(title, cases)
        everything |= cases
    _plot(runs, everything).savefig(plots / 'learning-curves.png', dpi=80)

    pairs = {
        task: (
            runs.summary('auto', task, 'sloppy', REPORTING_SEEDS),
            everything[task, 'watchful'][0],
        )
        for task in TUNING_TASKS
    }
    ratios = {task: sloppy.effort / careful.effort for task, (sloppy, careful) in pairs.items()}
    rows = [(task, *map(_cell, pair), f'{ratios[task]:.2f}') for task, pair in pairs.items()]
    rows.append(('geometric mean', '', '', f'{geometric_mean(ratios.values()):.2f}'))
    show('A sloppy teacher', ('Task', 'Sloppy', 'Watchful', 'Effort ratio'), rows)


def show_screening(runs: Runs) -> None:
    """Report every peer on the screening seeds, and on the tuning tasks the paper's method."""
    rows = []
    for task in runs.courses:
        for teacher in TEACHERS:
            ranking = runs.screen(task, teacher)
            peers = ', '.join(f'{summary.method} {_effort(summary)}' for summary in ranking)
            if task in TUNING_TASKS:
                peers += f', paper {_effort(runs.race("paper", task, teacher, ranking[0]))}'
            rows.append((f'{task}, {teacher}', peers))
    show(f'Screening on {len(SCREENING_SEEDS)} seeds', ('Case', 'Peers and their efforts'), rows)


def _effort(summary: Summary) -> str:
    return '–' if summary.effort == NEVER else f'{summary.effort:.0f}'


def _cell(summary: Summary) -> str:
    return f'{_effort(summary)} ({summary.wrong_actions:.0f})'


def _show_cases(title: str, cases: Cases) -> None:
    ratios = [
        (own.effort / peer.effort, own.wrong_actions / peer.wrong_actions)
        for own, peer in cases.values()
    ]
    rows: list[Sequence[str]] = [
        (', '.join(case), peer.method, _cell(peer), _cell(own), *(f'{r:.2f}' for r in ratio))
        for (case, (own, peer)), ratio in zip(cases.items(), ratios, strict=True)
    ]
    means = (f'{geometric_mean(column):.2f}' for column in zip(*ratios, strict=True))
    header = ('Case', 'Best peer', 'Peer', '`auto`', 'Effort ratio', 'Wrong-action ratio')
    show(title, header, [*rows, ('geometric mean', '', '', '', *means)])


def _plot(runs: Runs, cases: Cases) -> Figure:
    figure = Figure((14, 9), layout='constrained')
    panels = figure.subplots(3, 4, sharex=True).flat
    for axes, ((task, teacher), summaries) in zip(panels, cases.items(), strict=True):
        course = runs.courses[task](0)
        for summary, colour in zip(summaries, _COLOURS.values(), strict=True):
            for result in summary.results:
                axes.plot(*zip(*result.curve, strict=True), color=colour, alpha=0.5, linewidth=1)
            axes.axvline(summary.effort, color=colour, linestyle='--')
        axes.axhline(course.bar, color='black', linewidth=0.8)
        axes.set(title=f'{task}, {teacher}', ylabel=course.measure, xscale='log')
        axes.set_xticks([10, 30, 100, 300, 1000], ['10', '30', '100', '300', '1000'])
    figure.supxlabel(
        'demonstrations (a line for each seed; dashed: median effort; black: pass mark)'
    )
    lines = [Line2D([], [], color=colour) for colour in _COLOURS.values()]
    figure.legend(lines, _COLOURS, loc='outside upper center', ncols=2)
    return figure
