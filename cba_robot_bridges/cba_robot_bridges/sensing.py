"""What every bridge does with the values that it senses."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from cba_learner.errors import InputError
from cba_learner.features import Feature, State
from cba_learner.task import Task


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
