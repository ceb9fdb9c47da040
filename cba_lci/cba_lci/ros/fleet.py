"""Finding the robots that are running."""

from __future__ import annotations

import threading
import time
from dataclasses import replace

from cba_lci.ranking import need, rank
from cba_lci.records import Request
from cba_lci.ros.teacher import Teacher
from cba_learner.ros.runtime import client_runtime

_LOOK_EVERY = 0.25


class Fleet:
    """Has a Teacher for each robot that has appeared. `name` is the teacher's."""

    def __init__(self, name: str | None = None) -> None:
        self.teachers: dict[str, Teacher] = {}
        self.changed = threading.Condition()
        self._name = name
        self._closed = False
        self._ranking: tuple[dict[str, tuple[int, int]], list[str]] = {}, []
        self._runtime, self._node = client_runtime()
        self._runtime.post(self._look)

    def discover(self, quiet: float = 1.0, timeout: float = 5.0) -> dict[str, Teacher]:
        """Wait until no new robot has been heard for a while, and return those that are heard."""
        start = last = time.monotonic()
        heard: dict[str, Teacher] = {}
        while (now := time.monotonic()) - start < timeout:
            found = {r: teacher for r, teacher in self.teachers.items() if teacher.background.heard}
            if found != heard:
                heard, last = found, now
            if now - last > (quiet if heard and len(heard) == len(self.teachers) else 3 * quiet):
                break
            time.sleep(0.02)
        return heard

    def ranked(self) -> list[Teacher]:
        """Return all robots, in the order in which they need help.

        The order holds until a request comes or goes, or a robot's trouble does.
        """
        teachers = self.teachers
        statuses = {robot: teacher.status for robot, teacher in teachers.items()}
        needs = {robot: need(status) for robot, status in statuses.items()}
        known, order = self._ranking
        if needs != known:
            clients = {robot: teacher.background for robot, teacher in teachers.items()}
            order = rank(
                {r: (c.task, replace(statuses[r], waited=c.waited)) for r, c in clients.items()}
            )
            self._ranking = needs, order
        return [teachers[robot] for robot in order]

    def wait_for_request(self, timeout: float = 5.0) -> tuple[Teacher, Request] | None:
        """Return the request to answer next with its robot, or None if none comes in time."""

        def first() -> tuple[Teacher, Request] | None:
            requests = ((teacher, teacher.status.request) for teacher in self.ranked())
            return next(((teacher, request) for teacher, request in requests if request), None)

        with self.changed:
            return self.changed.wait_for(first, timeout)

    def close(self) -> None:
        """Drop every link. The robots carry on."""
        self._closed = True

    def __enter__(self) -> Fleet:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _look(self) -> None:
        if self._closed:
            for teacher in self.teachers.values():
                teacher.close()
            return
        self._runtime.later(_LOOK_EVERY, self._look)
        robots = [
            topic.removesuffix('/status').strip('/')
            for topic, kinds in self._node.get_topic_names_and_types()
            if 'cba_msgs/msg/Status' in kinds and topic.endswith('/status') and topic != '/status'
        ]
        new = {
            robot: Teacher(robot, self._name, changed=self.changed)
            for robot in robots
            if robot not in self.teachers and self._node.count_publishers(f'/{robot}/status')
        }
        if new:  # A new dictionary, since other threads may be reading the old one.
            self.teachers = dict(sorted((self.teachers | new).items()))
