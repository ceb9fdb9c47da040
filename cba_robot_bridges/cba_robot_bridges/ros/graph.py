"""Saying what is wrong with a topic."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Any

from cba_learner.errors import InputError
from cba_robot_bridges.stack.interfaces import type_name


def check_types(node: Any, uses: list[tuple[str, type]]) -> None:
    """Refuse a topic that has two types once its name is remapped."""
    kinds: dict[str, type] = {}
    for topic, kind in uses:
        name = node.resolve_topic_name(topic)
        if (other := kinds.setdefault(name, kind)) is not kind:
            raise InputError(f'{name} is given two types: {type_name(other)} and {type_name(kind)}')


def why_silent(node: Any, topic: str, kind: type) -> str:
    """Explain a subscription that gets nothing. `topic` is its full name."""
    return _explain(node, topic, kind, node.get_publishers_info_by_topic, 'publishes')


def why_unheard(node: Any, topic: str, kind: type) -> str:
    """Explain a publisher that reaches nobody. `topic` is its full name."""
    return _explain(node, topic, kind, node.get_subscriptions_info_by_topic, 'subscribes to')


def _explain(node: Any, topic: str, kind: type, ends: Any, verb: str) -> str:
    wanted = type_name(kind)
    kinds = {end.topic_type for end in ends(topic)}
    if wanted in kinds:
        return f'{topic} is silent'
    if kinds:
        return f'the robot {verb} {topic} as {min(kinds)}, but the bridge is set to {wanted}'
    alike = [n for n, types in node.get_topic_names_and_types() if wanted in types and n != topic]
    near = get_close_matches(topic, alike, n=1, cutoff=0.3)
    return f'nothing {verb} {topic}' + (f'; did you mean {near[0]}?' if near else '')
