"""The team demos, through real nodes and TCP bridges."""

import json

from cba_bringup import demos
from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_lci.demo import Options
from cba_lci.lesson import Habits, alone
from cba_lci.local import LocalPupil
from cba_lci.ros.watcher import Watcher
from cba_learner import Policy
from cba_sim_teams.ball_sorting import BallSorting
from cba_sim_teams.lockstep import Lockstep
from rig import PATIENCE, cba, eventually, unique


def test_a_scripted_lesson_through_nodes_is_the_one_in_a_single_process():
    run = cba('demo', 'ball_sorting', '--headless', '--json', '--budget', 20)
    assert 'WARN' not in run.stderr

    team = Lockstep(BallSorting, 2, seed=0)
    pupils = [LocalPupil(Policy(seat.task)) for seat in team.seats]
    figures = team.teach(pupils, ['one', 'other'], Habits(), budget=20)
    successes = team.evaluate([alone(pupil) for pupil in pupils]).count('')
    outcome = {'policies': 2, 'episodes': 20, 'success_rate': successes / 20}
    assert json.loads(run.stdout) == figures | outcome


def test_a_live_world_is_drawn_and_obeys_an_answer(rig, tmp_path):
    options = Options(robots=2, suffix=unique(''))
    config = demos.write(demos.find('beacon_homing').configuration(options), tmp_path)
    rig.enter_context(Supervisor(plan(config, 'non_interactive')))
    teacher = rig.teacher(next(iter(config.robots)))
    watcher = Watcher(teacher)
    rig.callback(watcher.close)

    request = teacher.wait_for_request(PATIENCE)
    assert request.state['B1_nr'] == 0
    before = eventually(lambda: watcher.pictures)[-1][1]
    assert teacher.demonstrate('Forward', request).carried_out
    assert teacher.wait_for_request(PATIENCE).step != request.step
    assert watcher.pictures[-1][1] != before
