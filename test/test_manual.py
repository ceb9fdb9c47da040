"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from cba_bringup.config import Config
from cba_cli.main import parse
from cba_sim_driving.highway import TASK
from rig import cba, unique

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / 'README.md', *ROOT.glob('*/README.md'), *ROOT.glob('docs/**/*.md')])
every_page = pytest.mark.parametrize('page', PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf'^```{language}\n(.*?)^```', (ROOT / page).read_text(), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, 'sh') for line in block.splitlines())
    found = (re.match(r'(?:\./run )?cba ([^>|&]*)', line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def run_python(program, folder):
    done = subprocess.run(
        [sys.executable, '-c', program], cwd=folder, capture_output=True, text=True, timeout=100
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@every_page
def test_links_configurations_and_commands(page, tmp_path):
    for target, anchor in re.findall(r'\]\((?!http)([^)#]*)#?([^)]*)\)', page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r'^#+ (.*)', linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r'[^\w -]', '', text).replace(' ', '-') for text in headings]
    for language in ('yaml', 'xml'):
        for text in blocks(page, language):
            if re.search(r'^(tasks:.*^robots:|<cba>)', text, re.M | re.S):
                (tmp_path / f'robots.{language}').write_text(text)
                assert Config.load(tmp_path / f'robots.{language}').robots
    for words in commands(page):
        assert parse(words).verb == words[0]


def test_from_a_configuration_to_a_policy_without_ros(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path('robots.yaml').write_text(blocks('docs/configuration.md', 'yaml')[0])
    Path('robots.xml').write_text(blocks('docs/configuration.md', 'xml')[0])
    assert Config.load('robots.yaml').policies == Config.load('robots.xml').policies
    Path('lesson.csv').write_text(blocks('docs/store.md', 'csv')[0])
    for words in commands('docs/store.md') + commands('docs/window.md'):
        assert (done := cba(*words)).returncode == 0, done.stderr
    assert 'turn_left' in Path('page.html').read_text()
    assert (
        run_python(blocks('docs/robots/without-teacher.md', 'python')[0], tmp_path) == 'forward\n'
    )


def test_the_python_page(rig, tmp_path):
    alone, teaching = blocks('docs/python.md', 'python')
    run_python(alone, tmp_path)
    name = unique('car')
    rig.write({'name': name, 'bridge': {'type': 'driving'}}, task=TASK)
    rig.up()
    run_python(teaching.replace("'car'", repr(name)), tmp_path)
    assert [one.kind for one in rig.stored(name)] == ['requested']
