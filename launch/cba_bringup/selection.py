"""Which of a configuration's nodes run on this machine."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

from cba_bringup.config import Config
from cba_learner.errors import InputError, unknown


def select(config: Config, only: Sequence[str] = ()) -> dict[str, list[str]]:
    """Return the names of the nodes of each kind: all, or those that `only` names.

    Each of `only` is a robot, a policy, a program, or one node as kind:name, and may have
    wildcards. A robot brings its policy along only if no robot elsewhere shares that, since a
    policy must run once.
    """
    robots = config.robots
    nodes = {
        'policy': list(config.policies),
        'lci': [name for name, robot in robots.items() if not robot.direct],
        'bridge': [name for name, robot in robots.items() if robot.bridge_type],
        'program': list(config.programs),
    }
    if not only:
        return nodes
    everything = [(kind, name) for kind in nodes for name in nodes[kind]]
    chosen, whole = set(), set()
    for pattern in only:
        with_kind = ':' in pattern
        spelt = {node: ':'.join(node) if with_kind else node[1] for node in everything}
        found = {node for node in everything if fnmatchcase(spelt[node], pattern)}
        if not found:
            what = 'node' if with_kind else 'name'
            raise InputError(f'{config.path}: {unknown(what, pattern, spelt.values())}')
        chosen |= found
        whole |= {name for _, name in found if not with_kind}
    elsewhere = {robot.policy.name for name, robot in robots.items() if name not in whole}
    chosen |= {('policy', name) for name in config.policies if name not in elsewhere}
    return {kind: [name for name in nodes[kind] if (kind, name) in chosen] for kind in nodes}


def steered(config: Config, nodes: dict[str, list[str]]) -> list[str]:
    """Return the robots whose control loop is among these nodes."""
    return [n for n, r in config.robots.items() if n in nodes['bridge' if r.direct else 'lci']]
