"""Reading YAML and XML into the same nested texts, with the line of each."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler

import yaml
from defusedxml import DefusedXmlException, sax

from cba_learner.errors import InputError, Place
from cba_learner.schema import Bare
from cba_learner.text import fold, read_text

LARGEST_FILE = 4 << 20
MOST_VALUES = 300_000
DEEPEST = 40

# XML allows nothing before its declaration, so pasted blank lines are moved behind it.
_DECLARATION = re.compile(r'\A(\s+)(<\?xml[^>]*>)')


@dataclass
class Document:
    """A file's content. No text has been given a type yet."""

    path: Path
    data: Any = None
    _lines: dict[Place, int] = field(default_factory=dict)
    _visited: int = 0

    @classmethod
    def read(cls, path: Path) -> Document:
        """Read XML if the file's name ends in .xml, and otherwise YAML."""
        document, text = cls(path), read_text(path, LARGEST_FILE)
        try:
            if path.suffix.lower() == '.xml':
                tree = _Tree()
                sax.parse(
                    io.StringIO(_DECLARATION.sub(r'\2\1', text, count=1)), tree, forbid_dtd=True
                )
                document.data = document._from_xml(tree.open[0].children[0], ())
            elif root := yaml.compose(text, yaml.SafeLoader):
                document.data = document._from_yaml(root, ())
        except SAXParseException as error:
            raise InputError(f'{path}:{error.getLineNumber()}: {error.getMessage()}') from None
        except DefusedXmlException:
            raise InputError(f'{path}: XML entities and document types are not allowed') from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            cause = ', '.join(filter(None, (error.context, error.problem)))
            shown = ''.join(text.split('\n')[line - 1 : line])
            raise InputError(f'{path}:{line}: {cause}, at {shown!r:.100}') from None
        except yaml.YAMLError as error:
            raise InputError(f'{path}: {str(error).splitlines()[0]}') from None
        except RecursionError:
            raise InputError(f'{path}: nested deeper than the limit of {DEEPEST}') from None
        if document.data is None:
            raise InputError(f'{path}: the file is empty')
        return document

    def located(self, error: InputError) -> InputError:
        """Put the file and line before an error that has a place in this document."""
        place = _folded(error.place)
        while place and place not in self._lines:
            place = place[:-1]
        return InputError(f'{self.path}:{self._lines.get(place, 1)}: {error}')

    def _visit(self, place: Place, line: int) -> None:
        self._visited += 1
        self._lines.setdefault(_folded(place), line)
        if len(place) > DEEPEST:
            raise RecursionError
        if self._visited > MOST_VALUES:
            raise InputError(f'{self.path}: more than {MOST_VALUES:,} values, aliases expanded')

    def _mapping(self, place: Place, pairs: list[tuple[str, int, Any]], convert: Any) -> Any:
        mapping = {}
        for key, line, item in pairs:
            if key in mapping:
                raise InputError(f'{self.path}:{line}: the key {key!r} is given twice')
            self._visit((*place, key), line)
            mapping[key] = convert(item, (*place, key))
        return mapping

    def _from_yaml(self, node: Any, place: Place) -> Any:
        line = node.start_mark.line + 1
        self._visit(place, line)
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _bare(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self._from_yaml(item, (*place, i)) for i, item in enumerate(node.value)]
        if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise InputError(f'{self.path}:{line}: a key must be plain text')
        pairs = [(key.value, key.start_mark.line + 1, item) for key, item in node.value]
        mapping = self._mapping(place, pairs, self._from_yaml)
        merged = mapping.pop('<<', [])
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise InputError(f'{self.path}:{line}: << takes keys with values')
            mapping = base | mapping
        return mapping

    def _from_xml(self, element: _Element, place: Place) -> Any:
        """An attribute or a child is a key. Children named `item`, or as the singular of their
        parent, make a list."""
        self._visit(place, element.line)
        text, children = element.text.strip(), element.children
        if not children:
            return _bare(text)
        if text:
            raise InputError(f'{self.path}:{element.line}: stray text {text[:40]!r}')
        parent = fold(element.tag)
        if all(fold(child.tag) == 'item' or f'{fold(child.tag)}s' == parent for child in children):
            return [self._from_xml(child, (*place, i)) for i, child in enumerate(children)]
        return self._mapping(place, [(c.tag, c.line, c) for c in children], self._from_xml)


@dataclass
class _Element:
    tag: str
    line: int
    text: str = ''
    children: list[_Element] = field(default_factory=list)


class _Tree(ContentHandler):
    """Collects elements with their lines, which ElementTree does not keep."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element('', 0)]

    def startElement(self, name: str, attrs: Any) -> None:
        line = self._locator.getLineNumber()  # type: ignore[attr-defined]
        own = [(k, v) for k, v in attrs.items() if not k.startswith(('xmlns', 'xsi:', 'xml:'))]
        element = _Element(name, line, children=[_Element(key, line, text) for key, text in own])
        self.open[-1].children.append(element)
        self.open.append(element)

    def characters(self, content: str) -> None:
        self.open[-1].text += content

    def endElement(self, name: str) -> None:
        self.open.pop()


def _bare(text: str) -> Bare | None:
    return None if text in ('', '~') else Bare(text)


def _folded(place: Place) -> Place:
    return tuple(key if isinstance(key, int) else fold(key) for key in place)
