r"""The reversible escapes that keep written text from being read as structure.

    \### title     a backslash before a line's first punctuation mark, as in Markdown
    \ Alice: hi    a backslash and a space before any other line
    <\!--          one more backslash inside a comment opener,
    replied\: false    inside the flag that persona_ding.py looks for,
    <\br>          and inside a `<br>`, which stands for a line end in a one-line field

Files that were written with these must stay readable, so `unescape` never changes.
"""

import re
from collections.abc import Callable

from talklint.text.source import with_lf

# The backslash of `\### title`, and the backslash and space of `\ Alice: hi`
_LINE_ESCAPE = re.compile(r"^\\(?: |(?=[^\w\s\\]))", re.MULTILINE)
# The place where the extra backslash goes: <|!--, replied|: false
_GUARDED = re.compile(r"(<(?=\\*!--)|replied(?=\\*: false))")
# What `escape` adds in any of those places
_ADDED = re.compile(r"\\(?:(?<=^\\)(?: |(?=[^\w\s\\]))|(?<=<\\)(?=\\*!--)|(?<=replied\\)(?=\\*: false))", re.MULTILINE)
# The place of the extra backslash in <|br>
_GUARDED_BREAK = re.compile(r"<(?=\\*br>)")
_ESCAPED_BREAK = re.compile(r"<\\(?=\\*br>)")
# The # of `# title`
_PUNCTUATION = re.compile(r"[^\w\s\\]")


def tidy(text: str) -> str:
    """`text` as it will be read back: LF line ends, no outer white space."""
    return with_lf(text).strip()


def escape(text: str, is_structure: Callable[[str], bool]) -> str:
    lines = _GUARDED.sub(r"\1\\", tidy(text)).split("\n")
    return "\n".join(_escape_line(line) if _LINE_ESCAPE.match(line) or is_structure(line) else line for line in lines)


def _escape_line(line: str) -> str:
    return "\\" + line if _PUNCTUATION.match(line) else "\\ " + line


def unescape(text: str) -> str:
    return _ADDED.sub("", text)


def escape_field(text: str) -> str:
    """Escape `text` for a place that holds one line, where bold around it would be dropped."""
    line = _GUARDED_BREAK.sub(r"<\\", tidy(text)).replace("\n", "<br>")
    return escape(line, lambda line: line.startswith(("*", "_", "#")))


def unescape_field(text: str) -> str:
    """Undo `escape_field`, after `unescape`."""
    return _ESCAPED_BREAK.sub("<", text.replace("<br>", "\n"))
