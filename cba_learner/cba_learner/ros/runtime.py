"""One ROS context with one thread of callbacks, for any number of nodes."""

from __future__ import annotations

import atexit
import heapq
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache
from itertools import count
from typing import Any, TypeVar

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

T = TypeVar('T')

TICK = 0.1

_starting = threading.Lock()


class Runtime:
    """Runs nodes' callbacks, timed calls and other threads' posts, one at a time.

    An rclpy executor walks all of its entities whenever it wakes, so nodes get no parameter
    services, and all timing shares one timer. It is on the steady clock, whatever `use_sim_time`.
    For the same reason, a client of many robots spreads them over `lane`s.
    """

    def __init__(self, ros_args: Sequence[str] = (), parent: Runtime | None = None) -> None:
        self.context: Any = parent.context if parent else rclpy.Context()
        if not parent:
            no_handlers = SignalHandlerOptions.NO
            rclpy.init(
                args=list(ros_args), context=self.context, signal_handler_options=no_handlers
            )
        self._parent = parent
        self._lanes: list[Runtime] = []
        self._executor = SingleThreadedExecutor(context=self.context)
        self._posts: deque[Callable[[], object]] = deque()
        self._ticks: dict[Callable[[], None], None] = {}
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self._timer: Any = None
        self._thread: threading.Thread | None = None
        self._closing = False

    def lane(self) -> Runtime:
        """Return a further runtime on this context, to `start`. It is closed with this one."""
        self._lanes.append(Runtime(parent=self))
        return self._lanes[-1]

    def node(self, name: str, namespace: str = '', ros_args: Sequence[str] = ()) -> Node:
        """Create a node. `ros_args` apply to it alone."""
        node = Node(
            name,
            namespace=namespace,
            context=self.context,
            cli_args=list(ros_args),
            start_parameter_services=False,
            parameter_overrides=[Parameter('start_type_description_service', value=False)],
        )
        self._executor.add_node(node)
        if self._timer is None:
            steady = Clock(clock_type=ClockType.STEADY_TIME)
            self._timer = node.create_timer(TICK, self._fire, clock=steady)
            self.later(TICK, self._tick)
        return node

    def destroy(self, node: Node) -> None:
        """Destroy a node other than the first. Use this in the runtime's thread."""
        self._executor.remove_node(node)
        node.destroy_node()

    def add_tick(self, callback: Callable[[], None]) -> None:
        """Call this about ten times a second."""
        self._ticks[callback] = None

    def remove_tick(self, callback: Callable[[], None]) -> None:
        """Call this no more."""
        self._ticks.pop(callback, None)

    def later(self, seconds: float, callback: Callable[[], None]) -> None:
        """Call this once, after a time. Use it in the runtime's thread."""
        heapq.heappush(self._due, (time.monotonic() + seconds, next(self._order), callback))
        if self._due[0][2] is callback:
            self._arm()

    def post(self, callback: Callable[[], object]) -> None:
        """Have the runtime's thread call this soon, in order of posting. Any thread may post."""
        self._posts.append(callback)
        if not self._closing and self.context.ok():
            self._executor.create_task(self._drain)

    def call(self, work: Callable[[], T]) -> T:
        """Have the runtime's thread do some brief work, and wait for its result."""
        if self._thread in (None, threading.current_thread()):
            return work()
        result: Future[T] = Future()

        def do() -> None:
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)

        self.post(do)
        return result.result(timeout=30)

    def spin(self, until: Callable[[], bool]) -> None:
        """Run callbacks in this thread. `until` is checked at least at each tick."""
        while not until():
            self._executor.spin_once()

    def start(self) -> None:
        """Run callbacks in a thread of their own."""
        self._thread = threading.Thread(target=self._spin_in_background, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Destroy the nodes, and shut the context down."""
        if self._closing:
            return
        self._closing = True
        for lane in self._lanes:
            lane.close()
        if self._thread:
            self._executor.wake()
            self._thread.join()
            self._thread = None
        nodes = self._executor.get_nodes()
        self._executor.shutdown()
        for node in nodes:
            node.destroy_node()
        if not self._parent:
            self.context.try_shutdown()

    def _spin_in_background(self) -> None:
        try:
            self.spin(until=lambda: self._closing)
        except Exception:
            # On Ctrl-C, a program that uses rclpy itself shuts down every context, ours too.
            if self.context.ok():
                raise

    def _drain(self) -> None:
        while self._posts:
            self._posts.popleft()()

    def _tick(self) -> None:
        self.later(TICK, self._tick)
        for callback in list(self._ticks):
            callback()

    def _fire(self) -> None:
        now = time.monotonic()
        while self._due[0][0] <= now:
            heapq.heappop(self._due)[2]()
        self._arm()

    def _arm(self) -> None:
        self._timer.timer_period_ns = max(int((self._due[0][0] - time.monotonic()) * 1e9), 1000)
        self._timer.reset()


def client_runtime(lane: int = 0) -> tuple[Runtime, Node]:
    """Return one of the background runtimes that this process's clients share, with its node.

    They have a context of their own, so they work whether or not the program uses rclpy itself.
    """
    with _starting:
        if not _client_runtime(0)[0].context.ok():
            _client_runtime.cache_clear()
        return _client_runtime(lane)


@cache
def _client_runtime(lane: int) -> tuple[Runtime, Node]:
    runtime = _client_runtime(0)[0].lane() if lane else Runtime()
    node = runtime.node(f'cba_client_{uuid.uuid4().hex[:8]}')
    runtime.start()
    atexit.register(runtime.close)
    return runtime, node
