"""A team's episodes in lock-step: the world stands still while a robot's step is decided."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Any

from cba_lci.demo import totals
from cba_lci.lesson import BUDGET, Habits, Lesson, Pupil, alone
from cba_lci.radio import Radio, Shared, Team, senders
from cba_learner.task import Task
from cba_sim_teams.world import Sensed, World

TICK = 0.25
EPISODES = 20

Progress = Callable[[str, float, float, str], None]


class Seat:
    """One robot's view of the episode under way, as a lesson needs it. Its radio says what the
    robot should have heard."""

    def __init__(self, robot: int, task: Task, radio: Radio) -> None:
        self.task = task
        self.radio = radio
        self.own: Sensed = {}
        self._robot = robot
        self._world: World

    def look(self, world: World) -> None:
        """Read the robot's sensors, and share what it shares."""
        self._world, self.own = world, world.sense(self._robot)
        self.radio.note(self.own)
        self.radio.transmit()

    def sense(self) -> Sensed:
        return {**self.own, **self.radio.values()}

    def right_action(self) -> str:
        return self._world.right_action(self._robot, self.sense())

    def act(self, action: str) -> None:
        if send := self.task.action(action).send:
            self.radio.send(send)
        else:
            self._world.start(self._robot, action)


def radios(
    kind: type[World], robots: int, clock: Callable[[], float], hear: Callable[[int, Shared], None]
) -> list[tuple[Task, Radio]]:
    """Return each robot's task and radio. `hear` is called with each word for a robot."""
    cast = kind.CAST[:robots]
    tasks = {name: Task.from_dict(definition) for name, definition in kind.TASKS.items()}
    made = []
    for role in cast:
        team = [index for index, other in enumerate(cast) if other.team == role.team]

        def transmit(word: Shared, team: list[int] = team) -> None:
            for teammate in team:
                hear(teammate, word)

        expected = senders(role.name, {cast[i].name: tasks[cast[i].task] for i in team})
        task = tasks[role.task]
        made.append((task, Radio(role.name, task, Team(role.team, expected), transmit, clock)))
    return made


class Lockstep:
    """Plays episodes. `on_episode` is called when each robot has had its first look at one."""

    def __init__(self, kind: type[World], robots: int, seed: int) -> None:
        self.on_episode: Callable[[], None] = lambda: None
        self.progress: Progress = lambda activity, done, total, note: None
        self._kind = kind
        self._seed = seed
        made = radios(kind, robots, lambda: 0.0, lambda to, word: self.seats[to].radio.hear(word))
        self.seats: list[Seat] = [Seat(robot, *parts) for robot, parts in enumerate(made)]

    def teach(
        self, pupils: Sequence[Pupil], policies: Sequence[str], habits: Habits, budget: int = BUDGET
    ) -> dict[str, Any]:
        """Teach all robots at once, each with its named policy, until every lesson is over.

        The robots of a lesson that is over carry on alone.
        """
        rng = Random(self._seed)
        groups = {name: [r for r, p in enumerate(policies) if p == name] for name in policies}
        lessons = {
            name: Lesson(
                [(pupils[robot], self.seats[robot]) for robot in group],
                self.seats[group[0]].task.action_names,
                habits,
                rng,
            )
            for name, group in groups.items()
        }
        graduates: dict[int, Callable[[Sensed], str]] = {}

        def turn(robot: int) -> None:
            lesson, seat = lessons[policies[robot]], self.seats[robot]
            if not lesson.over(budget):
                lesson.step(groups[policies[robot]].index(robot))
                return
            if robot not in graduates:
                graduates[robot] = alone(pupils[robot])
            seat.act(graduates[robot](seat.sense()))

        for episode in count():
            figures = totals(list(lessons.values()))
            if all(lesson.over(budget) for lesson in lessons.values()):
                break
            note = f'{figures["demonstrations"]} demonstrations in {figures["steps"]} steps'
            done = sum(lesson.share_done(budget) for lesson in lessons.values())
            self.progress('Teaching', done, len(lessons), note)
            self._play(f'lesson {self._seed} {episode}', turn, strict=False)
        return figures

    def evaluate(
        self, policies: Sequence[Callable[[Sensed], str]], episodes: int = EPISODES
    ) -> list[str]:
        """Play episodes that no lesson uses, and return why each failed, or nothing."""

        def turn(robot: int) -> None:
            self.seats[robot].act(policies[robot](self.seats[robot].sense()))

        failures = []
        for episode in range(episodes):
            self.progress('Working alone', episode, episodes, '')
            world = self._play(f'evaluation {self._seed} {episode}', turn, strict=True)
            failures.append(world.fault or ('' if world.reached else 'the time ran out'))
        return failures

    def _play(self, seed: str, turn: Callable[[int], None], strict: bool) -> World:
        world = self._kind(seed, len(self.seats))
        for seat in self.seats:
            seat.look(world)
        self.on_episode()
        while world.worked < world.TIME_LIMIT and not (world.reached or (strict and world.fault)):
            for robot, seat in enumerate(self.seats):
                if world.doing[robot] is None:
                    seat.look(world)
                    turn(robot)
            world.advance(TICK)
        return world
