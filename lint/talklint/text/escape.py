r"""The reversible escapes that keep written text from being read as structure.

    \### title     a backslash before a line's first punctuation mark, as in Markdown
    \ Alice: hi    a backslash and a space before any other line
    <\!--          one more backslash inside a comment opener,
    replied\: false    inside the flag that persona_ding.py looks for,
    <\br>          and inside a `<br>`, which stands for a line end in a one-line field
    &LT;style>     an entity for the `<` of raw HTML, and `&bsol;` for a backslash just before it

Files that were written with these must stay readable, so a new escape must be one that older files don't hold.
That rules out `\<` and `&lt;`, which people do write. CommonMark knows `&LT;` too.
"""

import re
from collections.abc import Callable

from talklint.model.span import Edit, Span, gaps
from talklint.text.source import spliced, with_lf

# Few files have an escape, so `re` compiles these patterns when they are first used.
# The backslash of `\### title`, and the backslash and space of `\ Alice: hi`
_LINE_ESCAPE = r"(?m)^\\(?: |(?=[^\w\s\\]))"
# The place where the extra backslash goes: <|!--, replied|: false
_GUARDED = r"(<(?=\\*!--)|replied(?=\\*: false))"
# What `escape` adds in any of those places
_ADDED = r"(?m)\\(?:(?<=^\\)(?: |(?=[^\w\s\\]))|(?<=<\\)(?=\\*!--)|(?<=replied\\)(?=\\*: false))"
# The place of the extra backslash in <|br>
_GUARDED_BREAK = r"<(?=\\*br>)"
_ESCAPED_BREAK = r"<\\(?=\\*br>)"
# What follows the `<` of raw HTML, and not of an autolink: b>, /div, ?php, !DOCTYPE
HTML_NAME = r"(?:/?[A-Za-z][A-Za-z0-9-]*+(?![^\s/>])|\?|![A-Za-z\[])"
# That `<`, with the backslashes before it, unless it has a line's escape. The group is its indent if it opens a line.
_HTML_START = rf"(?m)(^[ \t>]*+)?(?<!\\)(?!^\\<)(\\*+<)(?={HTML_NAME})"
_CHARACTERS = {"&LT;": "<", "&bsol;": "\\", "&AMP;": "&"}
_ENTITIES = str.maketrans({"<": "&LT;", "\\": "&bsol;"})
# One of those entities. Where the text itself has one, its `&` is stored as `&AMP;`.
_ENTITY = r"&(?=(?:AMP;)*+(?:bsol|LT);)\w+;"
# A closed fence at the margin, and its code
_FENCE = r"(?m)^(`{3,}+|~{3,}+)[^`\n]*+\n((?:(?!```|~~~).*+\n)*+)\1$"


def tidy(text: str) -> str:
    """`text` as it will be read back: LF line ends, no outer white space."""
    return with_lf(text).strip()


def escape(text: str, is_structure: Callable[[str], bool]) -> str:
    return _escape_html(_escape_structure(text, is_structure), _HTML_START)


def _escape_structure(text: str, is_structure: Callable[[str], bool]) -> str:
    def escaped(lines: str) -> str:
        return "\n".join(
            _escape_line(it) if re.match(_LINE_ESCAPE, it) or is_structure(it) else it for it in lines.split("\n")
        )

    text = re.sub(_GUARDED, r"\1\\", tidy(text))
    # A fence is kept if its code needs no escape. The first line may follow a label, and then opens no fence.
    kept = [Span(*it.span()) for it in re.finditer(_FENCE, text) if it.start() and escaped(it[2]) == it[2]]
    return spliced(text, [Edit(start, end, escaped(text[start:end])) for start, end in gaps(0, len(text), kept)])


def _escape_html(text: str, html_start: str) -> str:
    """Leave code alone, since it would show an entity as it is written."""
    text = re.sub(_ENTITY, lambda entity: "&AMP;" + entity[0][1:], text)
    if not re.search(html_start, text):
        return text
    from markdown_it import MarkdownIt

    # Put its offset in place of each `<`, and see which offsets end up in code.
    numbered = re.sub(html_start, lambda start: f"{start[1] or ''}&LT;{start.start()};", text.replace("&", "+"))
    blocks = MarkdownIt("commonmark").enable("table").parse(numbered)
    tokens = (token for block in blocks for token in block.children or [block])
    kinds = {int(offset): token.type for token in tokens for offset in re.findall(r"&LT;(\d+);", token.content)}

    def replaced(start: re.Match[str]) -> str:
        kind = kinds.get(start.start())
        # HTML that opens a line ends a code span from the line above.
        is_code = kind in ("fence", "code_block") or (kind == "code_inline" and start[1] is None)
        return start[0] if is_code else start[0].translate(_ENTITIES)

    return re.sub(html_start, replaced, text)


def _escape_line(line: str) -> str:
    """A backslash alone escapes punctuation, such as the # of `# title`."""
    return "\\" + line if re.match(r"[^\w\s\\]", line) else "\\ " + line


def unescape(text: str) -> str:
    text = re.sub(_ENTITY, lambda entity: _CHARACTERS[entity[0]], text) if "&" in text else text
    return re.sub(_ADDED, "", text) if "\\" in text else text


def escape_field(text: str) -> str:
    """Escape `text` for a place that holds one line, where bold around it would be dropped."""
    line = re.sub(_GUARDED_BREAK, r"<\\", tidy(text)).replace("\n", "<br>")
    return _escape_html(_escape_structure(line, lambda line: line.startswith(("*", "_", "#"))), _HTML_START + "(?!br>)")


def unescape_field(text: str) -> str:
    """Undo `escape_field`, after `unescape`."""
    return re.sub(_ESCAPED_BREAK, "<", text.replace("<br>", "\n"))
