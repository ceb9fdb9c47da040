"""The node that serves one policy."""

from __future__ import annotations

import queue
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from cba_learner.errors import CbaError, StoreError
from cba_learner.learner import Trained
from cba_learner.policy import Policy
from cba_learner.records import PolicyStatus, new_id
from cba_learner.ros import conversions
from cba_learner.ros.endpoints import LATCHED, deferred_service, publisher, service
from cba_learner.ros.runtime import Runtime
from cba_msgs import msg, srv

Respond = Callable[[Any], None]

_HEARTBEAT = 1.0


class PolicyNode:
    """Answers queries at once, while one thread writes to the store and another trains.

    Services: policy/query, policy/teach, policy/undo, policy/log. Publishes: policy/status.
    """

    def __init__(self, runtime: Runtime, namespace: str, policy: Policy) -> None:
        policy.claim()
        self._policy = policy
        self._ledger, self._learner = policy.ledger, policy.learner
        self._node = node = runtime.node('policy', namespace)
        self._writer, self._trainer = _Worker(runtime), _Worker(runtime)
        self._first_version = self._ledger.snapshot.version
        self._attempted = 0
        self._training = False
        self._training_problem = self._store_problem = ''
        self._published: tuple[PolicyStatus | None, float] = None, 0.0
        self._status = publisher(node, msg.PolicyStatus, 'policy/status', LATCHED)
        service(node, srv.Query, 'policy/query', self._query)
        deferred_service(node, srv.Teach, 'policy/teach', self._teach)
        deferred_service(node, srv.Retract, 'policy/undo', self._undo)
        deferred_service(node, srv.Log, 'policy/log', self._log)
        runtime.add_tick(self._publish)
        self._train()

    def close(self) -> None:
        """Finish the writes that have begun, and release the store."""
        self._writer.finish()
        self._policy.close()

    def _query(self, request: Any) -> Any:
        version = self._learner.current.snapshot.version
        wanted = max(min(request.version, self._ledger.snapshot.version), self._first_version)
        try:
            state = self._policy.task.state(conversions.features_from(request.features))
            if version < wanted:
                return srv.Query.Response(training=True, version=version)
            decision = self._learner.decide(state, request.observe)
        except Exception as error:
            return srv.Query.Response(error=str(self._reported(error)))
        packed = conversions.decision_message(decision, self._policy.task)
        return srv.Query.Response(version=version, decision=packed)

    def _teach(self, request: Any, respond: Respond) -> None:
        unpack = partial(conversions.demonstration_from, task=self._policy.task)
        self._change(
            lambda: self._ledger.add(map(unpack, request.demonstrations)), srv.Teach, respond
        )

    def _undo(self, request: Any, respond: Respond) -> None:
        who = request.robot, request.teacher
        undo = partial(self._ledger.undo, request.id or new_id(), *who, request.redo)
        self._change(undo, srv.Retract, respond)

    def _log(self, request: Any, respond: Respond) -> None:
        def write() -> None:
            events = map(conversions.event_from, request.events)
            self._ledger.store.log(request.id or new_id(), events)

        self._write(write, lambda error: respond(srv.Log.Response(error=str(error or ''))))

    def _change(self, work: Callable[[], Any], kind: Any, respond: Respond) -> None:
        def written(result: Any) -> None:
            respond(kind.Response(receipt=conversions.receipt_message(result)))
            self._train()

        self._write(work, written)

    def _write(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        def written(result: Any) -> None:
            if isinstance(result, Exception):
                result = self._reported(result)
            if isinstance(result, StoreError):
                self._store_problem = f'the store cannot be written: {result}'
            elif not isinstance(result, CbaError):
                self._store_problem = ''
            done(result)

        self._writer.submit(work, written)

    def _train(self) -> None:
        snapshot = self._ledger.snapshot
        if not self._training and snapshot.version != self._attempted:
            self._training, self._attempted = True, snapshot.version
            self._trainer.submit(partial(self._learner.train, snapshot), self._trained)

    def _trained(self, result: Trained | Exception) -> None:
        self._training = False
        if isinstance(result, Exception):
            self._training_problem = f'training failed: {self._reported(result)}'
        else:
            self._training_problem = ''
            self._learner.adopt(result)
        self._publish()
        self._train()

    def _publish(self) -> None:
        problem = self._store_problem or self._training_problem
        status = self._learner.status(len(self._policy), problem)
        last, when = self._published
        # The error estimate can change at every step, and waits for the heartbeat.
        news = last is None or replace(last, error=status.error) != status
        if news or time.monotonic() - when >= _HEARTBEAT:
            self._published = status, time.monotonic()
            self._status.publish(conversions.policy_status_message(status))

    def _reported(self, error: Exception) -> CbaError:
        """Log a fault in a classifier or a rule with its traceback, and carry on."""
        if isinstance(error, CbaError):
            return error
        trace = ''.join(traceback.format_exception(error))
        self._node.get_logger().error(trace, throttle_duration_sec=10.0)
        return CbaError(f'{type(error).__name__}: {error}')


class _Worker:
    """A thread that does jobs in order, and hands each result or exception to the runtime."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._jobs: queue.Queue[tuple[Callable[[], Any], Callable[[Any], None]]] = queue.Queue()
        # A daemon, so that a long training does not delay the end of the process.
        threading.Thread(target=self._run, daemon=True).start()

    def submit(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._jobs.put((work, done))

    def finish(self) -> None:
        self._jobs.join()

    def _run(self) -> None:
        while True:
            work, done = self._jobs.get()
            try:
                result = work()
            except Exception as error:
                result = error
            self._runtime.post(partial(done, result))
            self._jobs.task_done()
