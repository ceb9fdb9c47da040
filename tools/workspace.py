"""Build the workspace that ./run enters: workspace.py DIRECTORY NEEDS FINGERPRINT."""

from __future__ import annotations

import fcntl
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import prerequisites

ROOT = Path(__file__).resolve().parent.parent
REQUIREMENTS = ROOT / 'tools' / 'requirements.txt'
LOOPBACK = ROOT / 'cba_learner' / 'cba_learner' / 'ros' / 'loopback.xml'
SEARCH_PATHS = ('PATH', 'PYTHONPATH', 'LD_LIBRARY_PATH', 'AMENT_PREFIX_PATH', 'CMAKE_PREFIX_PATH')


def main(workspace: Path, needs: str, fingerprint: str) -> None:
    wheels = os.environ['CBA_ROS'] == 'wheels'
    if complaint := prerequisites.complaint(needs, wheels):
        print(complaint)
        sys.exit(2)
    workspace.mkdir(parents=True, exist_ok=True)
    (workspace / 'COLCON_IGNORE').touch()
    with open(workspace / 'lock', 'w') as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _holds(workspace / 'ready-build', fingerprint):
            for stamp in workspace.glob('ready-*'):
                stamp.unlink()
            underlay = _install_wheels(workspace / 'venv') if wheels else ''
            _build(workspace, underlay, wheels)
            (workspace / 'environment.sh').write_text(underlay + _overlay(workspace / 'install'))
        for level in {'build', needs}:
            (workspace / f'ready-{level}').write_text(fingerprint)


def _install_wheels(venv: Path) -> str:
    """Install the pinned wheels, and return the shell lines that enter their environment."""
    wanted = f'{venv}\n{REQUIREMENTS.read_text()}'
    if not _holds(venv / 'installed', wanted):
        print('Installing ROS 2 Jazzy and the Python libraries (once, about a minute)', flush=True)
        for stale in (venv, venv.parent / 'build', venv.parent / 'install'):
            shutil.rmtree(stale, ignore_errors=True)
        python = venv / 'bin' / 'python'
        _call(sys.executable, '-m', 'venv', venv)
        _call(python, '-m', 'pip', 'install', '--no-deps', '--require-hashes', '-r', REQUIREMENTS)
        _repair_include_paths(venv)
        (venv / 'installed').write_text(wanted)
    libraries = [venv / 'lib', *sorted(venv.glob('lib/python*/site-packages/ros_*.libs'))]
    return (
        _prepend('PATH', str(venv / 'bin'))
        + _prepend('AMENT_PREFIX_PATH', str(venv))
        + _prepend('CMAKE_PREFIX_PATH', str(venv))
        + _prepend('LD_LIBRARY_PATH', os.pathsep.join(map(str, libraries)))
        # The wheels otherwise restart every interpreter once, to set that library path.
        + 'export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1 ROS_DISTRO=jazzy ROS_VERSION=2\n'
        + 'export ROS_PYTHON_VERSION=3\n'
        + 'if [ "${CBA_NETWORK:-}" != 1 ]; then\n'
        + '  export ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT\n'
        + f'  export FASTRTPS_DEFAULT_PROFILES_FILE={shlex.quote(str(LOOPBACK))}\n'
        + '  unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER ROS_LOCALHOST_ONLY\n'
        + 'fi\n'
    )


def _repair_include_paths(venv: Path) -> None:
    """Point the wheels' CMake files, which name their builder's folders, at this Python's."""
    query = 'import numpy, sysconfig; print(numpy.get_include(), sysconfig.get_path("include"), '
    numpy, python = _call(venv / 'bin' / 'python', '-c', query + 'sep="\\n")').splitlines()
    for file in venv.glob('share/*/cmake/*.cmake'):
        text = file.read_text()
        if '/opt/python/' in text:
            builders = r'/opt/python/[^";]*'
            file.write_text(re.sub(builders, lambda m: numpy if 'numpy' in m[0] else python, text))


def _build(workspace: Path, underlay: str, wheels: bool) -> None:
    print('Building the packages with colcon', flush=True)
    packages = sorted(str(manifest.parent) for manifest in ROOT.glob('*/package.xml'))
    python = workspace / 'venv' / 'bin' / 'python' if wheels else sys.executable
    colcon = [
        *('colcon', 'build', '--merge-install', '--symlink-install', '--paths', *packages),
        *('--cmake-args', '-DBUILD_TESTING=OFF', '-DCMAKE_BUILD_TYPE=Release'),
        f'-DPython3_EXECUTABLE={python}',
    ]
    _call('bash', '-c', f'{underlay}cd {shlex.quote(str(workspace))} && {shlex.join(colcon)}')


def _overlay(install: Path) -> str:
    """Return what colcon's setup script adds to the environment; sourcing it each time is slow."""
    script = f'source {shlex.quote(str(install / "local_setup.bash"))} && env -0'
    listing = _call('env', '-i', f'PATH={os.defpath}', shutil.which('bash') or '', '-c', script)
    variables = dict(entry.split('=', 1) for entry in listing.split('\0') if entry)
    variables['PATH'] = str(install / 'bin')
    return ''.join(_prepend(name, variables[name]) for name in SEARCH_PATHS if name in variables)


def _prepend(variable: str, value: str) -> str:
    # An empty entry would put the current folder on the path.
    value = os.pathsep.join(filter(None, value.split(os.pathsep)))
    return f'export {variable}={shlex.quote(value)}"${{{variable}:+:${variable}}}"\n'


def _holds(file: Path, text: str) -> bool:
    return file.exists() and file.read_text() == text


def _call(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f'{done.stdout}{done.stderr}\nSet-up failed; the cause is above.')
    return done.stdout


if __name__ == '__main__':
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3])
