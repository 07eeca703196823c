"""The reader's second stage: each block under its heading, and the role that a heading gives its section."""

import re
from collections.abc import Sequence

from talklint.formats.constitution.model import HTML, TEXT, Block
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

# A section's role is the name of the word list that its heading matches first.
CORE = "immutable-core"
PERIPHERY = "periphery"
HISTORY = "amendment-history"

_LONGEST_LABEL = 100
# A folded line that stands for a heading: `🔒 **Rules** (fixed)`, `Rules:`, `【Rules】`, `##Rules`, `<h2>Rules</h2>`
_LABEL = re.compile(r"[\W\d]*?(?:\*\*|__)(.+?)(?:\*\*|__)[^.。]*|(.+):|(?:#|[\[【]|<h\d>)([^。]+)(?<!\.)")


def role_of(block: Block, vocabulary: Vocabulary) -> str | None:
    return _role_in(fold(block.text), vocabulary) if block.level else None


def _role_in(folded: str, vocabulary: Vocabulary) -> str | None:
    found = vocabulary.find(folded, CORE, PERIPHERY, HISTORY)
    return found[0] if found else None


def with_labels_as_headings(blocks: Sequence[Block], text: str, vocabulary: Vocabulary) -> Sequence[Block]:
    """Where no heading names the core, a bold line or the like may. The labels of all the roles then head sections."""
    if any(role_of(block, vocabulary) == CORE for block in blocks):
        return blocks
    roles = [_role_of_label(block, text, vocabulary) for block in blocks]
    if CORE not in roles:
        return blocks
    level = _level_for(roles.index(CORE), blocks)
    return [block._replace(level=level) if role else block for block, role in zip(blocks, roles, strict=True)]


def _role_of_label(block: Block, text: str, vocabulary: Vocabulary) -> str | None:
    if block.kind not in (TEXT, HTML) or block.end - block.start > _LONGEST_LABEL:
        return None
    label = _LABEL.fullmatch(fold(text[block.start : block.end]))
    return _role_in(label[label.lastindex or 0], vocabulary) if label else None


def _level_for(index: int, blocks: Sequence[Block]) -> int:
    """A label is below the heading before it, and above one that follows it at once."""
    above = next((block.level for block in reversed(blocks[:index]) if block.level), 1)
    below = [max(1, block.level - 1) for block in blocks[index + 1 : index + 2] if block.level]
    return min([above + 1, *below])


def under_headings(blocks: Sequence[Block]) -> list[Block]:
    """Make what follows a heading its children, up to the next heading of its level or a higher one."""
    sections: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        level = sections[-1][0].level if sections else 0
        if level and not 0 < block.level <= level:
            sections[-1][1].append(block)
        else:
            sections.append((block, []))
    return [first._replace(children=(*first.children, *under_headings(rest))) for first, rest in sections]
