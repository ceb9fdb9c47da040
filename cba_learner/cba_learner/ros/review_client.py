"""Looking into a running policy, and editing its demonstrations, without ever waiting."""

from __future__ import annotations

import json
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any

from cba_learner.edits import Edit
from cba_learner.errors import CbaError
from cba_learner.records import Receipt
from cba_learner.ros import conversions
from cba_learner.ros.endpoints import Caller
from cba_learner.ros.runtime import client_runtime
from cba_msgs import srv

_TIMEOUT = 30.0


class Review:
    """Each call returns a future, which fails with a CbaError. Any thread may use it."""

    def __init__(self, policy: str) -> None:
        self._policy = policy
        self._runtime, self._node = client_runtime()
        self._callers: dict[str, Caller] = {}

    def inspect(self, view: str, **arguments: Any) -> Future[Any]:
        """Ask for one of the views of cba_learner.review.Inspector."""
        request = srv.Inspect.Request(view=view, arguments=json.dumps(arguments))
        return self._call(
            srv.Inspect,
            'inspect',
            request,
            lambda r: CbaError(r.error) if r.error else json.loads(r.result),
        )

    def edit(self, edit: Edit) -> Future[Receipt]:
        """Retract, restore or relabel demonstrations."""
        request = conversions.edit_message(edit)
        return self._call(srv.Edit, 'edit', request, lambda r: conversions.receipt_from(r.receipt))

    def _call(self, kind: Any, name: str, request: Any, read: Callable[[Any], Any]) -> Future[Any]:
        future: Future[Any] = Future()

        def done(response: Any) -> None:
            result = response if isinstance(response, CbaError) else read(response)
            (future.set_exception if isinstance(result, CbaError) else future.set_result)(result)

        def start() -> None:
            if name not in self._callers:
                path = f'/{self._policy}/policy/{name}'
                self._callers[name] = Caller(self._runtime, self._node, kind, path, 'the policy')
            self._callers[name].call(request, done, _TIMEOUT)

        self._runtime.post(start)
        return future


@cache
def review_of(policy: str) -> Review:
    """Return this process's one Review of a policy."""
    return Review(policy)
