"""Bringing nested data into the form that a JSON Schema describes.

Configuration files are read as text alone, and the schema says what each text means. So an action
named `on` or `1` stays a name, and YAML and XML give the same data.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from cba_learner.errors import InputError, Place, unknown
from cba_learner.text import Names, fold, number, truth

Schema = dict[str, Any]

_WORDS = {
    'array': 'a list',
    'boolean': 'true or false',
    'integer': 'a whole number',
    'number': 'a number',
    'object': 'keys with values',
    'string': 'a text',
}
_COMMA = 'a number has a comma in it; write a decimal point, and no mark for thousands'


class Bare(str):
    """Text that was written without quotes. Where a schema gives no type, its looks decide."""


def record(description: str, required: list[str], **properties: Schema) -> Schema:
    """Describe an object that has these keys and no others."""
    return {
        'description': description,
        'type': 'object',
        'required': required,
        'properties': properties,
        'additionalProperties': False,
    }


def value(kind: str | list[str], description: str, **keywords: Any) -> Schema:
    """Describe a value of one JSON type, or of one of several."""
    return {'type': kind, 'description': description, **keywords}


def seconds(description: str, **keywords: Any) -> Schema:
    """Describe a positive time."""
    return value('number', f'{description}, in seconds.', exclusiveMinimum=0, **keywords)


def conform(data: Any, schema: Schema) -> Any:
    """Return a valid copy of the data with defaults filled in, or name the first fault."""
    import jsonschema  # Slow to import, and most processes validate nothing.

    data = _coerce(data, schema, ())
    error = next(jsonschema.Draft202012Validator(schema).iter_errors(data), None)
    if error is None:
        return data
    shown = f'{error.instance!r:.60}'
    expected: Any = error.validator_value
    match error.validator:
        case 'type':
            kinds = ' or '.join(_WORDS[kind] for kind in _listed(expected))
            cause = f'expected {kinds}, not {shown}'
        case 'enum':
            cause = unknown('value', error.instance, expected)
        case 'minItems' | 'minProperties' | 'minLength':
            cause = 'must not be empty' if expected == 1 else f'needs at least {expected} entries'
        case 'maxItems' | 'maxProperties' | 'maxLength':
            cause = f'is longer than the limit of {expected}'
        case 'pattern':
            cause = f'{shown} is not of the right form. It must match {expected}'
        case _:
            cause = error.message
    raise InputError(cause, tuple(error.absolute_path))


def _coerce(data: Any, schema: Schema, place: Place) -> Any:
    kinds = _listed(schema.get('type', []))
    if isinstance(data, Mapping):
        return _coerce_mapping(data, schema, place)
    if isinstance(data, list | tuple):
        items = schema.get('items', {})
        return [_coerce(item, items, (*place, index)) for index, item in enumerate(data)]
    if isinstance(data, bool) and 'string' in kinds and 'boolean' not in kinds:
        raise InputError(f'expected a name, not {data}; in YAML, put it in quotes', place)
    if isinstance(data, int | float) and 'string' in kinds and 'number' not in kinds:
        return str(data)
    if isinstance(data, str):
        data = _coerce_text(data, kinds, schema.get('enum', []), place)
    if isinstance(data, float) and not math.isfinite(data):
        raise InputError(f'expected a finite number, not {data}', place)
    return data


def _coerce_mapping(data: Mapping[Any, Any], schema: Schema, place: Place) -> dict[str, Any]:
    properties = schema.get('properties', {})
    others = schema.get('additionalProperties', {})
    names, keys = Names('key', properties), list(properties)
    result = {}
    for given, item in data.items():
        index = names.find(given)
        if index is None and item is None and str(given).isdigit():  # YAML splits {a: 0,5} so.
            raise InputError(_COMMA, place)
        if index is None and others is False:
            raise InputError(unknown('key', given, keys), (*place, str(given)))
        key = str(given) if index is None else keys[index]
        if key in result:
            raise InputError('this key is given twice', (*place, key))
        if item is None and index is not None:
            continue
        if index is None and others is True:
            result[key] = item  # Left as written, for a schema that is known only later.
        else:
            result[key] = _coerce(item, properties.get(key, others), (*place, key))
    defaults = {key: sub['default'] for key, sub in properties.items() if 'default' in sub}
    return defaults | result


def _coerce_text(text: str, kinds: list[str], choices: list[str], place: Place) -> Any:
    if (index := Names('value', choices).find(text)) is not None:
        return choices[index]
    if 'string' in kinds:
        return str(text)
    untyped = not kinds and isinstance(text, Bare)
    amount = number(text)
    if amount is not None and (untyped or 'number' in kinds or 'integer' in kinds):
        whole = 'integer' in kinds or (untyped and text.strip().lstrip('+-').isdigit())
        return int(amount) if whole and amount.is_integer() else amount
    if (
        amount is None
        and (untyped or 'number' in kinds)
        and number(text.replace(',', '.')) is not None
    ):
        raise InputError(_COMMA, place)
    if 'boolean' in kinds and truth(text) is not None:
        return truth(text)
    if untyped:
        return {'true': True, 'false': False, 'null': None}.get(fold(text), str(text))
    return str(text)


def _listed(kinds: str | list[str]) -> list[str]:
    return [kinds] if isinstance(kinds, str) else kinds
