"""The report's text and layout. All that users wrote passes through `escape`."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from html import escape

from cba_cli.report import charts
from cba_learner import display
from cba_learner.policy import Policy
from cba_learner.review import Inspector

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 1040px; margin: 1.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { border-top: 1px solid #8886; padding-top: .6em }
h3 { margin: .9em 0 .3em } p, ul { margin: .3em 0 } .note { opacity: .75; font-size: .9em }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr));
        gap: 0 2em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .15em .6em .15em 0; border-bottom: 1px solid #8884 }
th:last-child, td:last-child { text-align: right } th { white-space: nowrap }
td + td { overflow-wrap: normal }
svg { font-size: 12px; fill: currentColor }
.mark { font-size: 9px; stroke: #222; stroke-width: .5; text-anchor: middle }
.mark, .region { dominant-baseline: central }
.region { font-weight: bold; fill: #000; stroke: #fff; stroke-width: 4; paint-order: stroke }
"""


def page(policies: Mapping[str, Policy]) -> str:
    """Return the page for some policies, by name."""
    sections = ''.join(_section(name, policy) for name, policy in policies.items())
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>How teaching went</title><style>{_STYLE}</style></head><body>{charts.HATCH}'
        f'<h1>How teaching went</h1><p class="note">As of {display.moment(time.time())}</p>'
        f'{sections}</body></html>\n'
    )


def _section(name: str, policy: Policy) -> str:
    policy.refresh()
    store, learner, task = policy.ledger.store, policy.learner, policy.task
    inspector = Inspector(store)
    heading = f'<h2>{escape(name)}: {escape(task.name)}</h2>'
    rules = inspector.rules(learner)
    if rules is None:
        return f'{heading}<p>Nothing has been taught yet.</p>'
    progress = inspector.progress(learner)
    evidence = ''.join(f'<li>{escape(line)}</li>' for line in progress['evidence'])
    autonomy = charts.curve(progress['autonomy'], progress['steps'], 'steps taken alone', top=1)
    error = charts.curve(progress['error'], progress['steps'], 'estimated error')
    nothing = '<p class="note">The event log has none.</p>'

    measured = sorted(rules['features'], key=lambda feature: not task.feature(feature).continuous)
    found = inspector.map(learner, measured[0], measured[:2][-1])
    legend = ', '.join(f'{charts.mark(i)} {action}' for i, action in enumerate(task.action_names))
    held = f' Held: {display.state(found["held"])}.' * bool(found['held'])
    caption = f'Hatched: where it asks. Demonstrations: {legend}.{held}'
    listed = [(when, action, f'{share:.0%}') for when, action, share in rules['rules']]
    agreement = (
        f'These rules agree with the policy in {rules["agreement"]:.1%} of {rules["checked"]:,} '
        'states near its demonstrations, which they were not made from.'
    )
    by_action = dict.fromkeys(task.action_names, 0) | store.counts('action')
    cells = {
        'Autonomy': autonomy if progress['autonomy'] else nothing,
        'Estimated error': error if progress['error'] else nothing,
        'The policy': f'{charts.policy_map(found, task.action_names)}{_note(caption)}',
        'Roughly what it does': _table(('When', 'Action', 'States'), listed) + _note(agreement),
        'By action': _counts('Action', by_action),
        'By robot': _counts('Robot', store.counts('robot')),
    }
    grid = ''.join(f'<div><h3>{title}</h3>{content}</div>' for title, content in cells.items())
    verdict = f'<p><strong>{escape(progress["verdict"])}</strong></p><ul>{evidence}</ul>'
    return f'{heading}{verdict}<div class="grid">{grid}</div>'


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _counts(what: str, counts: dict[str, int]) -> str:
    rows = [(name or 'unnamed', f'{count:,}') for name, count in counts.items()]
    return _table((what, 'Demonstrations'), rows)


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f'<tr>{"".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)}</tr>'

    return f'<table>{line("th", header)}{"".join(line("td", row) for row in rows)}</table>'
