"""The Learning Control Interface of one robot, as a node."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from std_msgs.msg import String

from cba_lci.desk import Desk, Replier
from cba_lci.loop import ControlLoop
from cba_lci.records import MODES, Call, Reply, Status, Step
from cba_lci.resume import Resumer
from cba_lci.ros import conversions
from cba_lci.ros.bridge_node import BridgeNode
from cba_lci.ros.watcher import STEPS
from cba_lci.settings import Settings
from cba_lci.wire import Command
from cba_learner.errors import InputError
from cba_learner.ros.conversions import features_from
from cba_learner.ros.endpoints import LATCHED, NEWEST, deferred_service, publisher, subscription
from cba_learner.ros.policy_client import remote_policy
from cba_learner.ros.runtime import Runtime
from cba_learner.task import Task
from cba_msgs import msg, srv

STATUS_HEARTBEAT = 0.5


class LciNode:
    """One robot's control loop. `policy` names a shared policy's namespace.

    `inside` a bridge's node it is no node of its own, and is either off or autonomous.

    Subscribes: state, policy/status. Publishes: command, status, task, steps.
    Services: demonstrate, correct, undo, set_mode, set_pace, stop.
    """

    def __init__(
        self,
        runtime: Runtime,
        robot: str,
        task: Task,
        settings: Settings,
        policy: str = '',
        resume: Path | None = None,
        inside: BridgeNode | None = None,
    ) -> None:
        self._task = task
        self._shared_policy = policy
        self.node = node = inside.node if inside else runtime.node('lci', robot)
        remote = remote_policy(runtime, node, task, policy)
        send = inside.bridge.receive if inside else _command_sender(node)
        self.loop = loop = ControlLoop(
            robot, task, remote, send, time.monotonic, Random(), settings
        )
        self.desk = desk = Desk(loop, ('off', 'autonomous') if inside else MODES)
        self._steps = publisher(node, msg.Step, 'steps', STEPS)
        self._status = publisher(node, msg.Status, 'status', LATCHED)
        self._headline: object = None
        self._published = Status()
        publisher(node, String, 'task', LATCHED).publish(String(data=json.dumps(task.definition)))

        loop.on_change, loop.on_step = self._on_change, self._on_step
        remote.watch(loop.hear_policy)
        if inside:
            inside.on_report = loop.receive
        else:
            subscription(
                node, msg.State, 'state', lambda m: loop.receive(conversions.report_from(m)), NEWEST
            )
        self._serve(srv.Demonstrate, 'demonstrate', self._demonstrate)
        self._serve(srv.Correct, 'correct', lambda c, r, to: desk.correct(c, r.step, r.action, to))
        self._serve(srv.Undo, 'undo', lambda c, r, to: desk.undo(c, r.redo, to))
        self._serve(srv.SetMode, 'set_mode', lambda c, r, to: desk.set_mode(c, r.mode, to))
        self._serve(srv.SetPace, 'set_pace', self._set_pace)
        self._serve(srv.Stop, 'stop', lambda c, r, to: desk.stop(c, to))
        runtime.add_tick(self._tick)
        if resume:
            runtime.add_tick(Resumer(resume, loop, desk).tick)

    def wind_down(self) -> None:
        """Stop the robot, and send the rest of the event log."""
        self.desk.on_mode = lambda mode: None
        self.desk.stop(Call('shutdown'), lambda reply: None)
        self.loop.journal.tick(now=True)

    @property
    def wound_down(self) -> bool:
        """Whether no confirmation is left to wait for."""
        loop = self.loop
        stopped = not (loop.link.stopping and loop.link.connected)
        return stopped and (loop.journal.written or not loop.policy_alive)

    def _serve(self, kind: Any, name: str, handle: Callable[[Call, Any, Replier], None]) -> None:
        def serve(request: Any, respond: Callable[[Any], None]) -> None:
            def reply(result: Reply) -> None:
                respond(kind.Response(reply=msg.Reply(**vars(result), status=self._publish())))

            handle(conversions.call_from(request.call), request, reply)

        deferred_service(self.node, kind, name, serve)

    def _demonstrate(self, call: Call, request: Any, reply: Replier) -> None:
        try:
            seen = features_from(request.features)
        except InputError as error:
            reply(Reply(False, str(error)))
        else:
            self.desk.demonstrate(call, request.step, seen, request.action, reply, request.shown)

    def _set_pace(self, call: Call, request: Any, reply: Replier) -> None:
        self.desk.set_pace(call, request.paused, request.single_step, request.interval, reply)

    def _on_step(self, step: Step) -> None:
        self._steps.publish(conversions.step_message(step))

    def _on_change(self) -> None:
        """Publish at once what a teacher must react to. The rest waits for the next tick."""
        if self.loop.headline() != self._headline:
            self._publish()

    def _tick(self) -> None:
        self.loop.tick()
        now, last = self.loop.status(), self._published
        news = replace(now, clock=last.clock, waited=last.waited) != last
        if news or now.clock - last.clock >= STATUS_HEARTBEAT:
            self._publish()

    def _publish(self) -> msg.Status:
        self._headline, self._published = self.loop.headline(), self.loop.status()
        message = conversions.status_message(self._published, self._task)
        message.shared_policy = self._shared_policy
        self._status.publish(message)
        return message


def _command_sender(node: Any) -> Callable[[Command], None]:
    commands = publisher(node, msg.Command, 'command', NEWEST)
    return lambda command: commands.publish(conversions.command_message(command))
