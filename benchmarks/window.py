"""Time the window with a fleet of cars on one policy: key press to command, and its stalls.

Ten cars wait at every step, and the others drive alone at two steps a second.
"""

from __future__ import annotations

import argparse
import gc
import secrets
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from nodes import configured
from python_qt_binding.QtCore import Qt, QTimer
from python_qt_binding.QtTest import QTest
from python_qt_binding.QtWidgets import QApplication

from cba_bringup.plan import plan
from cba_bringup.supervisor import Supervisor
from cba_learner import Demonstration
from cba_learner.ros.network import confine
from cba_rqt_gui.widget import TeachingWidget
from cba_sim_driving.highway import TASK
from cba_sim_driving.teacher import TaughtHighway


def until(condition: Callable[[], object], timeout: float = 120.0) -> None:
    """Run the window until a condition holds."""
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError('the window made no progress')
        QApplication.processEvents()
        time.sleep(0.002)


def pause(seconds: float) -> None:
    """Run the window for a time."""
    end = time.monotonic() + seconds
    until(lambda: time.monotonic() > end)


def answer(widget: TeachingWidget) -> float | None:
    """Go to the next robot, press a key, and return the seconds until its command was sent."""
    session = widget.session
    QTest.keyClick(widget.teach, Qt.Key.Key_N)
    pause(0.4)
    if not (request := session.request):
        return None
    pressed = time.time()
    QTest.keyClick(widget.teach, Qt.Key.Key_Up)
    until(lambda: session.moments and session.moments[0].step.id == request.step)
    return session.moments[0].step.time - pressed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--robots', type=int, default=50)
    parser.add_argument('--demonstrations', type=int, default=10_000)
    parser.add_argument('--presses', type=int, default=100)
    parser.add_argument('--screenshot', type=Path)
    arguments = parser.parse_args()
    confine()
    application = QApplication(['benchmark'])
    name = f'cars_{secrets.token_hex(3)}'
    cars = {'name': 'car', 'count': arguments.robots, 'policy': name, 'bridge': {'type': 'driving'}}
    with configured(TASK, cars) as config:
        road, rows = TaughtHighway('window'), []
        for _ in range(arguments.demonstrations):
            rows.append(Demonstration(road.sense(), road.right_action(), 'batch'))
            road.act(rows[-1].action)
        with config.policies[name].open() as policy:
            policy.add(rows)
        del rows, policy
        with Supervisor(plan(config), restart=False):
            widget = TeachingWidget('benchmark')
            widget.preferences.auto_next = False
            widget.resize(1280, 720)
            widget.show()
            gc.freeze()  # As the plain window does.
            session = widget.session
            until(
                lambda: (
                    sum(t.status.policy.version > 0 for t in session.ranked) == len(config.robots)
                )
            )
            for index, teacher in enumerate(sorted(session.ranked, key=lambda t: t.robot)):
                teacher.set_pace(interval=0.5)
                teacher.set_mode('non_interactive' if index < 10 else 'autonomous')
            pause(3)

            beats: list[float] = []
            heart = QTimer(application)
            heart.timeout.connect(lambda: beats.append(time.monotonic()))
            heart.start(5)
            times = [t for _ in range(arguments.presses) if (t := answer(widget)) is not None]
            stalls = {'Teach': np.diff(beats).max()}
            if arguments.screenshot:
                widget.grab().save(str(arguments.screenshot))
            for index in (1, 2):
                beats[:] = [time.monotonic()]
                widget.tabs.setCurrentIndex(index)
                pause(10)
                stalls[widget.tabs.tabText(index)] = np.diff(beats).max()
            assert widget.demonstrations.table.rows and widget.progress.map.image.image is not None
            widget.shutdown()
    median, p95 = np.percentile(times, [50, 95]) * 1000
    print(f'key press to command, of {len(times)}: median {median:.1f} ms, p95 {p95:.1f} ms')
    print('longest stall:', ', '.join(f'{page} {1000 * s:.0f} ms' for page, s in stalls.items()))


if __name__ == '__main__':
    main()
