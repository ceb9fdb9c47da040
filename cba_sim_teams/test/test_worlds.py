"""The success tests pass the scripted teacher, and fail policies that break the paper's rules."""

from random import Random

import pytest

from cba_lci.demo import Options
from cba_learner.errors import InputError
from cba_sim_teams.demo import DEMOS
from cba_sim_teams.lockstep import Lockstep


def failures(name, choose):
    kind = DEMOS[name].WORLD
    team = Lockstep(kind, len(kind.CAST), seed=0)
    outcomes = team.evaluate([lambda _, seat=seat: choose(seat) for seat in team.seats])
    return [why for why in outcomes if why]


@pytest.mark.parametrize('name', DEMOS)
def test_the_scripted_teacher_succeeds(name):
    assert failures(name, lambda seat: seat.right_action()) == []


@pytest.mark.parametrize('name', DEMOS)
def test_a_random_policy_fails(name):
    rng = Random(0)
    assert len(failures(name, lambda seat: rng.choice(seat.task.action_names))) == 20


@pytest.mark.parametrize(
    ('name', 'deaf'),
    [
        ('ball_sorting', {'TeammateHaveBall': True}),
        ('beacon_homing', {'B1_nr': 0, 'B2_nr': 0, 'B3_nr': 0}),
        ('playground', {'NumStudents': 2}),
    ],
)
def test_a_team_fails_without_communication(name, deaf):
    def choose(seat):
        return seat._world.right_action(seat._robot, {**seat.sense(), **deaf})

    assert len(failures(name, choose)) > 1


def test_options_that_a_task_cannot_meet_are_refused():
    with pytest.raises(InputError, match='none can share'):
        DEMOS['ball_sorting']().configuration(Options(shared=True))
    with pytest.raises(InputError, match='up to 7 robots, not 8'):
        DEMOS['beacon_homing']().configuration(Options(robots=8))
