"""What every bridge does with the values that it senses."""

from __future__ import annotations

from collections.abc import Mapping, Set
from difflib import get_close_matches
from typing import Any, TypeVar

from cba_learner.errors import InputError, at
from cba_learner.features import Feature, State
from cba_learner.task import Task
from cba_learner.text import Names

T = TypeVar('T')


def sensed(task: Task) -> list[Feature]:
    """Return the features that a bridge can supply: all but those of the control loop."""
    return [feature for feature in task.features if not feature.builtin]


def clean_state(features: list[Feature], given: Mapping[str, Any]) -> State:
    """Return these features' values, or name the one at fault. Other names are ignored."""
    state = {}
    for feature in features:
        item = given.get(feature.name)
        if isinstance(item, list | dict):
            raise InputError(f'feature {feature.name!r} must be a single value')
        if item is None and feature.communicated:
            continue
        if feature.name not in given and not feature.optional:
            others = {name[:200] for name in list(given)[:100]} - {f.name for f in features}
            if near := get_close_matches(feature.name, others, n=1):
                raise InputError(f'feature {feature.name!r} is missing; the state has {near[0]!r}')
        state[feature.name] = feature.clean(item)
    return state


def _by_task_names(
    what: str, given: Mapping[str, T], names: list[str], spare: Set[str]
) -> dict[str, T]:
    """Key a bridge's entries by the task's own spelling. Only `spare` names may lack one."""
    known, entries = Names(what, names), {}
    with at(f'{what}s'):
        for key, entry in given.items():
            with at(key):
                name = names[known.index(key)]
                if name in entries:
                    raise InputError(f'the {what} {name!r} is given twice')
            entries[name] = entry
        if lacking := [name for name in names if name not in entries and name not in spare]:
            raise InputError(f"there is no entry for the task's {what} {lacking[0]!r}")
    return entries


def feature_entries(settings: Mapping[str, Any], task: Task) -> dict[str, Any]:
    """Return a bridge's `features`. A communicated one may come from elsewhere."""
    features = sensed(task)
    spare = {feature.name for feature in features if feature.communicated}
    return _by_task_names('feature', settings['features'], [f.name for f in features], spare)


def action_entries(settings: Mapping[str, Any], task: Task) -> dict[str, Any]:
    """Return a bridge's `actions`."""
    return _by_task_names('action', settings['actions'], task.action_names, set())
