"""What the system must provide before a workspace can be built, and how to get it."""

from __future__ import annotations

import ctypes
import importlib.util
import platform
import shutil
import sys
import sysconfig
from pathlib import Path

# Shared libraries that the PyQt5 wheel leaves to the system, and their Debian packages.
QT = {
    'libGL.so.1': 'libgl1',
    'libglib-2.0.so.0': 'libglib2.0-0',
    'libfontconfig.so.1': 'libfontconfig1',
    'libdbus-1.so.3': 'libdbus-1-3',
}
X11 = {
    'libxkbcommon-x11.so.0': 'libxkbcommon-x11-0',
    'libxcb-icccm.so.4': 'libxcb-icccm4',
    'libxcb-image.so.0': 'libxcb-image0',
    'libxcb-keysyms.so.1': 'libxcb-keysyms1',
    'libxcb-randr.so.0': 'libxcb-randr0',
    'libxcb-render-util.so.0': 'libxcb-render-util0',
    'libxcb-shape.so.0': 'libxcb-shape0',
    'libxcb-xfixes.so.0': 'libxcb-xfixes0',
    'libxcb-xinerama.so.0': 'libxcb-xinerama0',
}
LIBRARIES: dict[str, dict[str, str]] = {'build': {}, 'qt': QT, 'x11': QT | X11}


def complaint(needs: str, wheels: bool) -> str:
    """Return one message about everything that is missing, or nothing."""
    if wheels and not _has_wheels():
        return (
            'No ROS 2 is sourced, and its wheels exist only for Linux x86-64 with Python 3.10 to '
            f'3.13. This is {platform.system()} {platform.machine()} with Python '
            f'{platform.python_version()}.\nInstall ROS 2 Jazzy or newer (https://docs.ros.org) '
            'and source its setup.bash, or name another Python in CBA_PYTHON.'
        )
    missing = {}
    if not (shutil.which('cc') and shutil.which('c++') and shutil.which('make')):
        missing['a C++ compiler and make'] = 'build-essential'
    if not Path(sysconfig.get_path('include'), 'Python.h').exists():
        missing["Python's headers"] = 'python3-dev'
    if wheels and not importlib.util.find_spec('ensurepip'):
        missing["Python's venv"] = 'python3-venv'
    if not wheels and not shutil.which('colcon'):
        missing['colcon'] = 'python3-colcon-common-extensions'
    if packages := [package for name, package in LIBRARIES[needs].items() if not _loads(name)]:
        missing["Qt's libraries"] = ' '.join(packages)
    if not missing:
        return ''
    return (
        f'Missing: {", ".join(missing)}. On Debian or Ubuntu:\n'
        f'  sudo apt-get install {" ".join(missing.values())}'
    )


def _has_wheels() -> bool:
    system = (platform.system(), platform.machine(), platform.libc_ver()[0])
    return system == ('Linux', 'x86_64', 'glibc') and (3, 10) <= sys.version_info[:2] <= (3, 13)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
