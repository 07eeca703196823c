"""Dings whose keys are in no YAML block, but in a list, a table or plain lines. Unseen, they would pass any check."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.inbox.block import KEYS
from talklint.formats.inbox.model import BlockFault, Ding
from talklint.model.span import Span, gaps
from talklint.text.markdown import closed_fences, comments, overwrite

# - replied: true, **replied**：true, | replied | true |
_KEY_LINE = re.compile(rf"^(?:[-*+|] )?[*`]*+({'|'.join(KEYS)})[*`]*+ ?[:：|][*` ]*+(.*)\n*+", re.MULTILINE)


def loose_dings(text: str, dings: Sequence[Ding]) -> Iterator[Ding]:
    for offset, end in gaps(0, len(text), dings):
        if "replied" in (gap := text[offset:end]):
            fences = closed_fences(gap)
            gap = overwrite(overwrite(gap, comments(gap, fences), " "), fences, " ")
            for lines in _runs(gap):
                span = Span(offset + lines[0].start(), offset + lines[-1].end(2))
                fields = {line[1]: line[2].strip("*`| ") for line in lines}
                fault = BlockFault(span.start, offset + lines[0].end(2), "loose-keys")
                ding = Ding(*span, None, span, fields, "", Span(span.end, span.end), None, (), fault)
                # A legend of the keys has words where a ding has a flag.
                if ding.sender and ding.flag("replied") is not None:
                    yield ding


def _runs(text: str) -> list[list[re.Match[str]]]:
    runs: list[list[re.Match[str]]] = []
    for line in _KEY_LINE.finditer(text):
        if not runs or runs[-1][-1].end() < line.start():
            runs.append([])
        runs[-1].append(line)
    return runs
