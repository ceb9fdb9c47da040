"""Time each feature through each interface, for small and large stores and states."""

from __future__ import annotations

import argparse
import csv
import json
import secrets
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from nodes import Controller, configured, wait
from python_qt_binding.QtWidgets import QApplication
from window import until

from cba_bringup.config import Config
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_learner.edits import Edit
from cba_learner.records import Demonstration
from cba_learner.ros.network import confine
from cba_learner.ros.policy_client import RemotePolicy
from cba_learner.ros.runtime import client_runtime
from cba_rqt_gui.widget import TeachingWidget

Figures = Iterator[tuple[str, float]]
ACTIONS = ['left', 'forward', 'right']


class Source:
    """Random states. The right action depends on four features, along a curved boundary."""

    def __init__(self, features: int) -> None:
        self.names = [f'f{index}' for index in range(features)]
        self._rng = np.random.default_rng(features)

    def state(self) -> dict[str, float]:
        return dict(
            zip(self.names, self._rng.normal(size=len(self.names)).round(4).tolist(), strict=True)
        )

    def example(self) -> tuple[dict[str, float], str]:
        s = self.state()
        lean = s['f0'] * s['f1'] + s['f2'] - abs(s['f3'])
        return s, ACTIONS[(lean > -1.3) + (lean > -0.2)]


def ms(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median time of some work, in milliseconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def run(*words: object) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def with_memory(name: str, *words: object) -> Figures:
    """Yield a command's time, and its largest resident set as sampled while it runs."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode:
        raise RuntimeError(f'{name} failed')
    yield name, 1000 * (time.perf_counter() - start)
    yield f'{name}, MB', peak / 1e6


def bare_import(rows: Path) -> None:
    """The peer of an import: read the CSV and write its rows to SQLite, checking nothing."""
    with closing(sqlite3.connect(rows.with_suffix('.sqlite'))) as db, db, rows.open() as file:
        db.execute('CREATE TABLE rows (action, state)')
        records = (
            (r.pop('action'), {k: float(v) for k, v in r.items()}) for r in csv.DictReader(file)
        )
        db.executemany('INSERT INTO rows VALUES (?, ?)', ((a, json.dumps(s)) for a, s in records))


def command_line(config: Config, name: str, source: Source, count: int) -> Figures:
    rows = config.path.with_name('rows.csv')
    with rows.open('w', newline='') as file:
        examples = (source.example() for _ in range(count))
        csv.writer(file).writerows([[*source.names, 'action']])
        csv.writer(file).writerows([*state.values(), action] for state, action in examples)
    yield 'peer: start Python', ms(run(sys.executable, '-c', ''), 3)
    yield 'cba --help', ms(run('cba', '--help'), 3)
    yield 'peer: CSV to SQLite, unchecked', ms(lambda: bare_import(rows))
    yield from with_memory('cba demos import', 'cba', 'demos', 'import', config.path, name, rows)
    yield 'cba demos export', ms(run('cba', 'demos', 'export', config.path, name))
    yield 'cba check', ms(run('cba', 'check', config.path), 3)
    yield (
        'cba demos list --flagged',
        ms(run('cba', 'demos', 'list', config.path, name, '--flagged')),
    )
    yield 'cba demos retract', ms(run('cba', 'demos', 'retract', config.path, name, '--numbers', 1))
    yield from with_memory(
        'cba report', 'cba', 'report', config.path, '-o', rows.with_suffix('.html')
    )


def python(config: Config, name: str, source: Source) -> Figures:
    start = time.perf_counter()
    with config.policies[name].open() as policy:
        policy.decide(source.state())
        yield 'Python: open, and first decide', 1000 * (time.perf_counter() - start)
        states = [source.state() for _ in range(1000)]
        yield 'Python: predict 1,000', ms(lambda: policy.predict(states))
        yield 'Python: decide', ms(lambda: policy.decide(states.pop()), 200)
        yield (
            'Python: teach, and decide',
            ms(lambda: (policy.teach(*source.example()), policy.decide(states.pop())), 9),
        )
        yield 'Python: undo, and decide', ms(lambda: (policy.undo(), policy.decide(states.pop())))


def nodes(config: Config, name: str, source: Source, latencies: list[float]) -> Figures:
    runtime, node = client_runtime()
    remote = runtime.call(lambda: RemotePolicy(runtime, node, config.robots[name].task, name))

    def call(method: Callable[..., None], *arguments: object) -> object:
        reply: Future[object] = Future()
        runtime.post(lambda: method(*arguments, reply.set_result))
        return reply.result()

    def query(version: int = 0) -> bool:
        reply = call(remote.query, source.state(), False, version)
        return isinstance(reply, tuple) and reply[1] is not None

    def change(method: Callable[..., None], what: object) -> None:
        version = call(method, what).version
        wait(lambda: query(version), timeout=600)

    with Supervisor(plan(config), restart=False) as supervisor:
        yield 'service: start, to first answer', ms(lambda: wait(query, timeout=600))
        yield 'service: query', ms(query, 100)
        teach = ms(lambda: change(remote.teach, [Demonstration(*source.example())]), 9)
        yield 'service: teach, and query', teach
        yield 'service: undo, and query', ms(lambda: change(remote.edit, Edit('undo')))
        yield 'cba status', ms(run('cba', 'status'), 3)
        yield 'cba mode', ms(run('cba', 'mode', name, 'off'), 3)
        widget = TeachingWidget('benchmark')
        widget.show()
        session = widget.session
        until(lambda: session.status.policy_alive and session.status.state)
        teacher = session.focus
        teacher.set_mode('autonomous')
        wait(lambda: len(latencies) > 200)
        teacher.set_mode('non_interactive')
        yield 'TCP: state to command', 1000 * median(latencies[:200])

        def answer() -> float:
            until(lambda: session.request and not session.status.training, timeout=600)
            count, start = len(latencies), time.perf_counter()
            widget.teach.actions.buttons['forward'].click()
            while len(latencies) == count:
                time.sleep(0.0002)
            return 1000 * (time.perf_counter() - start)

        yield 'window: answer, to command', median(answer() for _ in range(9))
        for page, shown in (
            (widget.demonstrations, lambda: widget.demonstrations.table.rows),
            (widget.progress, lambda: widget.progress.map.image.image is not None),
        ):
            widget.tabs.setCurrentWidget(page)
            title = widget.tabs.tabText(widget.tabs.currentIndex())
            yield f'window: {title} page filled', ms(lambda shown=shown: until(shown))
        [child] = [
            p for spec, p in supervisor.running.items() if f'policy:{name}' in spec.arguments
        ]
        yield 'policy node, MB', psutil.Process(child.pid).memory_info().rss / 1e6
        widget.shutdown()
        widget.close()


def measure(count: int, features: int) -> Figures:
    name, source, latencies = f'rover_{secrets.token_hex(3)}', Source(features), list[float]()
    # The state changes only with each action, so that an answer is always carried out.
    states = [source.state() for _ in range(1000)]
    controller = Controller(lambda: states[len(latencies) % 1000], lambda _, t: latencies.append(t))
    robot = {'name': name, 'bridge': controller.bridge, 'when_unfamiliar': 'act'}
    with configured({'features': source.names, 'actions': ACTIONS}, robot) as config:
        yield from command_line(config, name, source, count)
        yield from python(config, name, source)
        yield from nodes(config, name, source, latencies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--demonstrations', type=int, nargs='+', default=[100, 10_000, 100_000])
    parser.add_argument('--features', type=int, nargs='+', default=[4, 240])
    arguments = parser.parse_args()
    confine()
    application = QApplication(['benchmark', '-platform', 'offscreen'])
    cases = [(count, size) for size in arguments.features for count in arguments.demonstrations]
    table: dict[str, list[str]] = {}
    for count, features in cases:
        for name, figure in measure(count, features):
            shown = f'{figure:,.0f}' if figure >= 10 else f'{figure:.2g}'
            table.setdefault(name, []).append(shown)
            print(f'{count:,} × {features}: {name}: {shown}', file=sys.stderr)
    print('| ms |', ' | '.join(f'{count:,} × {features}' for count, features in cases), '|')
    print('| ---', '| ---: ' * len(cases) + '|')
    for name, figures in table.items():
        print(f'| {name} |', ' | '.join(figures), '|')
    application.quit()


if __name__ == '__main__':
    main()
