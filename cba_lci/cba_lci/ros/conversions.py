"""Between the control loop's plain values and their messages."""

from __future__ import annotations

from typing import Any

from cba_lci.picture import Picture, Shape
from cba_lci.records import Call, Reply, Status, Step
from cba_lci.wire import Command, Report
from cba_learner.errors import InputError
from cba_learner.records import new_id
from cba_learner.ros import conversions as learner
from cba_learner.task import Task
from cba_msgs import msg


def _fields(kind: type, message: Any, **converted: Any) -> Any:
    """Build a dataclass from a message's fields of the same names, and the converted rest."""
    names = kind.__dataclass_fields__  # type: ignore[attr-defined]
    return kind(**{n: converted[n] if n in converted else getattr(message, n) for n in names})


def _packed(source: Any, **converted: Any) -> dict[str, Any]:
    """Return a dataclass's fields for a message, in which a state is called features."""
    fields = vars(source) | converted
    if 'state' in fields:
        fields['features'] = learner.features_message(fields.pop('state'))
    return fields


def _state(message: msg.Features, task: Task) -> dict[str, Any]:
    return task.state(learner.features_from(message))


def report_message(report: Report, stamp: Any) -> msg.State:
    """Pack a bridge's report."""
    features = learner.features_message(report.features)
    return msg.State(**_packed(report, features=features, stamp=stamp))


def report_from(message: msg.State) -> Report:
    """Unpack a bridge's report. Malformed features become its problem."""
    try:
        return _fields(Report, message, features=learner.features_from(message.features))
    except InputError as error:
        return _fields(Report, message, features={}, reading=0, problem=str(error))


def command_message(command: Command) -> msg.Command:
    """Pack a command."""
    return msg.Command(**vars(command))


def command_from(message: msg.Command) -> Command:
    """Unpack a command."""
    return _fields(Command, message)


def call_from(message: msg.Call) -> Call:
    """Unpack who gives an input."""
    return _fields(Call, message, id=message.id or new_id())


def reply_from(message: msg.Reply) -> Reply:
    """Unpack a reply, less its status."""
    return _fields(Reply, message)


def status_message(status: Status, task: Task) -> msg.Status:
    """Pack a status."""
    decision = learner.decision_message(status.decision, task)
    policy = learner.policy_status_message(status.policy)
    return msg.Status(**_packed(status, decision=decision, policy=policy))


def status_from(message: msg.Status, task: Task) -> Status:
    """Unpack a status."""
    features = message.features
    sensed = features.names or features.text_names or message.step
    return _fields(
        Status,
        message,
        state=_state(features, task) if sensed else {},
        decision=learner.decision_from(message.decision, task),
        policy=learner.policy_status_from(message.policy),
    )


def step_message(step: Step) -> msg.Step:
    """Pack a step."""
    return msg.Step(**_packed(step))


def step_from(message: msg.Step, task: Task) -> Step:
    """Unpack a step."""
    return _fields(Step, message, state=_state(message.features, task))


def picture_message(picture: Picture) -> msg.Picture:
    """Pack a picture."""
    shapes = [
        msg.Shape(**{k: v if isinstance(v, str) else float(v) for k, v in vars(shape).items()})
        for shape in picture.shapes
    ]
    return msg.Picture(width=float(picture.width), height=float(picture.height), shapes=shapes)


def picture_from(message: msg.Picture) -> Picture:
    """Unpack a picture."""
    return _fields(Picture, message, shapes=[_fields(Shape, shape) for shape in message.shapes])
