"""A file's text, and the way from an offset back to the file as saved."""

import os
import re
import stat
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from talklint.model.errors import Unreadable
from talklint.model.span import Edit, gaps
from talklint.text.sharing import when_free

MAX_FILE_BYTES = 8 * 1024 * 1024
BOM = "\ufeff"
_WAIT_SECONDS = 2
_LINE_END = re.compile(r"\r\n?|\n")


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            # If it can't be listed, that is the more useful cause.
            os.scandir(path).close()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not-a-file")
        _check_size(status.st_size)
        with when_free(lambda: open(path, "rb", buffering=0), _WAIT_SECONDS) as file:
            return file.read()
    except OSError as error:
        raise Unreadable("cannot-open", error.strerror) from error


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable("too-large", MAX_FILE_BYTES >> 20)


def encode(text: str) -> bytes:
    """Keep lone surrogates, so that decoding reports them like any other bad byte."""
    return text.encode("utf-8", "surrogatepass")


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def spliced(text: str, edits: Sequence[Edit]) -> str:
    """`text` with these edits, which are in order."""
    kept = (text[start:end] for start, end in gaps(0, len(text), edits))
    return next(kept) + "".join(edit.text + after for edit, after in zip(edits, kept, strict=True))


class Source:
    def __init__(self, data: bytes) -> None:
        _check_size(len(data))
        try:
            self.raw = data.decode("utf-8")
        except UnicodeDecodeError as error:
            cause = "cut-off" if error.reason == "unexpected end of data" else "not-utf8"
            raise Unreadable(cause, line=len(data[: error.start + 1].splitlines())) from error
        if b"\0" in data:
            raise Unreadable("binary")
        self.text = with_lf(self.raw.removeprefix(BOM))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines[:-1])]

    @cached_property
    def _raw_line_starts(self) -> list[int]:
        return [int(self.raw.startswith(BOM)), *(end.end() for end in _LINE_END.finditer(self.raw))]

    @cached_property
    def _line_end(self) -> str:
        """The line end that the file uses most."""
        crlf = self.raw.count("\r\n")
        uses = {"\n": self.raw.count("\n") - crlf, "\r\n": crlf, "\r": self.raw.count("\r") - crlf}
        return max(uses, key=uses.__getitem__)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        return self._lines[number - 1]

    def _raw_offset(self, offset: int) -> int:
        line, column = self.position(offset)
        return self._raw_line_starts[line - 1] + column - 1

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file with these edits, which must not overlap. Every other byte stays."""
        in_order = sorted(edits, key=lambda edit: (edit.start, edit.end))
        raw = [
            Edit(self._raw_offset(start), self._raw_offset(end), text.replace("\n", self._line_end))
            for start, end, text in in_order
        ]
        return encode(spliced(self.raw, raw))
