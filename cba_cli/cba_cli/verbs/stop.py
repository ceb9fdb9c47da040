"""cba stop"""

from __future__ import annotations

import argparse
import time

from cba_learner.errors import CbaError, NoReply

# Seconds to look for further robots, and to wait for confirmations. A robot may be found only at
# its next announcement, which Fast DDS by default makes every 3 s.
_SEARCH = 4.0
_CONFIRMATION = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('robot', nargs='?', help='by default, every robot that is running')


def run(arguments: argparse.Namespace) -> int:
    from cba_lci import Fleet, Teacher

    # Each robot is stopped as soon as it is found, and none waits for another's answer.
    stops = {}
    if arguments.robot:
        teacher = Teacher(arguments.robot)
        stops[teacher] = teacher.background.stop()
    else:
        fleet, end = Fleet(), time.monotonic() + _SEARCH
        while time.monotonic() < end:
            for teacher in set(fleet.teachers.values()) - stops.keys():
                stops[teacher] = teacher.background.stop()
            time.sleep(0.01)
    if not stops:
        raise NoReply('no running robot was found, so none was stopped')
    end, failed = time.monotonic() + _CONFIRMATION, False
    for teacher, stop in stops.items():
        try:
            stop.result()
            confirmed = teacher.wait_for_stop(max(end - time.monotonic(), 0.2))
            outcome = 'stopped' if confirmed else 'stop sent, but the robot has not confirmed it'
        except CbaError as error:
            confirmed, outcome = False, f'not stopped: {error}'
        failed |= not confirmed
        print(f'{teacher.robot}: {outcome}')
    return int(failed)
