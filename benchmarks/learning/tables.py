"""The benchmark's output: Markdown tables, ready for the documentation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table."""
    lines = [header, ['---'] * len(header), *rows]
    print(f'## {title}\n')
    print(
        *(f'| {" | ".join(map(str, line))} |' for line in lines), sep='\n', end='\n\n', flush=True
    )
