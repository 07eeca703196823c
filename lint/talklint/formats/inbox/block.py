"""A ding's fields: from its YAML block, or as far as they can be made out where it has none."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from talklint.formats.inbox.model import Block, Line
from talklint.model.finding import Problem
from talklint.model.span import Edit, Span
from talklint.text import yaml
from talklint.text.escape import HTML_NAME
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

ANY_KEY = "from_persona|to_persona|ding_id|ding_at|session_context|expects_reply|replied"
FLAGS = ("expects_reply", "replied")
MAX_BLOCK_CHARACTERS = 65536
# ding_id: a7f3c2
_KEY_AND_WORD = re.compile(rf"(?<!\S)({ANY_KEY}):\s*(?!(?:{ANY_KEY}):)(\S+)")
# from_persona: basecamp to_persona: ridge-001, as a formatter leaves a block that it took for a paragraph
_JOINED_KEYS = re.compile(rf'(?:{ANY_KEY}):\s[^\s"]+ (?:{ANY_KEY}):')
# replied：false, replied:false
_MISTYPED_COLON = re.compile(rf"^({ANY_KEY})(?:[ \t]*：|:(?=[^ \t\n]))", re.MULTILINE)
# persona_ding.py puts the context between quotes without escaping it: session_context: "she said "yes""
_CONTEXT = re.compile(r'^session_context: ("((?s:.*)(?="[ \t]*\nexpects_reply:)|.*)")[ \t]*$', re.MULTILINE)
# "D:\temp"
_QUOTED_BACKSLASH = re.compile(r'"([^\\\n]*+\\.*)"')
# D:, .., ~, %HOME%
_PATH_START = r"(?:(?<![A-Za-z0-9\\])[C-Zc-z]:|(?<![\w.\\])\.\.?|~|%\w+%)"
# So a Windows path may be valid YAML by chance. These backslashes are a path's, and no escapes.
_PATH_BACKSLASH = re.compile(
    rf"""{_PATH_START} \\(?:t[a-z]|[abefrv0NLP_])              # D:\temp
      | (?<![\w\\:])\\\\[\w.-]+\\[abefnrtv0NLP_]               # \\nas\temp
      | \w\\(?:[abefrv][a-z]{{2}}|[NLP][a-z]{{2}}|_\w|0\d)     # docs\build
    """,
    re.VERBOSE,
)
# These may be either. D:\notes is likely a path, but not "Plan C:\nwait".
_PATH_OR_LINE_END = re.compile(rf"{_PATH_START}\\n[aeiouy]")
# src\tests
_PATH_OR_TAB = re.compile(r"\w\\t[a-z]")
# \n in "one\ntwo"
_ESCAPE = re.compile(r"\\.")
_HEX_ESCAPES = {r"\b": r"\x08", r"\t": r"\x09", r"\n": r"\x0a", r"\f": r"\x0c"}
# A line end that a shell or an HTML page stood in for: \n, `n, <br>
_LITERAL_NEWLINE = re.compile(r"\\[rn]|(?<=\S)`n|<br ?/?>")
# Emphasis, quotes, braces, a tag such as <b>, and code that a sentence only mentions: see `replied: false`
_MARKUP = re.compile(r"""(?:(?<=\w )|(?<=[\w(]))`\w+: \w+`|</?[a-z]+>|(?<!\w)_++|(?<!_)_++(?!\w)|[*`"'“”「」{}\\]""")
# A writer reads an inbox before and after its edit, and an editor on every keystroke.
_load = lru_cache(maxsize=2048)(yaml.load_mapping)


def quoted_context(context: str) -> str:
    """`context` as a YAML scalar that can't be mistaken for an unescaped path, or rendered as HTML."""
    scalar = re.sub(f"<(?={HTML_NAME})", r"\\x3c", yaml.quoted(context))
    if any(pattern.search(scalar) for pattern in (_PATH_BACKSLASH, _PATH_OR_LINE_END, _PATH_OR_TAB)):
        return _ESCAPE.sub(lambda escape: _HEX_ESCAPES.get(escape[0], escape[0]), scalar)
    return scalar


def _is_unescaped_path(context: str, preamble: str) -> bool:
    """Both writers lay out a ding alike. Only the preamble shows which of them began the inbox."""
    return bool(
        _PATH_BACKSLASH.search(context)
        or (_PATH_OR_LINE_END.search(context) and "`talklint ding list`" not in preamble)
        or (_PATH_OR_TAB.search(context) and "ucl-persona-ding" in preamble)
    )


def read_block(text: str, span: Span) -> Block:
    source = text[span.start : span.end]
    if len(source) > MAX_BLOCK_CHARACTERS:
        return Block(span, {}, {}, Problem(Span(span.start, span.start), case="too-long", detail=MAX_BLOCK_CHARACTERS))
    try:
        fields, offsets = _load(source, FLAGS)
    except yaml.YamlError as error:
        return Block(span, salvage(source), {}, _fault(source, span.start, error))
    _, start, end = offsets.get("session_context", (0, 0, 0))
    context = _QUOTED_BACKSLASH.fullmatch(source, start, end)
    if context and _is_unescaped_path(context[1], text[: text.find("\nfrom_persona:")]):
        fields = {**fields, "session_context": context[1]}
    in_file = {
        key: (span.start + at, span.start + start, span.start + end) for key, (at, start, end) in offsets.items()
    }
    return Block(span, dict(fields), in_file, None)


def salvage(source: str) -> dict[str, Any]:
    """Enough of a broken block to name the ding, to find its signature and to tell whether it waits."""
    return dict(_KEY_AND_WORD.findall(source))


def _fault(source: str, offset: int, error: yaml.YamlError) -> Problem:
    if context := _CONTEXT.search(source):
        fix = Edit(offset + context.start(1), offset + context.end(1), quoted_context(context[2]))
        # The context is at fault if the block is sound once that is quoted properly.
        with suppress(yaml.YamlError):
            _load(source[: context.start(1)] + fix.text + source[context.end(1) :], FLAGS)
            return Problem(fix, case="context", fix=fix)
    if joined := _JOINED_KEYS.search(source):
        return Problem(Span(offset + joined.start(), offset + joined.end()), case="reformatted")
    if error.cause in ("syntax", "not-a-mapping") and (key := _MISTYPED_COLON.search(source)):
        return Problem(Span(offset + key.start(), offset + key.end()), case="colon", detail=key[1])
    at = min(error.offset, max(len(source) - 1, 0))
    line_start = source.rfind("\n", 0, at) + 1
    line_end = max(source.find("\n", at), line_start)
    return Problem(Span(offset + line_start, offset + line_end), case=error.cause, detail=error.detail)


@cache
def _labelled_field(vocabulary: Vocabulary) -> re.Pattern[str]:
    """`label: value`, with a group for each key. A legend has a phrase there: `from: who sent it`."""
    label = vocabulary.either("ding-sender", "ding-recipient", "ding-id", "ding-time", "ding-state")
    last_word = rf"(?![\w/]| +(?!(?:{label}) *[:=])[^\W\d])"
    name = rf"(?!(?:{label})\b)[^\W\d_][\w./-]*+{last_word}"
    state = vocabulary.either("flag-true", "flag-false", "ding-state-word")
    fields = {
        "ding-sender": rf"[ @\[]*+(?P<from_persona>{name})",
        "ding-recipient": rf"[ @\[]*+(?P<to_persona>{name})",
        "ding-id": r"[ #]*+(?:ding-)?(?P<ding_id>[0-9a-f]{6})\b",
        "ding-time": r" *+(?P<ding_at>\d{4}[^\d\s]\d[\w:+./-]*+)",
        "ding-state": rf"[^\w\n|]*+(?P<replied>{state}){last_word}",
    }
    either = "|".join(f"(?:{vocabulary.either(labels)}) *+[:=|]{value}" for labels, value in fields.items())
    return re.compile(f"(?<![a-z0-9])(?:{either})")


def labelled_fields(text: str, vocabulary: Vocabulary) -> list[re.Match[str]]:
    """A ding's fields in any markup: bold lines, a list, JSON. The `lastgroup` of each match is its key."""
    plain = _LITERAL_NEWLINE.sub(lambda found: "\n".rjust(len(found[0])), fold(text))
    plain = _MARKUP.sub(lambda found: " " * len(found[0]), plain)
    return list(_labelled_field(vocabulary).finditer(plain))


def table_of_dings(text: str, vocabulary: Vocabulary) -> re.Match[str] | None:
    """A table with a column of senders and one of messages. One that only lists the dings has no messages."""
    columns = (rf"(?=.*\|[ *]*+(?:{vocabulary.either(it)})[ *]*+\|)" for it in ("ding-sender", "ding-text"))
    return re.search(rf"(?m)^(?=\|){''.join(columns)}.*(?:\n\|.*){{2,}}", fold(text)) if "|" in text else None


def missing_block(text: str, first_line: Line, end: int, vocabulary: Vocabulary) -> Block:
    """What stands from a marker, or from the start of stray text, to `end` in place of a YAML block."""
    source = text[first_line.start : end]
    labelled = reversed(labelled_fields(source, vocabulary))
    fields = {key: source[it.start(key) : it.end(key)] for it in labelled if (key := it.lastgroup)}
    if _JOINED_KEYS.search(source):
        cause = "reformatted"
    elif first_line.kind == "marker":
        cause = "no-block"
    else:
        cause = "literal-newlines" if _LITERAL_NEWLINE.search(source) else "loose-keys"
    fault = Problem(Span(first_line.start, first_line.start + len(source.partition("\n")[0])), case=cause)
    return Block(Span(first_line.end, first_line.end), fields, {}, fault)
