"""A world in real time, on a clock that the test moves."""

from cba_sim_teams.beacon_homing import BeaconHoming
from cba_sim_teams.live import LiveWorld
from cba_sim_teams.playground import Playground


class Port:
    def __init__(self):
        self.action = None
        self.states, self.results = [], []

    def report(self, features):
        self.states.append(features)

    def done(self, ok=True):
        if self.action:
            self.action = None
            self.results.append(ok)


def run(live, seconds, each_frame=lambda: None):
    for _ in range(round(seconds / 0.25)):
        each_frame()
        live.advance(0.25)


def test_an_action_takes_its_time_and_a_stop_ends_it():
    port = Port()
    live = LiveWorld(BeaconHoming, 0, [port])
    port.action = 'Forward'
    run(live, 0.75)
    assert (port.results, port.states) == ([], [])
    run(live, 0.25)
    assert (port.results, len(port.states)) == ([True], 1)

    port.action = 'Forward'
    run(live, 0.25)
    port.action, place = None, live.world.floor.bodies[0].place
    run(live, 1)
    assert live.world.floor.bodies[0].place == place

    port.action = 'Fly'
    run(live, 0.25)
    assert port.results == [True, False]


def test_the_world_moves_on_while_a_robot_waits_but_the_time_limit_does_not_run():
    busy, waiting = ports = [Port(), Port()]
    live = LiveWorld(BeaconHoming, 0, ports)
    heading = live.world.floor.bodies[0].heading
    run(live, 2 * BeaconHoming.TIME_LIMIT, lambda: setattr(busy, 'action', 'TurnLeft'))
    assert live.world.floor.bodies[0].heading > heading + 10
    assert live.episodes == 0

    def turn():
        busy.action = waiting.action = 'TurnLeft'

    run(live, BeaconHoming.TIME_LIMIT + 1, turn)
    assert (live.episodes, live.successes) == (1, 0)


def test_recess_outlasts_a_slow_teacher():
    ports = [Port() for _ in Playground.CAST]
    run(LiveWorld(Playground, 0, ports), 60)
    assert not ports[0].states[-1]['Bell']
