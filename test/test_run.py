"""./run, and the packages' manifests."""

import ast
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import prerequisites

ROOT = Path(__file__).parent.parent
ROSDEP = {
    'sklearn': 'python3-sklearn',
    **{
        name: f'python3-{name}'
        for name in ['defusedxml', 'jsonschema', 'numpy', 'pyqtgraph', 'rich', 'scipy', 'yaml']
    },
}
EXTRAS = {'gymnasium', 'rosbags'}
needs_run = pytest.mark.skipif(
    'CBA_ROS' not in os.environ, reason='these tests were not started by ./run'
)


@needs_run
def test_run_keeps_the_folder_the_output_the_status_and_signals(tmp_path):
    def run(script):
        return subprocess.run(
            [ROOT / 'run', 'sh', '-c', script], cwd=tmp_path, stdout=subprocess.PIPE, text=True
        )

    done = run('pwd; exit 7')
    assert (done.stdout, done.returncode) == (f'{tmp_path}\n', 7)
    assert run('kill -TERM $$').returncode == -signal.SIGTERM


@needs_run
def test_run_loads_no_library_from_the_current_folder():
    environment = {key: value for key, value in os.environ.items() if key != 'LD_LIBRARY_PATH'}
    command = [ROOT / 'run', 'printenv', 'LD_LIBRARY_PATH']
    folders = subprocess.check_output(command, env=environment, text=True).strip().split(':')
    assert all(map(os.path.isabs, folders))


def test_missing_prerequisites_give_one_install_line(monkeypatch):
    monkeypatch.setattr(shutil, 'which', lambda name: name == 'colcon')
    monkeypatch.setitem(prerequisites.LIBRARIES, 'qt', {'libmissing.so.1': 'libmissing1'})
    complaint = prerequisites.complaint('qt', wheels=False)
    assert complaint.endswith('\n  sudo apt-get install build-essential libmissing1')


def test_a_platform_without_wheels_is_told_what_to_install(monkeypatch):
    monkeypatch.setattr(platform, 'machine', lambda: 'aarch64')
    complaint = prerequisites.complaint('build', wheels=True)
    assert 'aarch64' in complaint and 'Install ROS 2 Jazzy' in complaint


@pytest.mark.parametrize(
    'manifest', sorted(ROOT.glob('*/package.xml')), ids=lambda path: path.parent.name
)
def test_a_manifest_lists_all_that_its_package_imports(manifest):
    package = ElementTree.parse(manifest).getroot()
    name = package.findtext('name')
    listed = {tag.text for tag in package if tag.tag in ('depend', 'exec_depend')}
    imported = set()
    for source in (manifest.parent / name).rglob('*.py'):
        for node in ast.walk(ast.parse(source.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition('.')[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition('.')[0])
    needed = {ROSDEP.get(module, module) for module in imported - sys.stdlib_module_names - EXTRAS}
    assert needed - {name} - listed == set()
