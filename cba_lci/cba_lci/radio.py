"""What one robot tells its teammates, and what it makes of their words and of outside sensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from cba_lci.wire import Clock
from cba_learner.communication import SELF, Send, Source
from cba_learner.errors import InputError
from cba_learner.features import Feature, State, Value
from cba_learner.task import Task

# By what share two machines' steady clocks may differ in pace.
_DRIFT = 1e-3


@dataclass(frozen=True)
class Team:
    """A robot's team. `senders` has, for each feature that it takes from teammates, those whom it
    expects to hear. `interval` is in seconds."""

    name: str = 'team'
    senders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    interval: float = 0.5


@dataclass(frozen=True)
class Shared:
    """All that a robot tells its teammates. cba_msgs/Shared describes the fields."""

    robot: str
    run: int
    clock: float
    values: Mapping[str, Value]
    ages: Mapping[str, float]


class Radio:
    """Keeps each communicated value with its age, and gives none that is stale."""

    def __init__(
        self, robot: str, task: Task, team: Team, transmit: Callable[[Shared], None], clock: Clock
    ) -> None:
        self._robot = robot
        self._team = team
        self._transmit = transmit
        self._clock = clock
        self._run = Random().getrandbits(52)
        self._own = task.own.features
        self._received = [(feature, feature.source) for feature in task.features if feature.source]
        self._sendable = [action.send.name for action in task.actions if action.send]
        self._state: State = {}
        self._sensed: dict[str, float] = {}
        self._sent: dict[str, tuple[Value, Send, float]] = {}
        self._transmitted = -math.inf
        # Each teammate's newest word, and when by our clock it was spoken.
        self._words: dict[str, tuple[Shared, float]] = {}
        self._readings: dict[str, tuple[Any, float]] = {}

    def note(self, features: Mapping[str, Any]) -> None:
        """Take the robot's own state. News of a boolean or discrete value goes out at once."""
        before, now, news = dict(self._state), self._clock(), False
        for feature in self._own:
            with suppress(InputError):  # A bad value is not passed on, so the last good one ages.
                item = self._state[feature.name] = feature.clean(features.get(feature.name))
                if feature.share:
                    self._sensed[feature.name] = now
                    changed = not feature.continuous and before.get(feature.name) != item
                    news |= changed or feature.name not in before
        whole = len(before) == len(self._own)
        for name, (_, send, _) in list(self._sent.items()):
            if whole and send.until.holds(self._state) and not send.until.holds(before):
                del self._sent[name]
                news = True
        if news:
            self.transmit()
        self.tick()

    def send(self, send: Send) -> None:
        """Carry out an action that sends. The value stands until it is replaced or taken back."""
        item = self._state.get(send.name) if send.value is None else send.value
        self._sent[send.name] = item, send, self._clock()
        self.transmit()

    def tick(self) -> None:
        """Repeat what there is to tell, when that is due."""
        if self._clock() - self._transmitted >= self._team.interval:
            self.transmit()

    def transmit(self) -> None:
        """Tell the teammates everything now."""
        now = self._transmitted = self._clock()
        values = {name: self._state[name] for name in self._sensed} | self._standing()
        ages = {name: now - self._sensed.get(name, now) for name in values}
        if values:
            self._transmit(Shared(self._robot, self._run, now, values, ages))

    def hear(self, word: Shared) -> None:
        """Take a teammate's word. One that was held up on its way is older by that much."""
        spoken = self._clock()
        last, last_spoken = self._words.get(word.robot, (None, 0.0))
        if last and last.run == word.run:
            if word.clock < last.clock:
                return
            spoken = min(spoken, last_spoken + (word.clock - last.clock) * (1 + _DRIFT))
        if word.robot != self._robot:
            self._words[word.robot] = word, spoken

    def read(self, feature: str, reading: Any) -> None:
        """Take an outside sensor's reading of a feature."""
        self._readings[feature] = reading, self._clock()

    def values(self) -> State:
        """Return the communicated features, or raise an InputError that says which is not fresh."""
        return {f.name: f.clean(self._value(f, source)) for f, source in self._received}

    def _standing(self) -> State:
        now = self._clock()
        sent = {n: item for n, (item, send, at) in self._sent.items() if now - at <= send.lasts}
        return dict.fromkeys(self._sendable) | sent

    def _value(self, feature: Feature, source: Source) -> Any:
        if source.robot == SELF:
            return source.merge([self._standing()[source.value]])
        heard = self._heard(feature, source)
        oldest = self._clock() - source.max_age
        fresh = [item for item, at in heard.values() if at >= oldest]
        if len(fresh) >= (len(heard) if source.at_least is None else source.at_least):
            return source.merge(fresh)
        silent = ', '.join(sender for sender, (_, at) in heard.items() if at < oldest)
        cause = f'nothing from {silent:.200} that is under {source.max_age:g} s old'
        raise InputError(f'feature {feature.name!r} is stale: {cause}')

    def _heard(self, feature: Feature, source: Source) -> dict[str, tuple[Any, float]]:
        """Return each sender's value with its time. A robot that has joined is combined too."""
        never = None, -math.inf
        if source.topic:
            return {source.topic: self._readings.get(feature.name, never)}
        heard: dict[str, Any] = dict.fromkeys(self._team.senders[feature.name], never)
        for robot, (word, spoken) in self._words.items():
            if source.value in word.values and (source.combine or robot in heard):
                heard[robot] = word.values[source.value], spoken - word.ages[source.value]
        return heard


def senders(robot: str, tasks: Mapping[str, Task]) -> dict[str, list[str]]:
    """Say who supplies each feature of a robot, given its team's tasks, or why nobody can."""
    offers = {name: _offers(task) for name, task in tasks.items()}
    found = {}
    for feature in tasks[robot].features:
        source = feature.source
        if source is None or source.topic or source.robot == SELF:
            continue
        having = [name for name in tasks if source.value in offers[name]]
        names = [name for name in having if name != robot and source.robot in ('', name)]
        start = f'feature {feature.name!r} needs {source.value!r}'
        if not names and not (source.combine and having):
            who = f'teammate {source.robot!r}' if source.robot else 'teammate'
            on_offer = (
                ', '.join(sorted({value for o in offers.values() for value in o})) or 'nothing'
            )
            raise InputError(f'{start}, but no {who} shares or sends it; the team has {on_offer}')
        if len(names) > 1 and not source.combine:
            raise InputError(
                f"{start} of {len(names)} teammates: name a 'robot', or 'combine' them"
            )
        if (source.at_least or 0) > len(names):
            raise InputError(f'{start} of at least {source.at_least} teammates, of {len(names)}')
        for theirs in filter(None, (offers[name][source.value] for name in names)):
            if source.equals is not None and theirs.clean(source.equals) != source.equals:
                raise InputError(f'{start} to equal {source.equals!r}, which it never does')
        found[feature.name] = names
    return found


def _offers(task: Task) -> dict[str, Feature | None]:
    """Return what a task shares or sends, each with its feature unless it is a constant."""
    offers: dict[str, Feature | None] = {f.name: f for f in task.features if f.share}
    for send in filter(None, (action.send for action in task.actions)):
        offers[send.name] = task.feature(send.name) if send.value is None else None
    return offers
