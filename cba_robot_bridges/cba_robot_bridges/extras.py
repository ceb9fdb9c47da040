"""Libraries that only some bridges need."""

from __future__ import annotations

from importlib.util import find_spec

from cba_learner.errors import InputError


def need(library: str, purpose: str) -> None:
    """Say how to get an optional library, if it is absent. This does not import it."""
    if find_spec(library) is None:
        raise InputError(f'{purpose} needs an optional library: python -m pip install {library}')
