from random import Random

import pytest

from cba_lci.lesson import Habits, Lesson, Move, alone
from cba_lci.local import LocalPupil
from cba_learner import Policy, Task
from cba_sim_driving.evaluation import drive, evaluate
from cba_sim_driving.highway import CENTRE, LEFT, SHIFTS, TASK, Highway
from cba_sim_driving.teacher import TaughtHighway, right_action


def test_driving_straight_collides_three_tenths_of_the_time():
    assert drive(lambda road: 'forward', 1, 30_000).collision_rate == pytest.approx(0.3, abs=0.02)


def test_the_scripted_teacher_is_safe_and_prefers_the_centre_then_the_left():
    result = drive(right_action, 2, 30_000)
    assert result.collision_rate < 0.005
    assert sorted(range(5), key=lambda lane: -result.lane_shares[lane])[:2] == [CENTRE, LEFT]


def test_the_traffic_depends_on_the_seed_alone():
    roads = Highway(3), Highway(3), Highway(4)
    for _ in range(200):
        for road, action in zip(roads, ('left', 'right', 'left'), strict=True):
            road.act(action)
        assert all(abs(value) <= 25 for value in roads[0].sense().values())
    assert roads[0].cars == roads[1].cars != roads[2].cars
    assert (roads[0].lane, roads[1].lane) == (0, 4)


class Stubborn:
    """A pupil that always drives on, and notes how it is corrected."""

    def __init__(self):
        self.steps, self.corrections = 0, []

    def set_mode(self, mode):
        pass

    def step(self, state, answer):
        self.steps += 1
        return Move(self.steps, 'forward', asked=False)

    def correct(self, step, action):
        self.corrections.append((self.steps - step, action))


def test_the_scripted_teacher_can_miss_mistakes_react_late_and_slip():
    pupil = Stubborn()
    habits = Habits(corrects=0.5, slips=0.3, delay=4)
    lesson = Lesson([(pupil, TaughtHighway(0))], list(SHIFTS), habits, Random(0))
    lesson.run(budget=1000)
    delays, actions = zip(*pupil.corrections, strict=True)
    assert lesson.corrections / lesson.wrong_actions == pytest.approx(0.5, abs=0.1)
    assert set(delays) == {4}
    assert actions.count('forward') / len(actions) == pytest.approx(0.1, abs=0.05)


def test_ordinary_running_never_trips_the_hold_of_an_autonomous_robot():
    policy = Policy(Task.from_dict(TASK))
    pupil = LocalPupil(policy)
    Lesson([(pupil, TaughtHighway(0))], list(SHIFTS), Habits(), Random(0)).run(budget=200)
    act = alone(pupil)

    def checked(state):
        assert not policy.peek(state).unfamiliar
        return act(state)

    assert evaluate(checked, 0, steps=2000)['collision_rate'] < 0.1


def test_a_lesson_that_begins_with_a_batch_goes_on_until_the_car_drives_well():
    pupil = LocalPupil(Policy(Task.from_dict(TASK), seed=6))
    lesson = Lesson([(pupil, TaughtHighway(6))], list(SHIFTS), Habits(), Random(0))
    lesson.show(300)
    lesson.run(budget=800)
    assert lesson.finished
    assert evaluate(alone(pupil), 6, steps=2000)['collision_rate'] < 0.019
