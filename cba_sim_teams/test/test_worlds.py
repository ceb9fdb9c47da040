"""The success tests pass the scripted teacher, and fail policies that break the paper's rules."""

from random import Random

import pytest

from cba_lci.demo import Options
from cba_lci.lesson import Habits, alone
from cba_lci.local import LocalPupil
from cba_learner import Policy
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


def taught(name):
    demo, options = DEMOS[name](), Options()
    team = Lockstep(demo.WORLD, len(demo.WORLD.CAST), seed=0)
    seats = dict(zip(names := demo.policies(options), team.seats, strict=True))
    policies = {name: Policy(seat.task, **demo.SETTINGS) for name, seat in seats.items()}
    pupils = [LocalPupil(policies[name], f'robot_{n}') for n, name in enumerate(names)]
    assert team.teach(pupils, names, Habits())['finished']
    return policies, team.evaluate([alone(pupil) for pupil in pupils]).count('')


def test_seven_aibos_learn_beacon_homing_as_one_policy():
    policies, successes = taught('beacon_homing')
    assert (len(policies), successes >= 19) == (1, True)


def test_ball_sorters_learn_distinct_policies_and_when_to_send():
    policies, successes = taught('ball_sorting')
    assert successes >= 19
    first, second = policies.values()
    states = [d.state for d in first.ledger.store.demonstrations()]
    assert first.predict(states) != second.predict(states)
    for policy in (first, second):
        sends = [action == 'SendHaveBall' for action in policy.predict(states)]
        assert sends == [state['HaveBall'] != state['SentHaveBall'] for state in states]
