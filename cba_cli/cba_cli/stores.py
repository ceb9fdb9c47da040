"""Changing a store: through its policy node while that runs, and otherwise directly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import islice

from cba_bringup.config import PolicyConfig
from cba_learner.edits import Edit
from cba_learner.errors import CbaError, InputError, NoReply
from cba_learner.ledger import Ledger
from cba_learner.port import Done, PolicyPort
from cba_learner.records import Demonstration, Receipt
from cba_learner.store import Store, StoreBusy

# An import is one message, so that it is all or nothing, and the node decides nothing as it reads.
_MOST_VALUES_SENT = 500_000


def add(policy: PolicyConfig, demonstrations: Iterable[Demonstration]) -> Receipt:
    """Add all or none, and return the receipt once they are on disk."""
    try:
        with _writing(policy) as ledger:
            return ledger.add(demonstrations)
    except StoreBusy as busy:
        most = _MOST_VALUES_SENT // len(policy.task.features)
        if len(rows := list(islice(demonstrations, most + 1))) > most:
            limit = f'a running node takes at most {_MOST_VALUES_SENT:,} values at once'
            raise InputError(f'{busy}, and {limit}; stop it for this import') from None
        return _through_node(policy, busy, lambda port, done: port.teach(rows, done))


def edit(policy: PolicyConfig, change: Edit) -> Receipt:
    """Make an edit, and return its receipt once it is on disk."""
    try:
        with _writing(policy) as ledger:
            return ledger.edit(change)
    except StoreBusy as busy:
        return _through_node(policy, busy, lambda port, done: port.edit(change, done))


@contextmanager
def _writing(policy: PolicyConfig) -> Iterator[Ledger]:
    with Store(policy.log, create=True) as store:
        ledger = Ledger(policy.task, store)
        ledger.begin({'classifier': policy.classifier, 'ask': policy.ask}, policy.seed)
        yield ledger


def _through_node(
    policy: PolicyConfig, busy: StoreBusy, start: Callable[[PolicyPort, Done[Receipt]], None]
) -> Receipt:
    from cba_learner.ros.policy_client import RemotePolicy
    from cba_learner.ros.runtime import client_runtime

    future: Future[Receipt | CbaError] = Future()
    runtime, node = client_runtime()
    remote = runtime.call(lambda: RemotePolicy(runtime, node, policy.task, policy.name, 10.0))
    runtime.post(lambda: start(remote, future.set_result))
    result = future.result()
    if isinstance(result, NoReply):
        raise NoReply(f'{busy}, and its policy node did not answer')
    if isinstance(result, CbaError):
        raise result
    return result
