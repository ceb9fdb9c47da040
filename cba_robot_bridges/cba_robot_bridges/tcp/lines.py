"""Cutting a stream of bytes into lines, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator

LONGEST_LINE = 1 << 20
TOO_LONG = f'a line is longer than the limit of {LONGEST_LINE >> 20} MB'


class Lines:
    """Gives the same lines however the stream was cut into reads."""

    def __init__(self) -> None:
        self._partial = bytearray()
        self._overlong = False
        self._skip = 0

    def skip(self, size: int) -> None:
        """Drop so many raw bytes after the line that was given last."""
        self._skip = size

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        """Give each line that ends in this data, and None once for a line that is too long."""
        start = 0
        while start < len(data):
            if self._skip:
                skipped = min(self._skip, len(data) - start)
                start, self._skip = start + skipped, self._skip - skipped
                continue
            newline = data.find(b'\n', start)
            end = len(data) if newline < 0 else newline
            if not self._overlong:
                self._partial += data[start:end]
                if len(self._partial) > LONGEST_LINE:
                    self._partial, self._overlong = bytearray(), True
                    yield None
            start = end + 1
            if newline >= 0:
                line, self._partial, self._overlong = self._partial.strip(), bytearray(), False
                if line:
                    yield bytes(line)


def printable(text: str) -> str:
    """Make a peer's words fit for a status or a terminal."""
    return ''.join(letter if letter.isprintable() else '?' for letter in text[:200])
