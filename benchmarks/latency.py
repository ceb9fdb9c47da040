"""The time from a state to its command, beside a bare rclpy service round trip.

All paths are paced alike and take turns in one run. docs/benchmarks/latency.md has the method.
"""

from __future__ import annotations

import argparse
import json
import queue
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import rclpy
from std_srvs.srv import Trigger

from cba_bringup.config import Config
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci.bridge import Driver
from cba_lci.ros.bridge_node import BridgeNode
from cba_learner import process
from cba_learner.records import Demonstration
from cba_learner.ros.network import confine
from cba_learner.ros.runtime import Runtime

BLOCK = 25
PATIENCE = 60.0
State = dict[str, float]


class Bare:
    """A service call to another process, by rclpy's own executor and a done callback."""

    def __init__(self, stack: ExitStack) -> None:
        server = stack.enter_context(subprocess.Popen([sys.executable, __file__, '--serve']))
        stack.callback(server.terminate)
        rclpy.init()
        self._node = rclpy.create_node('bare_client')
        self._client = self._node.create_client(Trigger, 'bare')
        self._client.wait_for_service(PATIENCE)
        self._executor = rclpy.executors.SingleThreadedExecutor()
        self._executor.add_node(self._node)

    def __call__(self, state: State) -> float:
        answered: list[float] = []
        began = time.perf_counter()
        future = self._client.call_async(Trigger.Request())
        future.add_done_callback(lambda _: answered.append(time.perf_counter()))
        while not answered:
            self._executor.spin_once()
        return answered[0] - began


def serve() -> None:
    rclpy.init(signal_handler_options=rclpy.signals.SignalHandlerOptions.NO)
    node = rclpy.create_node('bare_server')
    node.create_service(Trigger, 'bare', lambda request, response: response)
    rclpy.spin(node)


class Nodes(Driver):
    """A bridge in this process, timed from ending an action with a state to getting the next."""

    def __init__(self, stack: ExitStack, config: Config) -> None:
        self._runtime = Runtime()
        BridgeNode(self._runtime, 'nodes', config.robot('nodes').task, lambda _: self)
        self._runtime.start()
        stack.callback(self._runtime.close)
        self._acted: queue.SimpleQueue[float] = queue.SimpleQueue()
        self._began = 0.0

    def act(self, action: str, timeout: float) -> None:
        self._acted.put(time.perf_counter() - self._began)

    def halt(self) -> None:
        self.bridge.halted()

    def __call__(self, state: State) -> float:
        def show() -> None:
            self._began = time.perf_counter()
            if self.bridge.busy:
                self.bridge.finish(True, then=state)
            else:
                self.bridge.sense(state, paused=True)

        self._runtime.post(show)
        return self._acted.get(timeout=PATIENCE)


class Controller:
    """A basic controller, timed from writing its done and its state to reading the next act."""

    def __init__(self, server: socket.socket) -> None:
        self._server = server
        self._stream: socket.socket | None = None
        self._running: int | None = None

    def __call__(self, state: State) -> float:
        if self._stream is None:
            self._stream = self._server.accept()[0]
            self._stream.settimeout(PATIENCE)
            self._lines = self._stream.makefile('rb')
        began = time.perf_counter()
        if self._running is not None:
            self._send(type='done', id=self._running, ok=True)
        self._send(type='state', features=state)
        while (message := json.loads(self._lines.readline()))['type'] != 'act':
            if self._running is None:
                self._send(type='state', features=state)
        self._running = message['id']
        return time.perf_counter() - began

    def _send(self, **message: Any) -> None:
        assert self._stream is not None
        self._stream.sendall(json.dumps(message).encode() + b'\n')


def configure(folder: Path, names: list[str], ports: list[int]) -> Config:
    actions = [{'name': name, 'timeout': PATIENCE} for name in ('left', 'right', 'ahead')]
    tcp, direct = ({'type': 'tcp', 'port': port, 'silence': PATIENCE} for port in ports)
    robots = [
        {'name': 'nodes', 'bridge': {'type': 'external'}},
        {'name': 'tcp', 'bridge': tcp},
        {'name': 'direct', 'bridge': direct, 'direct': True},
    ]
    path = folder / 'latency.yaml'
    content = {
        'tasks': {'steer': {'features': names, 'actions': actions}},
        'robots': [robot | {'when_unfamiliar': 'act'} for robot in robots],
    }
    path.write_text(json.dumps(content))
    return Config.load(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--steps', type=int, default=500, help='for each path')
    parser.add_argument('--pause', type=float, default=0.01, help='seconds before each step')
    parser.add_argument('--features', type=int, default=4)
    parser.add_argument('--demonstrations', type=int, default=200)
    parser.add_argument('--serve', action='store_true', help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    confine()
    if arguments.serve:
        serve()
    rng, names = Random(0), [f'f{index}' for index in range(arguments.features)]

    def draw() -> State:
        return {name: rng.random() for name in names}

    def rule(state: State) -> str:
        return 'ahead' if state['f0'] > 0.5 else 'left' if state[names[-1]] > 0.5 else 'right'

    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(('127.0.0.1', 0))) for _ in range(2)]
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        config = configure(folder, names, [server.getsockname()[1] for server in servers])
        states = [draw() for _ in range(arguments.demonstrations)]
        for policy in config.policies.values():
            with policy.open() as opened:
                opened.add(Demonstration(state, rule(state)) for state in states)
        stack.enter_context(Supervisor(plan(config, 'autonomous'), restart=False))
        paths: dict[str, Callable[[State], float]] = {
            'bare service call': Bare(stack),
            'state to command': Nodes(stack, config),
            'through the TCP bridge': Controller(servers[0]),
            'TCP, direct': Controller(servers[1]),
        }
        times: dict[str, list[float]] = {name: [] for name in paths}
        # The first block of each path warms it up, and does not count.
        for _ in range(arguments.steps // BLOCK + 1):
            for name, path in paths.items():
                for _ in range(BLOCK):
                    time.sleep(arguments.pause)
                    times[name].append(path(draw()))

    bare = np.median(times['bare service call'][BLOCK:])
    print('| Path | Median, ms | p99, ms | Median over bare |\n| --- | --- | --- | --- |')
    for name, taken in times.items():
        median, p99 = np.percentile(taken[BLOCK:], [50, 99])
        print(f'| {name} | {median * 1e3:.2f} | {p99 * 1e3:.2f} | {median / bare:.1f} |')


if __name__ == '__main__':
    process.run(main)
