"""Whether the nodes keep up with a fleet in real time, while demonstrations arrive.

Each robot is a TCP controller on a simulated highway, and all share one policy. Latency is from
a controller's state to its next command, through bridge, control loop and policy over DDS.
"""

from __future__ import annotations

import argparse
import json
import os
import selectors
import tempfile
import time
from collections import Counter, deque
from pathlib import Path

import numpy as np

from cba_bringup import demos
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci import Teacher
from cba_learner.records import Demonstration
from cba_learner.ros.network import confine
from cba_sim_driving.highway import TASK
from cba_sim_driving.teacher import TaughtHighway
from cba_sim_teams.controller import Controller, free_ports

PERIOD = 0.5


def configure(ports, folder, nodes_per_process):
    """Write the fleet's configuration, and give its policy 200 demonstrations."""
    common = {'policy': 'cars', 'when_unfamiliar': 'act'}
    robots = [
        {'name': f'car_{n}', 'bridge': {'type': 'tcp', 'port': port}} | common
        for n, port in enumerate(ports)
    ]
    grouping = {'nodes_per_process': nodes_per_process} if nodes_per_process else {}
    config = demos.write({'tasks': {'driving': TASK}, 'robots': robots} | grouping, folder)
    road, rows = TaughtHighway(0), []
    for _ in range(2000):
        rows.append(Demonstration(dict(road.sense()), road.right_action(), 'imported'))
        road.act(rows[-1].action)
    with config.policies['cars'].open() as policy:
        policy.add(rows[::10])
    return config


def drive(controllers, teacher, seconds, supervisor):
    """Run until `seconds` after the last robot's first command. Return that time, the latencies
    and the processor time.

    One more robot, the first, is in non_interactive mode, and is answered each time it asks.
    """
    roads = [TaughtHighway(f'load {n}') for n in range(len(controllers))]
    due = deque((time.monotonic() + n * PERIOD / len(roads), n) for n in range(len(roads)))
    sent, started, latencies, watched = {}, set(), [], {}
    selector, ready, answered, limit = selectors.PollSelector(), None, 0, time.monotonic() + 120
    while time.monotonic() < (ready + seconds if ready else limit):
        for key, _ in selector.select(max(due[0][0] - time.monotonic(), 0)):
            controllers[key.data].poll()
            if controllers[key.data].action and key.data in sent:
                latency = time.monotonic() - sent.pop(key.data)
                latencies += [latency] * bool(ready and key.data)
                started.add(key.data)
        if ready is None and len(started - {0}) == len(roads) - 1:
            ready, used = time.monotonic(), processor_seconds(supervisor)
        while due[0][0] <= time.monotonic():
            at, n = due.popleft()
            due.append((at + PERIOD, n))
            controller = controllers[n]
            controller.poll()
            if watched.get(n) != controller.fileno():
                if n in watched:
                    selector.unregister(watched[n])
                watched[n] = selector.register(controller.fileno(), selectors.EVENT_READ, n).fd
            if controller.action:
                roads[n].act(controller.action)
                controller.done()
            sent.setdefault(n, time.monotonic())
            sent[n] = sent[n] if n in started else time.monotonic()
            if n == 0 and (request := teacher.status.request) and request.step != answered:
                answered = request.step
                teacher.background.demonstrate(roads[0].right_action(), request)
                continue
            controller.report(roads[n].sense())
            if n == 0:
                supervisor.check()
                if teacher.background.heard and teacher.status.mode != 'non_interactive':
                    teacher.background.set_mode('non_interactive')
    if ready is None:
        raise SystemExit(f'only {len(started)} robots had started after two minutes')
    return ready, latencies, processor_seconds(supervisor) - used


def processor_seconds(supervisor):
    """Return the processor time that each kind of node has used."""
    used = Counter()
    for process, child in supervisor.running.items():
        fields = Path(f'/proc/{child.pid}/stat').read_text().rpartition(')')[2].split()
        ticks = int(fields[11]) + int(fields[12])
        used[process.label.rpartition('_')[2]] += ticks / os.sysconf('SC_CLK_TCK')
    return used


def megabytes(pid):
    """Return a process's resident memory."""
    return int(Path(f'/proc/{pid}/status').read_text().split('VmRSS:')[1].split()[0]) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--robots', type=int, default=50)
    parser.add_argument('--seconds', type=float, default=20)
    parser.add_argument('--nodes-per-process', type=int)
    arguments = parser.parse_args()
    confine()
    ports = free_ports(arguments.robots + 1)
    controllers = [Controller(port) for port in ports]
    with tempfile.TemporaryDirectory() as folder:
        config = configure(ports, Path(folder), arguments.nodes_per_process)
        began = time.monotonic()
        with Supervisor(plan(config, 'autonomous')) as supervisor, Teacher('car_0') as teacher:
            ready, latencies, used = drive(controllers, teacher, arguments.seconds, supervisor)
            figures = {
                'robots': arguments.robots,
                'ready_s': ready - began,
                'decisions_per_robot_s': len(latencies) / arguments.robots / arguments.seconds,
                'median_ms': 1000 * np.median(latencies),
                'p99_ms': 1000 * np.percentile(latencies, 99),
                'megabytes': sum(megabytes(child.pid) for child in supervisor.running.values()),
                'demonstrations': teacher.status.policy.demonstrations - 200,
            } | {f'{kind}_cores': seconds / arguments.seconds for kind, seconds in used.items()}
    print(json.dumps({name: round(figure, 2) for name, figure in figures.items()}))


if __name__ == '__main__':
    main()
