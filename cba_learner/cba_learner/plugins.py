"""Finding classifiers, rules and other parts by name, built-in and third-party ones alike."""

from __future__ import annotations

import ast
import importlib.util
import inspect
from collections.abc import Mapping
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from cba_learner.errors import InputError, unknown
from cba_learner.schema import Schema, value
from cba_learner.text import Names

# A name, `module:Class`, a mapping with one of those as its type and parameters, or an instance.
Choice = Any

DEFAULT_CLASSIFIER = 'auto'
DEFAULT_RULE = 'auto'

_GROUPS = {
    'classifier': 'cba.classifiers',
    'rule for asking': 'cba.rules',
    'bridge type': 'cba.bridges',
    'demo': 'cba.demos',
}


def choice_schema(description: str) -> Schema:
    """Describe a choice in a configuration."""
    name = value('string', 'A registered name, or module:Class.')
    return value(['string', 'object'], description, required=['type'], properties={'type': name})


@cache
def registered(what: str) -> dict[str, EntryPoint]:
    """Return the installed parts of one kind by name, without importing any."""
    points = entry_points(group=_GROUPS[what])
    return {point.name: point for point in sorted(points, key=lambda point: point.name)}


def find(what: str, name: str) -> EntryPoint:
    """Check a name as far as is possible without importing what it names."""
    if ':' not in name:
        points = registered(what)
        return list(points.values())[Names(what, points).index(name)]
    parts = name.replace(':', '.', 1).split('.')
    if not all(part.isidentifier() for part in parts):
        raise InputError(f'{name!r} is not of the form module:Class')
    if not importlib.util.find_spec(parts[0]):
        raise InputError(f'{what} {name!r}: there is no module {parts[0]!r}')
    return EntryPoint(name, name, _GROUPS[what])


def check(what: str, choice: str | Mapping[str, Any]) -> None:
    """Check a choice's name and the names of its parameters, still importing nothing."""
    name, parameters = split(choice)
    point = find(what, name)
    accepted = _keywords(point) if parameters else None
    for key in parameters:
        if accepted is not None and key not in accepted:
            raise InputError(unknown('parameter', key, accepted), (key,))


def _keywords(point: EntryPoint) -> list[str] | None:
    """Read a class's keywords from its module's source, if they can be told from that alone."""
    top, *inner = point.module.split('.')
    spec = importlib.util.find_spec(top)
    for part in inner:
        spec = PathFinder.find_spec(part, spec.submodule_search_locations or []) if spec else None
    if not (spec and spec.origin and spec.origin.endswith('.py')):
        return None
    body = ast.parse(Path(spec.origin).read_bytes()).body
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    found = classes.get(point.attr)
    while found:
        for node in found.body:
            if isinstance(node, ast.FunctionDef) and node.name == '__init__':
                named = [*node.args.args[1:], *node.args.kwonlyargs]
                return None if node.args.kwarg else [argument.arg for argument in named]
        base = classes.pop(found.name).bases[:1]
        found = classes.get(ast.unparse(base[0])) if base else None
    return None


def load(what: str, name: str) -> Any:
    """Import a part. A fault in its own code keeps its traceback."""
    point = find(what, name)
    try:
        module = importlib.import_module(point.module)
    except ModuleNotFoundError as error:
        raise InputError(f'{what} {name!r}: there is no module {error.name!r}') from error
    if not hasattr(module, point.attr.partition('.')[0]):
        raise InputError(f'{point.module}: {unknown("name", point.attr, dir(module))}')
    return point.load()


def split(choice: str | Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Return a choice's name and its parameters."""
    parameters = {'type': choice} if isinstance(choice, str) else dict(choice)
    if 'type' not in parameters:
        raise InputError(f"{choice!r:.80} lacks a 'type'")
    return parameters.pop('type'), parameters


def build(what: str, choice: Choice) -> Any:
    """Construct the chosen part. One that is already constructed is returned as it is."""
    if not isinstance(choice, str | Mapping):
        return choice
    name, parameters = split(choice)
    factory = load(what, name)
    accepted = inspect.signature(factory).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        for key in parameters:
            if key not in accepted:
                raise InputError(f'{what} {name!r}: {unknown("parameter", key, accepted)}')
    try:
        return factory(**parameters)
    except (TypeError, ValueError) as error:
        raise InputError(f'{what} {name!r}: {error}') from error
