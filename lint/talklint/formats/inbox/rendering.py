"""Whether two Markdown texts differ only as a formatter makes them differ: `*x*` and `_x_`, list marks, wraps."""

import re
from functools import cache
from typing import Any

# A Latin word or number, or any other one character: Chinese may be wrapped between any two.
_WORD = re.compile(r"[A-Za-z0-9]+|\S")
# A formatter may add or drop the brackets of <https://a.example> and <ivo@a.example>.
_AUTOLINK = re.compile(r"<([\w.+-]+[:@][^\s<>]+)>")
# It may also loosen a list, wrap a line or name a fence's language: <p>, <br />, class="language-sh"
_LAYOUT = re.compile(r'</?p>|<br />| class="language-[^"]*"')


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _rendered(text: str) -> tuple[list[str], dict[str, str]]:
    """The words of the HTML, and the link definitions, which may leave no trace in it."""
    environment: dict[str, Any] = {}
    html = _parser().render(_AUTOLINK.sub(r"\1", text), environment)
    links = {label: link["href"] for label, link in environment.get("references", {}).items()}
    return _WORD.findall(_LAYOUT.sub(" ", html)), links


def renders_alike(first: str, second: str) -> bool:
    return first.split() == second.split() or _rendered(first) == _rendered(second)
