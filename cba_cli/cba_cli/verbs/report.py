"""cba report"""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from cba_bringup.config import Config
from cba_learner import plugins
from cba_learner.errors import InputError
from cba_learner.store import Store

if TYPE_CHECKING:
    from cba_learner.policy import Policy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('file', type=Path, help='a configuration, or one store')
    parser.add_argument('-o', '--output', type=Path, required=True, help='the page to write')


def run(arguments: argparse.Namespace) -> None:
    from cba_cli.report.page import page

    source, output = arguments.file, arguments.output
    if output.suffix.lower() not in ('.html', '.htm'):
        raise InputError(f"{output}: the page's name must end in .html")
    if source.suffix.lower() in ('.yaml', '.yml', '.xml', '.json'):
        policies = {name: one.read() for name, one in Config.load(source).policies.items()}
    else:
        policies = {source.stem: _from_store(source)}
    text = page(policies)
    try:
        output.write_text(text, encoding='utf-8')
    except OSError as error:
        raise InputError(f'{output}: {error.strerror}') from None
    print(f'Wrote {output}')


def _from_store(path: Path) -> Policy:
    from cba_learner.policy import Policy

    with Store(path) as store:
        run = None if store.blank else store.last_run()
    if run is None:
        raise InputError(f'{path}: nothing has been stored yet')
    task, configuration, seed = run
    choices = [configuration.get(key) for key in ('classifier', 'ask')]
    for what, choice in zip(('classifier', 'rule for asking'), choices, strict=True):
        # A store may come from anyone, so it never names code to import.
        name = plugins.split(choice)[0] if isinstance(choice, str | Mapping) else None
        if name and name.casefold() not in plugins.registered(what):
            raise InputError(
                f'{path} was taught with the {what} {name!r:.60}; give its configuration'
            )
    return Policy(task, *choices, seed=seed, log=path, read_only=True)
