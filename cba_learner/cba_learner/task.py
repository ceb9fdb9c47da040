"""What a robot senses and what it can do."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cba_learner import features as feature_schema
from cba_learner.communication import SELF, SEND, Send
from cba_learner.conditions import Condition
from cba_learner.errors import InputError, at, unknown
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
    send=SEND,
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
    send: Send | None = None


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
            with at('actions', index, 'send'):
                send = self._send(data['send']) if 'send' in data else None
            self.actions.append(Action(**data | {'only_if': only_if, 'send': send}))
        sent = [action.send.name for action in self.actions if action.send]
        for index, source in enumerate(feature.source for feature in self.features):
            if source and source.robot == SELF and source.value not in sent:
                cause = unknown('sent value', source.value, sent)
                raise InputError(cause, ('features', index, 'from'))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Task:
        """Build a task from a mapping with a name, features and actions."""
        return cls(conform(data, SCHEMA))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and self.definition == other.definition

    def __repr__(self) -> str:
        return f'Task({self.name!r}, features={self.feature_names}, actions={self.action_names})'

    @cached_property
    def communicates(self) -> bool:
        """Whether it shares, sends or receives anything."""
        return any(f.share or f.source for f in self.features) or any(a.send for a in self.actions)

    @cached_property
    def own(self) -> Task:
        """The part that the robot itself must sense and do, if the task communicates."""
        if not self.communicates:
            return self
        features = zip(self.features, self.definition['features'], strict=True)
        kept = {f.name: data for f, data in features if not (f.source or f.builtin)}
        actions = []
        for action in self.actions:
            local = all(name in kept for name, _, _ in action.only_if.comparisons)
            data = {'name': action.name, 'timeout': action.timeout}
            actions += [data | {'only_if': action.only_if.text * local}] * (not action.send)
        return Task({'name': self.name, 'features': list(kept.values()), 'actions': actions})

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

    def _send(self, given: str | dict[str, Any]) -> Send:
        def sensed(name: str) -> Feature:
            feature = self.feature(name)
            if feature.source or feature.builtin:
                raise InputError(f'{feature.name!r} is not sensed by the robot itself')
            return feature

        data: dict[str, Any] = {'name': given} if isinstance(given, str) else dict(given)
        if data.get('value') is None:
            data['name'] = sensed(data['name']).name
        if any(feature.share and feature.name == data['name'] for feature in self.features):
            raise InputError(f'{data["name"]!r} is shared already, so it cannot be sent too')
        if 'until' in data:
            data['until'] = Condition.parse(data['until'], sensed)
        return Send(**data)
