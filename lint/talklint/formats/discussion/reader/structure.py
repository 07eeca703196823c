"""Whether a line of someone's text would be read as a part of the record's structure. Writers escape such a line."""

from collections.abc import Iterable

from talklint.formats.discussion.reader.labels import BARE, ENCLOSED, LITERAL, PLAIN, TEXT, read_lines
from talklint.text.blocks import read_blocks
from talklint.text.fold import fold
from talklint.text.markdown import FENCE_LINE, conflict_marker
from talklint.text.vocabulary import Vocabulary

# The lists of words that can make a plain label a speaker's or a detail's
_LABEL_WORDS = ("host", "summary", "user", "footer")


def is_structure(text: str, names: Iterable[str], vocabulary: Vocabulary) -> bool:
    """Whether the one line `text` would end a turn or a claim, in a record with these folded `names`."""
    folded = fold(text)
    lines = read_lines(folded, read_blocks(folded), vocabulary)
    if not lines:
        # A line of quote marks alone counts as blank.
        return ">" in folded
    line = lines[0]
    if FENCE_LINE.match(folded) or conflict_marker(text) or vocabulary.has("skip", folded):
        return True
    if line.style != PLAIN:
        return line.style not in (TEXT, BARE, ENCLOSED, LITERAL) or line.indent > 3
    return any(name in line.label for name in names) or bool(vocabulary.find(line.label, *_LABEL_WORDS))
