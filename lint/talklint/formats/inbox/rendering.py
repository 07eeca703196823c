"""Whether two Markdown texts differ only as a formatter makes them differ: `*x*` and `_x_`, list marks, wraps."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# A Latin word or number, or any other one character: Chinese may be wrapped between any two.
_WORD = re.compile(r"[A-Za-z0-9]+|\S")
# A formatter may add these or take them away: a blank line between list items, the brackets of <https://a.example>.
_LAYOUT = ("paragraph_open", "paragraph_close", "softbreak", "hardbreak", "link_close")
_CODE_BLOCKS = ("fence", "code_block")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _content(tokens: Iterable["Token"]) -> Iterator[str]:
    """The text of `tokens`, with a mark for each element. What a mark was spelled with is left out."""
    for token in tokens:
        if token.type == "inline":
            yield from _content(token.children or ())
        elif token.type == "text":
            yield token.content
        elif token.type in _LAYOUT:
            yield " " if token.block or token.nesting == 0 else ""
        elif token.markup != "autolink":
            element = "code" if token.type in _CODE_BLOCKS else f"{token.type} {token.tag}"
            yield f"\0{element} {token.attrs} {token.content}\0"


def _rendered(text: str) -> tuple[list[str], dict[str, str]]:
    environment: dict[str, Any] = {}
    words = _WORD.findall("".join(_content(_parser().parse(text, environment))))
    return words, {label: link["href"] for label, link in environment.get("references", {}).items()}


def renders_alike(first: str, second: str) -> bool:
    return first.split() == second.split() or _rendered(first) == _rendered(second)
