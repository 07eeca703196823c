"""A ding's YAML block."""

import re
from functools import lru_cache
from typing import Any

from talklint.formats.inbox.model import BlockFault, Ding, Inbox
from talklint.model.span import Edit, Span
from talklint.text import yaml

KEYS = ("from_persona", "to_persona", "ding_id", "ding_at", "session_context", "expects_reply", "replied")
MAX_BLOCK_CHARACTERS = 65536
_BOOLEAN_KEYS = frozenset(("expects_reply", "replied"))
# persona_ding.py puts the context between quotes without escaping it.
_UNESCAPED_CONTEXT = r'(?ms)^session_context: ("(.*)")[ \t]*\n(?=expects_reply:)'
# The same on one line, wherever a hand has moved it to
_UNESCAPED_CONTEXT_LINE = r'(?m)^session_context: ("(.*)")[ \t]*$'
# replied：false, replied:false
_MISTYPED_COLON = rf"(?m)^({'|'.join(KEYS)})(?:[ \t]*：|:(?=[^ \t\n]))"


@lru_cache(maxsize=2048)
def _load(block: str) -> Any:
    # A writer reads an inbox before and after its edit, and an editor on every keystroke.
    return yaml.load(block, _BOOLEAN_KEYS)


def read_block(text: str, block: Span) -> tuple[dict[str, Any], BlockFault | None]:
    source = text[block.start : block.end]
    if len(source) > MAX_BLOCK_CHARACTERS:
        return {}, BlockFault(block.start, block.start, "too-long", str(MAX_BLOCK_CHARACTERS))
    try:
        fields = _load(source)
        if isinstance(fields, dict):
            return dict(fields), None
        error = yaml.YamlError("syntax", "expected `key: value` lines", 0)
    except yaml.YamlError as raised:
        error = raised
    return salvage(source), _fault(source, block.start, error)


def salvage(source: str) -> dict[str, Any]:
    """Enough of a broken block to name the ding, to find its signature and to tell whether it waits."""
    return dict(re.findall(rf"(?m)^({'|'.join(KEYS)}): *(\S+)", source))


def _fault(source: str, offset: int, error: yaml.YamlError) -> BlockFault:
    if repair := _requoted_context(source):
        start, end = offset + repair.start, offset + repair.end
        return BlockFault(start, end, "context", repair=Edit(start, end, repair.text))
    if error.cause == "syntax" and (key := re.search(_MISTYPED_COLON, source)):
        return BlockFault(offset + key.start(), offset + key.end(), "colon", key[1])
    at = min(error.offset, max(len(source) - 1, 0))
    line_end = source.find("\n", at)
    line_start = source.rfind("\n", 0, at) + 1
    return BlockFault(offset + line_start, offset + max(line_end, line_start), error.cause, error.detail)


def _requoted_context(source: str) -> Edit | None:
    context = re.search(_UNESCAPED_CONTEXT, source) or re.search(_UNESCAPED_CONTEXT_LINE, source)
    if context is None:
        return None
    edit = Edit(*context.span(1), yaml.quoted(context[2]))
    try:
        _load(source[: edit.start] + edit.text + source[edit.end :])
    except yaml.YamlError:
        return None
    return edit


@lru_cache(maxsize=1)
def _entries(block: str) -> dict[str, list[Span]]:
    return {name: spans for name, *spans in yaml.entries(block)}


def field_spans(inbox: Inbox, ding: Ding, key: str) -> tuple[Span, Span]:
    """The span of `key: value` and of the value alone. Without that key, the ding's first line."""
    offset = ding.block.start
    if ding.fault is None and (spans := _entries(inbox.text[offset : ding.block.end]).get(key)):
        entry, value = (Span(offset + start, offset + end) for start, end in spans)
        return entry, value
    line_end = inbox.text.find("\n", ding.start, ding.end)
    first_line = Span(ding.start, ding.end if line_end < 0 else line_end)
    return first_line, first_line


def field_span(inbox: Inbox, ding: Ding, key: str) -> Span:
    return field_spans(inbox, ding, key)[0]


def set_replied(inbox: Inbox, ding: Ding, replied: bool) -> Edit:
    return Edit(*field_spans(inbox, ding, "replied")[1], str(replied).lower())
