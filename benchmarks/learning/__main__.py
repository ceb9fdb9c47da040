"""Measure the demonstrations and the time that learning takes, beside the alternatives."""

from __future__ import annotations

import argparse
import sys
import warnings
from pathlib import Path

import sklearn
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from sklearn.exceptions import ConvergenceWarning

from .comparison import compare, show_screening
from .paper_driving import show_driving
from .paper_overlap import show_overlap
from .runs import Runs
from .silence import show_after_batch, show_silence
from .speed import show_speed

_ROOT = Path(__file__).parents[2]
_PARTS = ('screening', 'effort', 'silence', 'batch', 'speed', 'figure6', 'table1')


def main() -> None:
    """Print the tables of the chosen parts, and draw their plots."""
    parser = argparse.ArgumentParser('benchmarks/learning/run', description=__doc__)
    parser.add_argument(
        'wall', type=Path, help="sensor_readings_24.csv of UCI's wall-following set"
    )
    parser.add_argument('--only', nargs='+', choices=_PARTS, default=_PARTS, help='parts to run')
    parser.add_argument('--plots', type=Path, default=_ROOT / 'docs/benchmarks', help='a folder')
    parser.add_argument(
        '--cache',
        type=Path,
        default=_ROOT / '.workspace/learning/runs',
        help="a folder for peers' results",
    )
    options = parser.parse_args()
    if not options.wall.is_file():
        parser.error(f'{options.wall} is no file')
    options.plots.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter('ignore', ConvergenceWarning)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)

    columns = *Progress.get_default_columns()[:3], TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty()
    ) as progress:
        bar = progress.add_task('', total=len(options.only))

        def note(text: str) -> None:
            progress.update(bar, description=f'{text:60}')

        runs = Runs(options.wall, options.cache, note)
        parts = {
            'screening': lambda: show_screening(runs),
            'effort': lambda: compare(runs, options.plots),
            'silence': lambda: show_silence(runs),
            'batch': lambda: show_after_batch(runs),
            'speed': lambda: show_speed(note),
            'figure6': lambda: show_driving(options.plots, note),
            'table1': lambda: show_overlap(options.plots, note),
        }
        for part in options.only:
            parts[part]()
            progress.advance(bar)


if __name__ == '__main__':
    main()
