"""What a change of task means for the demonstrations that a store already holds."""

from __future__ import annotations

from collections.abc import Iterable

from cba_learner.errors import InputError
from cba_learner.records import Demonstration
from cba_learner.store import Store
from cba_learner.task import Task


def review(store: Store, task: Task) -> list[str]:
    """Say what using the store for this task will do, or refuse with the names at fault."""
    earlier = [] if store.blank else [old for old in store.tasks().values() if old != task]
    faults = [fault for old in earlier for fault in _contradictions(old, task)]
    if not faults and any(_narrower(task, old) for old in earlier):
        faults = unusable(store.demonstrations(), task)
    if faults:
        raise InputError(
            f'{store.path} cannot serve this task: {"; ".join(dict.fromkeys(faults))}. '
            'Take back that change, or name another log'
        )
    return list(dict.fromkeys(note for old in earlier for note in _notes(old, task)))


def unusable(demonstrations: Iterable[Demonstration], task: Task) -> list[str]:
    """Say why demonstrations have no meaning in a task, if any has none."""
    faults = {}
    for demonstration in demonstrations:
        try:
            task.action(demonstration.action)
            task.recorded(demonstration.state)
        except InputError as error:
            faults[f'a stored demonstration does not fit ({error})'] = True
    return list(faults)[:10]


def extends(task: Task, old: Task) -> bool:
    """Whether a task has a feature or an action that an older one lacked."""
    return bool(
        set(task.feature_names) - set(old.feature_names)
        or set(task.action_names) - set(old.action_names)
    )


def _contradictions(old: Task, task: Task) -> Iterable[str]:
    before = {feature.name: feature for feature in old.features}
    if before.keys().isdisjoint(task.feature_names):
        yield f'it has none of the recorded features ({", ".join(before):.200})'
    for now in task.features:
        was = before.get(now.name, now)
        if (was.type, was.builtin, was.since) != (now.type, now.builtin, now.since):
            yield f'feature {now.name!r} was recorded as another kind ({was.builtin or was.type})'
        elif (was.unit and now.unit and was.unit != now.unit) or (
            now.type == 'angle' and was.period != now.period
        ):
            before_unit, unit = was.unit or 'rad', now.unit or 'rad'
            yield f'feature {now.name!r} was recorded in {before_unit}, not {unit}'


def _narrower(task: Task, old: Task) -> bool:
    before = {feature.name: feature for feature in old.features}
    pairs = [(before[now.name], now) for now in task.features if now.name in before]
    return not set(old.action_names) <= set(task.action_names) or any(
        was.optional > now.optional or not set(was.values) <= set(now.values) for was, now in pairs
    )


def _notes(old: Task, task: Task) -> Iterable[str]:
    for name in task.feature_names:
        if name not in old.feature_names:
            yield f'older demonstrations lack feature {name!r}: they are kept, and it asks again'
    for name in old.feature_names:
        if name not in task.feature_names:
            yield f'feature {name!r} is no longer used: its recorded values are kept'
    for name in task.action_names:
        if name not in old.action_names:
            yield f'older demonstrations predate action {name!r}: they are kept, and it asks again'
