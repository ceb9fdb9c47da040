"""Between the learner's plain values and their messages."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

from cba_learner.edits import Edit, Selection
from cba_learner.errors import CbaError, InputError
from cba_learner.records import Decision, Demonstration, Event, PolicyStatus, Receipt, new_id
from cba_learner.task import Task
from cba_msgs import msg, srv


def features_message(values: Mapping[str, Any]) -> msg.Features:
    """Pack numbers, truth values and texts. An absent value is left out."""
    numbers = {n: v for n, v in values.items() if v is not None and not isinstance(v, str)}
    message = msg.Features(names=list(numbers), values=[float(v) for v in numbers.values()])
    if texts := {name: item for name, item in values.items() if isinstance(item, str)}:
        message.text_names, message.texts = list(texts), list(texts.values())
    return message


def features_from(message: msg.Features) -> dict[str, Any]:
    """Unpack values by name. They are not yet checked against a task."""
    names, items = [*message.names, *message.text_names], [*message.values, *message.texts]
    if len(message.names) != len(message.values) or len(names) != len(items):
        raise InputError(f'a state has {len(names)} names but {len(items)} values')
    values = dict(zip(names, items, strict=True))
    if len(values) < len(names):
        raise InputError('a state names a feature twice')
    return values


def decision_message(decision: Decision, task: Task) -> msg.Decision:
    """Pack a decision."""
    return msg.Decision(
        action=decision.action or '',
        confidence=decision.confidence,
        reason=decision.reason,
        scores=[decision.scores.get(name, math.nan) for name in task.action_names],
        threshold=math.nan if decision.threshold is None else decision.threshold,
        unfamiliar=decision.unfamiliar,
    )


def decision_from(message: msg.Decision, task: Task) -> Decision:
    """Unpack a decision."""
    scores = zip(task.action_names, message.scores, strict=False)
    return Decision(
        message.action or None,
        message.confidence,
        message.reason,
        {name: score for name, score in scores if not math.isnan(score)},
        None if math.isnan(message.threshold) else message.threshold,
        message.unfamiliar,
    )


def demonstration_message(source: Demonstration, task: Task) -> msg.Demonstration:
    """Pack a demonstration."""
    return msg.Demonstration(
        id=source.id,
        features=features_message(source.state),
        unrecorded=[name for name in task.feature_names if name not in source.state],
        action=source.action,
        kind=source.kind,
        robot=source.robot,
        teacher=source.teacher,
        step=source.step,
        proposed=source.proposed or '',
    )


def demonstration_from(message: msg.Demonstration, task: Task) -> Demonstration:
    """Unpack a demonstration. The ledger checks it."""
    unrecorded = set(message.unrecorded)
    state = dict.fromkeys(name for name in task.feature_names if name not in unrecorded)
    return Demonstration(
        state | features_from(message.features),
        *(message.action, message.kind or 'requested', message.robot, message.teacher),
        *(message.step, message.proposed or None, message.id or new_id()),
    )


def edit_message(edit: Edit) -> srv.Edit.Request:
    """Pack an edit."""
    return srv.Edit.Request(**vars(edit) | {'selection': msg.Selection(**vars(edit.selection))})


def edit_from(message: srv.Edit.Request) -> Edit:
    """Unpack an edit."""
    criteria = {name: getattr(message.selection, name) for name in vars(Selection())}
    criteria['numbers'] = list(criteria['numbers'])
    selection = Selection(**criteria)
    who = message.robot, message.teacher
    return Edit(message.kind, *who, selection, message.action, message.id or new_id())


def receipt_message(result: Receipt | CbaError) -> msg.Receipt:
    """Pack the result of a change to the store."""
    if isinstance(result, CbaError):
        return msg.Receipt(error=str(result))
    return msg.Receipt(**vars(result))


def receipt_from(message: msg.Receipt) -> Receipt | CbaError:
    """Unpack the result of a change to the store."""
    if message.error:
        return CbaError(message.error)
    return Receipt(message.message, message.version, message.demonstrations)


def policy_status_message(status: PolicyStatus) -> msg.PolicyStatus:
    """Pack a policy's status."""
    error = math.nan if status.error is None else float(status.error)
    return msg.PolicyStatus(**vars(status) | {'error': error})


def policy_status_from(message: msg.PolicyStatus) -> PolicyStatus:
    """Unpack a policy's status."""
    error = None if math.isnan(message.error) else message.error
    return PolicyStatus(
        message.version, message.demonstrations, message.problem, message.advice, error
    )


def event_message(event: Event) -> msg.Event:
    """Pack an event."""
    return msg.Event(**vars(event) | {'details': json.dumps(event.details)})


def event_from(message: msg.Event) -> Event:
    """Unpack an event."""
    try:
        details = dict(json.loads(message.details or '{}'))
    except (TypeError, ValueError, RecursionError):
        raise InputError("an event's details are not a JSON object") from None
    return Event(message.kind, message.robot, message.step, details, message.time)
