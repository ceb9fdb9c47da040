"""A configuration file, checked and resolved into robots and policies."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cba_bringup import counting, schema
from cba_bringup.documents import Document
from cba_lci import radio, settings
from cba_lci.bridge_type import BridgeType
from cba_learner import changes, plugins
from cba_learner.errors import InputError, at, unknown
from cba_learner.schema import conform
from cba_learner.store import Store
from cba_learner.task import Task
from cba_learner.text import Names, fold

# The keys of a robot that describe its policy, on which robots that share one must agree.
_POLICY_KEYS = ('log', 'classifier', 'ask', 'seed')
# A larger store than this, in bytes, is checked for damage only by its writer.
_QUICKLY_READ = 100 << 20


@dataclass(frozen=True)
class PolicyConfig:
    """One policy. Its node runs in the namespace of its name."""

    name: str
    task: Task
    log: Path
    classifier: plugins.Choice = None
    ask: plugins.Choice = None
    seed: int = 0

    def open(self, **options: Any) -> Any:
        """Open the Policy."""
        from cba_learner.policy import Policy

        options.setdefault('log', self.log)
        return Policy(self.task, self.classifier, self.ask, seed=self.seed, **options)

    def read(self) -> Any:
        """Open the Policy to look at, also while its node runs or before it has a store."""
        return self.open(read_only=True) if self.log.exists() else self.open(log=None)

    def review(self) -> list[str]:
        """Say what running would do to the store, or refuse a store that cannot serve."""
        if not self.log.exists():
            return []
        with Store(self.log) as store:
            if self.log.stat().st_size <= _QUICKLY_READ:
                store.verify()
            return changes.review(store, self.task)


@dataclass(frozen=True)
class RobotConfig:
    """One robot. `bridge_type` is None for an external bridge, and `team` if it is silent."""

    name: str
    policy: PolicyConfig
    settings: settings.Settings
    bridge_type: BridgeType | None
    bridge: dict[str, Any]
    resume: Path | None = None
    direct: bool = False
    ros_args: tuple[str, ...] = ()
    team: radio.Team | None = None

    @property
    def task(self) -> Task:
        """The task of its policy."""
        return self.policy.task


@dataclass(frozen=True)
class Config:
    """A whole file."""

    path: Path
    robots: dict[str, RobotConfig]
    policies: dict[str, PolicyConfig]
    nodes_per_process: int | None = None
    programs: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | Path) -> Config:
        """Read and check a file. An error names the file, the line, the place and the cause."""
        document = Document.read(Path(path).expanduser())
        try:
            return _resolve(conform(document.data, schema.OUTLINE), document.path.absolute())
        except InputError as error:
            raise document.located(error) from None

    def robot(self, name: str) -> RobotConfig:
        """Look up a robot."""
        return list(self.robots.values())[Names('robot', self.robots).index(name.strip('/'))]


def _resolve(data: dict[str, Any], path: Path) -> Config:
    with at('tasks'):
        tasks = _tasks(data['tasks'])
    with at('robots'):
        entries = _entries(data['robots'])
        shared: dict[str, dict[str, Any]] = {}
        for index, entry in entries:
            with at(index):
                _share(
                    entry, shared.setdefault(entry.get('policy', entry['name']), {}), tasks, path
                )
        robots, policies = {}, dict[str, PolicyConfig]()
        for index, entry in entries:
            with at(index):
                name = entry.get('policy', entry['name'])
                if name not in policies:
                    policies[name] = _policy(name, shared[name], policies, path)
                robots[entry['name']] = _robot(entry, policies[name])
        for index, entry in entries:
            robot = robots[entry['name']]
            if robot.task.communicates:
                with at(index):
                    robots[robot.name] = replace(robot, team=_team(entry, entries, robots))
    programs = data.get('programs', [])
    with at('programs'):
        Names('program', [program['name'] for program in programs])
    by_name = {program['name']: program for program in programs}
    return Config(path, robots, policies, data.get('nodes_per_process'), by_name)


def _team(
    entry: dict[str, Any], entries: list[tuple[int, dict[str, Any]]], robots: dict[str, RobotConfig]
) -> radio.Team:
    usual = radio.Team()
    name, interval = entry.get('team', usual.name), entry.get('share_interval', usual.interval)
    with at('team'):
        settings.check_name(name)
    members = [other['name'] for _, other in entries if other.get('team', usual.name) == name]
    tasks = {member: robots[member].task for member in members}
    senders = radio.senders(entry['name'], tasks)
    intervals = {other['name']: other.get('share_interval', usual.interval) for _, other in entries}
    for feature, names in senders.items():
        source = tasks[entry['name']].feature(feature).source
        if source and (slow := [other for other in names if intervals[other] >= source.max_age]):
            cause = f"its 'max_age' must be longer than the 'share_interval' of {slow[0]!r}"
            raise InputError(f'feature {feature!r} would keep going stale: {cause}')
    return radio.Team(name, senders, interval)


def _entries(given: list[Any]) -> list[tuple[int, dict[str, Any]]]:
    """Return each robot, with the position of the entry that it comes from."""
    entries = {}
    for index, written in enumerate(given):
        with at(index):
            for entry in counting.expand(written):
                if entry['name'] in entries:
                    raise InputError(f'the robot {entry["name"]!r} is listed twice')
                entries[entry['name']] = index, entry
            if len(entries) > schema.MOST_ROBOTS:
                raise InputError(f'a file can have at most {schema.MOST_ROBOTS} robots')
    return list(entries.values())


def _tasks(given: dict[str, Any] | list[Any]) -> dict[str, Task]:
    tasks = {}
    for key, definition in given.items() if isinstance(given, dict) else enumerate(given):
        with at(key):
            name = key if isinstance(key, str) else definition.get('name')
            if name is None or name in tasks:
                raise InputError('each task needs a name of its own')
            tasks[name] = Task(definition | {'name': name})
    return tasks


def _share(
    entry: dict[str, Any], policy: dict[str, Any], tasks: dict[str, Task], path: Path
) -> None:
    """Check what a robot says of its policy, and add it to what other robots have said."""
    for key in ('name', 'policy'):
        with at(key):
            settings.check_name(entry.get(key, entry['name']))
    own = {key: entry[key] for key in _POLICY_KEYS if key in entry}
    if 'task' not in entry and len(tasks) > 1:
        raise InputError(f"say which 'task' it has: {', '.join(tasks)}")
    with at('task'):
        index = Names('task', tasks).index(entry['task']) if 'task' in entry else 0
    own['task'] = list(tasks.values())[index]
    if 'log' in own:
        own['log'] = (path.parent / Path(own['log']).expanduser()).resolve()
    for key, what in (('classifier', 'classifier'), ('ask', 'rule for asking')):
        if key in own:
            with at(key):
                plugins.check(what, own[key])
    for key, item in own.items():
        if policy.setdefault(key, item) != item:
            raise InputError('robots that share a policy must agree on this', (key,))


def _policy(
    name: str, fields: dict[str, Any], others: dict[str, PolicyConfig], path: Path
) -> PolicyConfig:
    fields.setdefault('log', (path.parent / f'{name}.db').resolve())
    policy = PolicyConfig(name, **fields)
    for other in others.values():
        if other.log == policy.log:
            hint = "to share it, give both robots the same 'policy'"
            raise InputError(f'this is also the log of {other.name!r}; {hint}', ('log',))
    if policy.log.is_dir():
        raise InputError(f'{policy.log} is a folder, not a file', ('log',))
    if not policy.log.parent.is_dir():
        raise InputError(f'the folder {policy.log.parent} does not exist', ('log',))
    return policy


def _robot(entry: dict[str, Any], policy: PolicyConfig) -> RobotConfig:
    given = {key: entry[key] for key in settings.PROPERTIES if key in entry}
    if 'when_unfamiliar' in given:
        choices = list(dict.fromkeys(['hold', 'act', *policy.task.action_names]))
        with at('when_unfamiliar'):
            given['when_unfamiliar'] = choices[
                Names('choice', choices).index(given['when_unfamiliar'])
            ]
    with at('bridge'):
        kind, bridge = _bridge(entry['bridge'], policy.task.own)
    resume = policy.log.with_name(f'{entry["name"]}.mode') if entry.get('resume') else None
    direct = entry.get('direct', False)
    if direct and kind is None:
        raise InputError('an external bridge cannot be direct', ('direct',))
    ros_args = ['--ros-args', *(word for rule in entry.get('remap', []) for word in ('-r', rule))]
    ros_args += ['-p', 'use_sim_time:=true'] * entry.get('use_sim_time', False)
    own = settings.Settings(**given)
    return RobotConfig(entry['name'], policy, own, kind, bridge, resume, direct, tuple(ros_args))


def _bridge(given: dict[str, Any], task: Task) -> tuple[BridgeType | None, dict[str, Any]]:
    if fold(given['type']) == schema.EXTERNAL:
        return None, conform(given, schema.of_bridge(BridgeType))
    known = [*plugins.registered('bridge type'), schema.EXTERNAL]
    if ':' not in given['type'] and Names('type', known).find(given['type']) is None:
        raise InputError(unknown('bridge type', given['type'], known), ('type',))
    with at('type'):
        kind: BridgeType = plugins.load('bridge type', given['type'])()
    bridge = conform(given, schema.of_bridge(kind))
    kind.check(bridge, task)
    return kind, bridge
