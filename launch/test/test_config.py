import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from cba_bringup import schema
from cba_bringup.config import Config
from cba_learner import InputError

EXAMPLES = Path(__file__).parent.parent / 'config'
CLEAN = """\
tasks:
  avoid:
    features:
      - {name: front, unit: m, tolerance: 0.5}
      - {name: côté, type: discrete, values: [on, off, 1]}
      - {name: bumped, type: boolean, optional: true}
    actions: [on, no, 1]
robots:
  - name: rover
    task: avoid
    bridge: {type: external}
"""
XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<cba>
  <tasks><task name="avoid">
    <features>
      <feature name="front" unit="m" tolerance="0.5"/>
      <feature><name>côté</name><type>discrete</type>
        <values><value>on</value><value>off</value><value>1</value></values></feature>
      <feature name="bumped" type="boolean" optional="true"/>
    </features>
    <actions><action>on</action><action>no</action><action>1</action></actions>
  </task></tasks>
  <robots><robot name="rover" task="avoid"><bridge type="external"/></robot></robots>
</cba>
"""


def load(tmp_path, text):
    path = tmp_path / ('robots.xml' if '<?xml' in text[:20] else 'robots.yaml')
    path.write_bytes(text.encode())
    return Config.load(path)


@pytest.mark.parametrize('clean', [CLEAN, XML], ids=['yaml', 'xml'])
@pytest.mark.parametrize(
    'save',
    [
        lambda text: text,
        lambda text: '\ufeff' + text.replace('\n', '\r\n'),
        lambda text: '\n\n' + text.replace('\n', '  \n\n'),
        lambda text: text.replace('features', 'Features').replace('discrete', 'DISCRETE'),
        lambda text: text.replace('true', 'Yes'),
    ],
)
def test_a_file_as_people_save_it(tmp_path, clean, save):
    robot = load(tmp_path, save(clean)).robot('rover')
    front, side, bumped = robot.task.features
    assert robot.task.action_names == ['on', 'no', '1']
    assert (front.tolerance, side.name, side.values, bumped.optional) == (
        0.5,
        'côté',
        ('on', 'off', 1),
        True,
    )
    assert robot.policy.log == tmp_path / 'rover.db'


SECOND = '  - {name: other, bridge: {type: external}, %s}\n'
BOMB = 'a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n' + ''.join(
    f'a{n + 1}: &a{n + 1} [{", ".join([f"*a{n}"] * 10)}]\n' for n in range(12)
)


@pytest.mark.parametrize(
    ('text', 'cause'),
    [
        ('', 'the file is empty'),
        ('- a list', 'expected keys with values'),
        (
            CLEAN.replace('unit:', 'unti:'),
            r":4: tasks.avoid.features\[0\].unti: .*did you mean 'unit'",
        ),
        (XML.replace('unit=', 'unti='), ":5: .*did you mean 'unit'"),
        (CLEAN.replace('0.5', '0,5'), ':4: .*decimal point'),
        (XML.replace('0.5', '0,5'), ':5: .*decimal point'),
        (CLEAN.replace('task: avoid', 'task: avid'), ":10: .*did you mean 'avoid'"),
        (CLEAN.replace('external', 'drivng'), ":11: .*did you mean 'driving'"),
        (CLEAN.replace('rover', 'robot0-1'), ':9: .*cannot be a ROS namespace'),
        (CLEAN + SECOND.replace('other', 'rover') % 'seed: 1', "'rover' is listed twice"),
        (CLEAN + SECOND % 'log: rover.db', ":12: .*also the log of 'rover'"),
        (CLEAN + '    seed: 1\n' + SECOND % 'policy: rover, seed: 2', 'must agree'),
        (CLEAN + '    task: avoid\n', ":12: the key 'task' is given twice"),
        (CLEAN + '    log: nowhere/rover.db\n', 'does not exist'),
        (CLEAN + '    classifier: random_forrest\n', "did you mean 'random_forest'"),
        (CLEAN + '    classifier: "nothing.here:Class"\n', "no module 'nothing'"),
        (CLEAN + '    ask: {type: fixed, treshold: 0.5}\n', ":12: .*did you mean 'threshold'"),
        (CLEAN + '    when_unfamiliar: fly\n', "unknown choice 'fly'"),
        (CLEAN + '    state_timeout: -1\n', 'state_timeout'),
        (CLEAN.replace('[on, no, 1]', '[on, no'), r'robots.yaml:\d+: '),
        (XML.replace('</robots>', ''), ':13: mismatched tag'),
        (XML.replace('<cba>', '<!DOCTYPE a [<!ENTITY b "c">]><cba>'), 'entities'),
        (BOMB, 'aliases expanded'),
        ('a: &a [*a]', 'nested deeper'),
        ('[' * 5000, 'nested deeper'),
        ('#' * (5 << 20), 'larger than the limit'),
    ],
    ids=lambda item: item[:25] if len(item) < 70 else '',
)
def test_a_bad_file_names_its_place_and_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load(tmp_path, text)
    assert str(caught.value).startswith(str(tmp_path))


def test_yaml_anchors_and_typed_parameters(tmp_path):
    first = '  - &first\n    classifier: {type: "sklearn.svm:SVC", C: 1e2, degree: 2}\n    name'
    config = load(tmp_path, CLEAN.replace('  - name', first) + '  - {<<: *first, name: other}\n')
    expected = {'type': 'sklearn.svm:SVC', 'C': 100.0, 'degree': 2}
    assert config.robot('other').policy.classifier == expected


@pytest.mark.parametrize('count', [0, 1, 3])
def test_a_list_takes_zero_one_or_many_entries(tmp_path, count):
    rules = [f'from{n}:=to{n}' for n in range(count)]
    robot = load(tmp_path, f'{CLEAN}    remap: {rules}\n').robot('rover')
    assert [word for word in robot.ros_args if ':=' in word] == rules


def test_the_xml_example_is_the_yaml_one():
    one, other = (
        Config.load(EXAMPLES / f'driving.{kind}').robot('car') for kind in ('xml', 'yaml')
    )
    assert (one.policy, one.bridge) == (other.policy, other.bridge)


def test_the_shipped_schema_is_current_and_accepts_the_examples():
    shipped = json.loads((EXAMPLES / 'config.schema.json').read_text())
    assert shipped == schema.for_editors(), 'write it anew with python -m cba_bringup.schema'
    for example in EXAMPLES.glob('*.yaml'):
        jsonschema.validate(yaml.safe_load(example.read_text()), shipped)


def test_a_value_must_outlast_the_interval_at_which_it_is_shared(tmp_path):
    team = (EXAMPLES / 'team.yaml').read_text()
    assert load(tmp_path, team).robots
    with pytest.raises(InputError, match='would keep going stale'):
        load(tmp_path, f'{team}    share_interval: 60\n')
