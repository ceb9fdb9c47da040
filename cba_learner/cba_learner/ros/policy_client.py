"""The way to a policy node."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rclpy.node import Node

from cba_learner.edits import Edit
from cba_learner.errors import CbaError
from cba_learner.features import State
from cba_learner.port import Done, Verdict
from cba_learner.records import Demonstration, Event, PolicyStatus, Receipt, new_id
from cba_learner.ros import conversions
from cba_learner.ros.endpoints import LATCHED, Caller, subscription
from cba_learner.ros.runtime import Runtime
from cba_learner.task import Task
from cba_msgs import msg, srv

T = TypeVar('T')
Call = Callable[[Any, Callable[[Any], None], float], None]

_QUERY_TIMEOUT = 2.0

_shared: dict[tuple[Runtime, str], RemotePolicy] = {}


class RemotePolicy:
    """A PolicyPort to the policy node in a namespace: by default, that of the calling node.

    `timeout` is for a change to the store, in seconds. With `aside`, replies are awaited in a lane.
    """

    def __init__(
        self,
        runtime: Runtime,
        node: Node,
        task: Task,
        namespace: str = '',
        timeout: float = 3.0,
        aside: bool = False,
    ) -> None:
        self._timeout = timeout
        self._node = node
        self._task = task
        self._watchers: list[Callable[[PolicyStatus], None]] = []
        self._prefix = f'/{namespace}/policy/' if namespace else 'policy/'
        lane = runtime.lane() if aside else runtime
        client = lane.node(f'_policy_client_{new_id()[:8]}', namespace) if aside else node

        def caller(kind: Any, name: str, resend: bool = True) -> Call:
            call = Caller(lane, client, kind, self._prefix + name, 'the policy', resend).call
            return partial(_across, lane, runtime, call) if aside else call

        self._query = caller(srv.Query, 'query', resend=False)
        self._teach = caller(srv.Teach, 'teach')
        self._edit = caller(srv.Edit, 'edit')
        self._log = caller(srv.Log, 'log')
        if aside:
            lane.start()

    def watch(self, callback: Callable[[PolicyStatus], None]) -> None:
        """Hear each status of the policy."""
        if not self._watchers:
            subscription(
                self._node, msg.PolicyStatus, f'{self._prefix}status', self._heard, LATCHED
            )
        self._watchers.append(callback)

    def _heard(self, message: msg.PolicyStatus) -> None:
        status = conversions.policy_status_from(message)
        for callback in self._watchers:
            callback(status)

    def query(self, state: State, observe: bool, version: int, done: Done[Verdict]) -> None:
        def read(response: Any) -> Verdict | CbaError:
            if response.error:
                return CbaError(f'the policy refuses the state: {response.error}')
            decision = conversions.decision_from(response.decision, self._task)
            return response.version, None if response.training else decision

        features = conversions.features_message(state)
        request = srv.Query.Request(features=features, observe=observe, version=version)
        self._query(request, _then(read, done), _QUERY_TIMEOUT)

    def teach(self, demonstrations: list[Demonstration], done: Done[Receipt]) -> None:
        packed = [conversions.demonstration_message(one, self._task) for one in demonstrations]
        # A large import is given time in proportion to its size.
        extra = 2e-5 * len(packed) * (50 + len(self._task.features))
        request = srv.Teach.Request(demonstrations=packed)
        self._teach(request, _then(_receipt, done), self._timeout + extra)

    def edit(self, edit: Edit, done: Done[Receipt]) -> None:
        request = conversions.edit_message(edit)
        self._edit(request, _then(_receipt, done), self._timeout)

    def log(self, batch: str, events: list[Event], done: Done[None]) -> None:
        request = srv.Log.Request(id=batch, events=list(map(conversions.event_message, events)))
        self._log(
            request, _then(lambda r: CbaError(r.error) if r.error else None, done), self._timeout
        )


def remote_policy(runtime: Runtime, node: Node, task: Task, namespace: str = '') -> RemotePolicy:
    """Return the way to a policy.

    DDS delivers each reply of a service to all of its clients. So robots of one runtime that share
    a policy share the way too, and replies to other processes wake only a lane with few entities.
    """
    if not namespace:
        return RemotePolicy(runtime, node, task)
    if (runtime, namespace) not in _shared:
        _shared[runtime, namespace] = RemotePolicy(runtime, node, task, namespace, aside=True)
    return _shared[runtime, namespace]


def _across(
    lane: Runtime, home: Runtime, call: Call, request: Any, done: Done[Any], timeout: float
) -> None:
    """Make a call in a lane's thread, and end it in that of `home`."""
    lane.post(partial(call, request, lambda result: home.post(partial(done, result)), timeout))


def _receipt(response: Any) -> Receipt | CbaError:
    return conversions.receipt_from(response.receipt)


def _then(read: Callable[[Any], T | CbaError], done: Done[T]) -> Callable[[Any], None]:
    return lambda result: done(result if isinstance(result, CbaError) else read(result))
