"""What a robot senses and what it can do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cba_learner import features as feature_schema
from cba_learner.conditions import Condition
from cba_learner.errors import InputError, at
from cba_learner.features import NAME, Feature, State
from cba_learner.schema import conform, record, seconds, value
from cba_learner.text import Names

# By name, or in task order.
StateLike = Mapping[str, Any] | Iterable[Any]

_ACTION = record(
    'An action.',
    ['name'],
    name=NAME,
    only_if=value('string', 'When it may run, as in: front > 0.3 and bumped == false'),
    timeout=seconds('When it is stopped and has failed'),
    key=value('string', 'Its key in the teaching window, such as Left or W.'),
) | {'type': ['object', 'string'], 'minLength': 1}

SCHEMA = record(
    'What a robot senses and what it can do.',
    ['features', 'actions'],
    name=NAME,
    features=value('array', 'The state.', items=feature_schema.SCHEMA, minItems=1, maxItems=5000),
    actions=value('array', 'What the robot can do.', items=_ACTION, minItems=1, maxItems=200),
)


@dataclass(frozen=True)
class Action:
    """One action."""

    name: str
    only_if: Condition
    timeout: float = 5.0
    key: str = ''


class Task:
    """Features and actions, and the one place where states and action names are checked."""

    def __init__(self, definition: dict[str, Any]) -> None:
        """Build a task from data that already conforms to SCHEMA; from_dict checks that."""
        self.definition = definition
        self.name: str = definition.get('name', 'task')
        actions = [{'name': a} if isinstance(a, str) else a for a in definition['actions']]
        self.action_names: list[str] = [action['name'] for action in actions]
        with at('actions'):
            self._actions = Names('action', self.action_names)

        self.features: list[Feature] = []
        for index, data in enumerate(definition['features']):
            with at('features', index):
                self.features.append(Feature.from_dict(data, self.action_names))
        self.feature_names = [feature.name for feature in self.features]
        with at('features'):
            self._features = Names('feature', self.feature_names)
            if 'action' in self.feature_names:
                raise InputError("no feature can be named 'action': CSV files need that column")
        self.discrete = [(i, feature) for i, feature in enumerate(self.features) if feature.values]
        self._known = frozenset(self.feature_names)

        self.actions: list[Action] = []
        for index, data in enumerate(actions):
            with at('actions', index, 'only_if'):
                text = data.get('only_if')
                only_if = Condition.parse(text, self.feature) if text else Condition()
            self.actions.append(Action(**data | {'only_if': only_if}))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Task:
        """Build a task from a mapping with a name, features and actions."""
        return cls(conform(data, SCHEMA))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and self.definition == other.definition

    def __repr__(self) -> str:
        return f'Task({self.name!r}, features={self.feature_names}, actions={self.action_names})'

    def feature(self, name: str) -> Feature:
        """Look up a feature."""
        return self.features[self._features.index(name)]

    def action(self, name: object) -> Action:
        """Look up an action."""
        return self.actions[self.action_index(name)]

    def action_index(self, name: object) -> int:
        """Return an action's position."""
        return self._actions.index(name)

    def state(self, given: StateLike) -> State:
        """Return a clean state: every feature in task order, with None for an absent one."""
        if isinstance(given, Mapping):
            if not self._known.issuperset(given):
                given = {self.feature(name).name: item for name, item in given.items()}
            values = [given.get(name) for name in self.feature_names]
        else:
            plain = given.tolist() if hasattr(given, 'tolist') else given
            if isinstance(plain, str | bytes) or not isinstance(plain, Iterable):
                raise InputError(f'a state is a sequence or a mapping, not {given!r:.60}')
            values = list(plain)
            if len(values) != len(self.features):
                raise InputError(
                    f'a state of task {self.name!r} has {len(self.features)} values '
                    f'({", ".join(self.feature_names):.200}), not {len(values)}'
                )
        return {f.name: f.clean(item) for f, item in zip(self.features, values, strict=True)}

    def recorded(self, given: Mapping[str, Any]) -> State:
        """Clean a stored state, which lacks the features that were never recorded."""
        return {f.name: f.clean(given[f.name]) for f in self.features if f.name in given}
