"""Whether a line of someone's text would be read as a part of the record's structure. Writers escape such a line."""

from collections.abc import Iterable

from talklint.formats.discussion.reader.lines import LITERAL, PLAIN, TEXT, RecordSource
from talklint.text.markdown import FENCE_LINE, conflict_marker
from talklint.text.vocabulary import Vocabulary


def is_structure(text: str, names: Iterable[str], vocabulary: Vocabulary) -> bool:
    """Whether the one line `text` would end a turn or a claim, in a record with these folded `names`."""
    source = RecordSource(text, vocabulary)
    if not source.lines:
        # A line of quote marks alone counts as blank.
        return ">" in source.folded
    line = source.lines[0]
    if FENCE_LINE.match(source.folded) or conflict_marker(text) or vocabulary.has("skip", source.folded):
        return True
    if line.style != PLAIN:
        return line.style not in (TEXT, LITERAL) or line.indent > 3
    return any(name in line.words for name in names) or bool(
        vocabulary.find(line.words, "host", "summary", "user", "footer")
    )
