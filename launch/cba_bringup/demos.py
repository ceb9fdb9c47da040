"""Giving a demo a configuration file, like any user's."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import yaml

from cba_bringup.config import Config
from cba_lci.demo import Demo
from cba_learner import plugins
from cba_learner.errors import InputError

_HEADER = '# Written anew at each start of the demo. To change it, make a copy for cba up.\n'


def find(name: str) -> Demo:
    """Look up a demo."""
    return plugins.load('demo', name)()


def home(name: str) -> Path:
    """Return the folder in which a demo keeps what a person has taught it."""
    return Path(os.environ.get('ROS_HOME') or '~/.ros', 'cba', plugins.find('demo', name).name)


def write(content: dict[str, Any], folder: Path) -> Config:
    """Write a configuration into a folder, where its stores then lie too, and load it."""
    path = folder.expanduser() / 'demo.yaml'
    text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)
    try:
        if path.exists() and not path.read_bytes().startswith(_HEADER.encode()):
            raise InputError(f'{path} is not a file of a demo, and would be overwritten')
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_HEADER + text, encoding='utf-8')
    except OSError as error:
        raise InputError(f'{path}: {error.strerror}') from None
    return Config.load(path)
