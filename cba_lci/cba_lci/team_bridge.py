"""The bridge of a robot that communicates, whatever its driver."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from cba_lci.bridge import Bridge, Driver
from cba_lci.radio import Radio, Shared
from cba_lci.wire import Clock, Command, Report
from cba_learner.errors import InputError
from cba_learner.features import State
from cba_learner.task import Task


class TeamBridge(Bridge):
    """Adds communicated features to each state, and carries out the actions that send.

    The driver sees neither. While a communicated feature is stale there is no state.
    """

    def __init__(
        self,
        task: Task,
        driver: Driver,
        publish: Callable[[Report], None],
        clock: Clock,
        rng: Random,
        radio: Radio,
    ) -> None:
        super().__init__(task, driver, lambda report: publish(self._completed(report)), clock, rng)
        self.radio = radio
        self._categories = [
            f.name
            for f in task.features
            if f.source and (f.source.combine == 'count' or not f.continuous)
        ]
        # The communicated features as last reported, or why there were none.
        self._reported: State | str = ''
        self._sending = 0

    def sense(self, features: Mapping[str, Any], paused: bool = False) -> None:
        self.radio.note(features)
        self._end_sending()
        super().sense(features, paused)

    def hear(self, word: Shared) -> None:
        """Take a teammate's word. A new count, boolean or discrete value is reported at once."""
        self.radio.hear(word)
        if self._features is not None and self._gist(self._news()) != self._gist(self._reported):
            self._report()

    def tick(self) -> None:
        self._end_sending()
        if self._features is not None:
            if self._sensed is None:
                self.radio.note(self._features)  # In a paused world it stays true.
            self._unsent |= self._news() != self._reported
        if self._connected:
            self.radio.tick()
        super().tick()

    def _start(self, command: Command) -> None:
        if send := self.task.action(command.action).send:
            self.radio.send(send)
            self._sending = command.id
        else:
            super()._start(command)

    def _end_sending(self) -> None:
        """Sending moves nothing, so the state holds. It ends no sooner than the next tick or
        state, which paces a policy that sends again and again."""
        if self._sending == self.command and self._result == 'running':
            self._result, self._unsent = 'ok', True
            self._sent = -float('inf')

    def _news(self) -> State | str:
        try:
            return self.radio.values()
        except InputError as error:
            return str(error)

    def _gist(self, news: State | str) -> object:
        return None if isinstance(news, str) else [news[name] for name in self._categories]

    def _completed(self, report: Report) -> Report:
        if not report.reading:
            return report
        news = self._news()
        if news != self._reported:
            self._reported, self._reading = news, self._reading + 1
        if isinstance(news, str):
            return replace(report, reading=0, features={}, problem=news)
        return replace(report, reading=self._reading, features={**report.features, **news})
