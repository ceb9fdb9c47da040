"""Changing a store: through its policy node while that runs, and otherwise directly."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future

from cba_bringup.config import PolicyConfig
from cba_learner.errors import CbaError, InputError, NoReply
from cba_learner.ledger import Ledger
from cba_learner.port import Done, LedgerPort, StorePort
from cba_learner.records import Receipt
from cba_learner.store import Store, StoreBusy

Change = Callable[[StorePort, Done[Receipt]], None]

# An import is one message, so that it is all or nothing, and the node decides nothing as it reads.
_MOST_VALUES_SENT = 500_000


def change(policy: PolicyConfig, start: Change, values: int = 0) -> Receipt:
    """Make one change that adds so many values, and return its receipt once it is on disk."""
    future: Future[Receipt | CbaError] = Future()
    try:
        with Store(policy.log, create=True) as store:
            ledger = Ledger(policy.task, store)
            ledger.begin({'classifier': policy.classifier, 'ask': policy.ask}, policy.seed)
            start(LedgerPort(ledger), future.set_result)
    except StoreBusy as busy:
        if values > _MOST_VALUES_SENT:
            limit = f'a running node takes at most {_MOST_VALUES_SENT:,} values at once'
            raise InputError(f'{busy}, and {limit}; stop it for this import') from None

        from cba_learner.ros.policy_client import RemotePolicy
        from cba_learner.ros.runtime import client_runtime

        runtime, node = client_runtime()
        remote = runtime.call(lambda: RemotePolicy(runtime, node, policy.task, policy.name, 10.0))
        runtime.post(lambda: start(remote, future.set_result))
        if isinstance(future.result(), NoReply):
            raise NoReply(f'{busy}, and its policy node did not answer') from None
    result = future.result()
    if isinstance(result, CbaError):
        raise result
    return result
