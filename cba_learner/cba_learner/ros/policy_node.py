"""The node that serves one policy."""

from __future__ import annotations

import copy
import json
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
from cba_learner.records import Event, PolicyStatus, new_id
from cba_learner.review import Inspector
from cba_learner.ros import conversions
from cba_learner.ros.endpoints import LATCHED, deferred_service, publisher, service
from cba_learner.ros.runtime import Runtime
from cba_msgs import msg, srv

Respond = Callable[[Any], None]

_HEARTBEAT = 1.0


class PolicyNode:
    """Answers queries at once, while other threads write to the store, train and inspect.

    Services: policy/query, policy/teach, policy/edit, policy/log, policy/inspect.
    Publishes: policy/status.
    """

    def __init__(self, runtime: Runtime, namespace: str, policy: Policy) -> None:
        policy.claim()
        self._policy = policy
        self._ledger, self._learner = policy.ledger, policy.learner
        self._node = node = runtime.node('policy', namespace)
        self._writer, self._trainer = _Worker(runtime), _Worker(runtime)
        self._explainer, self._viewer = _Worker(runtime), _Worker(runtime)
        self._inspector = Inspector(policy.ledger.store)
        self._first_version = self._ledger.snapshot.version
        self._attempted = 0
        self._training = False
        self._training_problem = self._store_problem = ''
        self._published: tuple[PolicyStatus | None, float] = None, 0.0
        self._estimated = -1.0, 0.0
        self._status = publisher(node, msg.PolicyStatus, 'policy/status', LATCHED)
        service(node, srv.Query, 'policy/query', self._query)
        deferred_service(node, srv.Teach, 'policy/teach', self._teach)
        deferred_service(node, srv.Edit, 'policy/edit', self._edit)
        deferred_service(node, srv.Inspect, 'policy/inspect', self._inspect)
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

    def _edit(self, request: Any, respond: Respond) -> None:
        self._change(partial(self._ledger.edit, conversions.edit_from(request)), srv.Edit, respond)

    def _inspect(self, request: Any, respond: Respond) -> None:
        learner = copy.copy(self._learner)
        if request.view == 'map':  # It judges states, while robots' steps change the rule.
            learner.rule = copy.deepcopy(learner.rule)

        def look() -> str:
            return json.dumps(self._inspector.show(learner, request.view, request.arguments))

        def looked(result: str | Exception) -> None:
            if isinstance(result, Exception):
                respond(srv.Inspect.Response(error=str(self._reported(result))))
            else:
                respond(srv.Inspect.Response(result=result))

        (self._explainer if request.view == 'explain' else self._viewer).submit(look, looked)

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
        if status.error is not None and time.monotonic() - self._estimated[1] >= _HEARTBEAT:
            self._log_estimate(round(float(status.error), 4))

    def _log_estimate(self, error: float) -> None:
        if error != self._estimated[0]:
            self._estimated = error, time.monotonic()
            events = [Event('estimate', details={'error': error})]
            self._write(partial(self._ledger.store.log, new_id(), events), lambda _: None)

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
