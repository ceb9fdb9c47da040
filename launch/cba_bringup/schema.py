"""The JSON Schema of a configuration. `python -m cba_bringup.schema` prints it for editors."""

from __future__ import annotations

import copy
import json

from cba_lci import settings
from cba_lci.bridge_type import BridgeType
from cba_learner import plugins, task
from cba_learner.schema import Schema, record, seconds, value

# The type of a bridge that something other than the launcher runs.
EXTERNAL = 'external'
MOST_ROBOTS = 500

_TYPE = value('string', 'The kind of robot.')

_NAME = value('string', 'Its namespace.')
_COUNT = value(
    'integer',
    'Makes so many robots, named NAME_1 and on. In any text of the entry, {n} is then the number '
    'of each, and {n+9000} a sum.',
    minimum=1,
    maximum=MOST_ROBOTS,
)

ROBOT = record(
    'A robot.',
    ['name', 'bridge'],
    name=_NAME,
    count=_COUNT,
    task=value('string', 'The name of its task. May be left out where there is only one.'),
    bridge=value(
        'object',
        'How it is reached.',
        required=['type'],
        properties={'type': _TYPE},
        additionalProperties=True,
    ),
    policy=value(
        'string', "Robots that name the same policy share it. By default the robot's name."
    ),
    log=value('string', "The policy's store. By default its name with .db.", minLength=1),
    classifier=plugins.choice_schema('How the policy learns.'),
    ask=plugins.choice_schema('When the policy asks.'),
    seed=value('integer', "The policy's seed.", minimum=0, maximum=2**32 - 1),
    team=value('string', 'Robots of one team communicate. By default all are in one.'),
    share_interval=seconds('How often it tells its teammates what it shares or has sent'),
    resume=value('boolean', 'Whether it takes up its last mode again after a restart.'),
    direct=value('boolean', 'Whether its bridge asks the policy itself, with no LCI node.'),
    use_sim_time=value('boolean', "Whether its bridge's ROS time is that of /clock."),
    remap=value(
        'array',
        "Remappings for its bridge's node, each as from:=to.",
        items={'type': 'string', 'pattern': settings.TOPIC[:-1] + ':=' + settings.TOPIC[1:]},
    ),
    **settings.PROPERTIES,
)

_PROGRAM = record(
    'An executable of a ROS package. It is started again if it ends.',
    ['name', 'package', 'executable'],
    name=value('string', 'What --only calls it.', minLength=1),
    package=value('string', 'The package.', pattern=r'^\w+$'),
    executable=value('string', 'The executable.', minLength=1),
    arguments=value('array', 'Its arguments.', items={'type': 'string'}),
)

CONFIGURATION: Schema = {
    '$schema': 'https://json-schema.org/draft/2020-12/schema',
    **record(
        'Robots to teach by Confidence-Based Autonomy. Paths are relative to this file.',
        ['tasks', 'robots'],
        tasks=value(
            ['object', 'array'],
            'Tasks under their names, or a list of tasks that each have a name.',
            additionalProperties=task.SCHEMA,
            items=task.SCHEMA,
            minProperties=1,
            minItems=1,
        ),
        robots=value('array', 'The robots.', items=ROBOT, minItems=1, maxItems=MOST_ROBOTS),
        programs=value('array', 'What else to run, such as a simulator.', items=_PROGRAM),
        nodes_per_process=value(
            'integer',
            'The most nodes of one kind in a process. With 1, a crash touches one robot alone.',
            minimum=1,
        ),
    ),
}

# An entry of `robots` and the whole file, as far as they can be checked before {n} is filled in.
COUNTED = record('', ['name'], name=_NAME, count=_COUNT) | {'additionalProperties': True}
OUTLINE = copy.deepcopy(CONFIGURATION)
OUTLINE['properties']['robots']['items'] = {'additionalProperties': True}


def of_bridge(kind: type[BridgeType] | BridgeType) -> Schema:
    """Describe the `bridge` of a robot of one kind."""
    return record('A bridge.', ['type', *kind.required], type=_TYPE, **kind.properties)


def for_editors() -> Schema:
    """Return the whole schema, with the keys of every installed type of bridge."""
    names = list(plugins.registered('bridge type'))
    cases = [
        {
            'if': {'properties': {'type': {'const': name}}},
            'then': of_bridge(plugins.load('bridge type', name)),
        }
        for name in names
    ]
    whole = json.loads(json.dumps(CONFIGURATION))
    bridge = whole['properties']['robots']['items']['properties']['bridge']
    bridge['properties']['type']['examples'] = [*names, EXTERNAL]
    bridge['allOf'] = cases
    robots = whole['properties']['robots']
    robots['items'] = json.loads(json.dumps(robots['items']), object_hook=_countable)
    return whole


def _countable(schema: Schema) -> Schema:
    """Let a whole number of a robot's entry also be written as {n+9000}."""
    if schema.get('type') == 'integer':
        return schema | {'type': ['integer', 'string'], 'pattern': r'\{n'}
    return schema


if __name__ == '__main__':
    print(json.dumps(for_editors(), indent=1))
