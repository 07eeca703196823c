"""Finding the YAML block that may open a Markdown file."""

import re
from typing import NamedTuple

from talklint.model.span import Span

# `---`, lines that could be YAML, and `---` again. A line such as `**Date**: today` shows two thematic breaks.
_FRONT_MATTER = re.compile(
    r"""
    \s*+ ---[ \t]*\n
    (?P<yaml> (?: [\w\#"' \t\]}-].*\n | \n )*? )
    (?:---|\.\.\.) [ \t]* (?:\n|\Z)
    """,
    re.VERBOSE,
)


class FrontMatter(NamedTuple):
    yaml: Span
    """What stands between the two `---` lines. It need not be valid YAML."""
    end: int
    """Where the Markdown starts."""


def find_front_matter(text: str) -> FrontMatter | None:
    """The front matter of `text`, which has LF line ends and no BOM."""
    found = _FRONT_MATTER.match(text)
    return FrontMatter(Span(*found.span("yaml")), found.end()) if found and ":" in found["yaml"] else None
