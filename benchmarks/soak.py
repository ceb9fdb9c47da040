"""Drive a TCP robot for many steps through real nodes, and watch latency and memory."""

from __future__ import annotations

import argparse
import secrets
from random import Random

import numpy as np
import psutil
from nodes import Controller, configured, wait
from rich.console import Console
from rich.progress import track

from cba_bringup.plan import Role, plan
from cba_bringup.supervisor import Supervisor
from cba_learner.ros.network import confine


def run(steps: int, blocks: int = 10) -> list[dict[str, float]]:
    """Return, for each block of steps, the time from state to command and each node's memory."""
    rng, name, times = Random(0), f'rover_{secrets.token_hex(3)}', list[float]()
    controller = Controller(lambda: {'front': rng.random()}, lambda _, took: times.append(took))
    task, size, rows = {'features': ['front'], 'actions': ['go', 'turn']}, steps // blocks, []
    with configured(task, {'name': name, 'bridge': controller.bridge}) as config:
        with config.policies[name].open() as policy:
            for front in np.linspace(0, 1, 100):
                policy.teach([front], 'go' if front > 0.5 else 'turn')
        with Supervisor(plan(config, 'autonomous')) as supervisor:
            for block in track(range(blocks), 'Driving', console=Console(stderr=True)):
                end = (block + 1) * size
                wait(lambda end=end: len(times) >= end, timeout=600)
                median, p99 = np.percentile(times[end - size : end], [50, 99]) * 1000
                memory = {
                    f'{spec.label.rpartition("_")[2]} MB': psutil.Process(child.pid)
                    .memory_info()
                    .rss
                    / 1e6
                    for spec, child in supervisor.running.items()
                    if spec.role is Role.NODES
                }
                rows.append({'steps': end, 'median ms': median, 'p99 ms': p99} | memory)
    return rows


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--steps', type=int, default=50_000)
    confine()
    table = run(parser.parse_args().steps)
    print(*(f'{title:>10}' for title in table[0]))
    for row in table:
        print(*(f'{figure:10.5g}' for figure in row.values()))
