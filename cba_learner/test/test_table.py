import csv
import io

import pytest

from cba_learner import Demonstration, InputError, Policy, Task, table

TASK = Task.from_dict(
    {
        'features': [
            'front',
            {'name': 'côté', 'type': 'discrete', 'values': ['left', 'right']},
            {'name': 'bumped', 'type': 'boolean', 'optional': True},
        ],
        'actions': ['on', 'no', '1'],
    }
)
CLEAN = 'front,côté,bumped,action\n1.5,left,false,on\n0.25,right,true,no\n-2.0,left,,1\n'


def read(tmp_path, content, task=TASK):
    path = tmp_path / 'rows.csv'
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(table.read(path, task)) if task else table.read_log(path)[1]


def pairs(rows):
    return [(list(row.state.values()), row.action) for row in rows]


SAVED = {
    'byte-order mark': '\ufeff' + CLEAN,
    'CRLF': CLEAN.replace('\n', '\r\n'),
    'semicolons and decimal commas': CLEAN.replace(',', ';').replace('.', ','),
    'tabs': CLEAN.replace(',', '\t'),
    'spaces': CLEAN.replace(',', ' , '),
    'empty rows': CLEAN.replace('\n', '\n\n,,,\n'),
    'a title': 'Lesson 1, morning\n\n' + CLEAN,
    'a separator hint': 'sep=;\n' + CLEAN.replace(',', ';'),
    'an empty last column': CLEAN.replace('\n', ',\n'),
    'a repeated header': CLEAN.replace('no\n', 'no\nfront,côté,bumped,action\n'),
    'quotes': CLEAN.replace('1.5', '"1,5"').replace('left', '"left"'),
}


@pytest.mark.parametrize('form', SAVED)
@pytest.mark.parametrize('task', [TASK, None], ids=['import', 'replay'])
def test_a_file_as_people_save_it(tmp_path, form, task):
    expected = [
        ([1.5, 'left', False], 'on'),
        ([0.25, 'right', True], 'no'),
        ([-2.0, 'left', None], '1'),
    ]
    assert pairs(read(tmp_path, SAVED[form], task)) == expected


@pytest.mark.parametrize(
    'content',
    [
        CLEAN.upper(),
        CLEAN.replace('ô', 'o\u0302'),
        CLEAN.replace('false', 'No').replace('true', '1').replace(',1\n', ',1.0\n'),
        ''.join(
            ','.join([str(n), *line.split(',')[::-1]]) + '\n'
            for n, line in enumerate(CLEAN.split())
        ),
    ],
)
def test_names_and_columns_are_matched_loosely(tmp_path, content):
    assert pairs(read(tmp_path, content)) == pairs(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ('content', 'cause'),
    [
        ('', 'empty'),
        (CLEAN.replace('front', 'frnt'), "did you mean 'front'"),
        (CLEAN.replace('0.25', 'NaN'), ":3: feature 'front' must be a finite number"),
        (CLEAN.replace('0.25', '0,25'), ':3: expected 4 values, not 5'),
        (CLEAN.replace('0.25', '"1,250"'), 'thousands or decimals'),
        (
            CLEAN.replace(',', ';').replace('1.5', '1,5').replace('0.25', '1.250'),
            'thousands or decimals',
        ),
        (CLEAN.replace(',no', ',fly'), ":3: unknown action 'fly'"),
        (CLEAN.replace(',no', ''), ':3: expected 4 values, not 3'),
        (CLEAN.encode('cp1252'), 'save the file as UTF-8'),
    ],
)
def test_a_bad_file_names_its_line_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_log_needs_no_header(tmp_path):
    rows = read(tmp_path, '1.5,2,go\r\n0.5,3,turn\r\n0.7,3,turn\r\n', task=None)
    assert pairs(rows) == [([1.5, 2.0], 'go'), ([0.5, 3.0], 'turn'), ([0.7, 3.0], 'turn')]


def test_exported_text_is_no_formula_and_imports_back_unchanged(tmp_path):
    texts = ['=1+1', '+a', '-b', '@c', "'=d", "'e", '?', ' f', 'g ', 'h,"i"\nj', 'k;l', 'é']
    features = [{'name': '=x', 'type': 'discrete', 'values': texts}, 'y']
    task = Task.from_dict({'features': features, 'actions': texts})
    rows = [Demonstration({'=x': text, 'y': -0.1}, text) for text in texts]
    rows.append(Demonstration({'y': 1e-300}, texts[0]))
    table.write(exported := io.StringIO(), task, rows)
    cells = {cell for row in csv.reader(io.StringIO(exported.getvalue())) for cell in row}
    assert {cell for cell in cells if cell[0] in '=+-@'} == {'-0.1'}
    assert pairs(read(tmp_path, exported.getvalue(), task)) == pairs(rows)


def test_an_import_is_all_or_nothing_and_never_doubles(tmp_path):
    policy, rows = Policy(TASK), read(tmp_path, CLEAN + CLEAN.split()[1])
    with pytest.raises(InputError):
        policy.add([*rows, Demonstration({}, 'fly', 'imported')])
    assert len(policy) == 0
    for _ in range(2):
        policy.add(read(tmp_path, CLEAN + CLEAN.split()[1]))
    assert len(policy) == 4
