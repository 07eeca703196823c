"""Whether a single file's creed, or another of its guarded sections, is written yet."""

import re

from talklint.formats.constitution.model import Block, flattened
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary, find_words

# What a template leaves to be filled in: [PRINCIPLE_1_NAME]
_SLOT = re.compile(r"\[[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\]")
_SENTENCE_END = re.compile(r"[.!?。]")
_CLAUSE_END = re.compile(r"[.!?。;:()—–]| - ")


def is_slot(block: Block) -> bool:
    return _SLOT.search(block.text) is not None


def statements(blocks: tuple[Block, ...]) -> list[Block]:
    """The items that say something: no heading, no comment, and no slot of a template."""
    return [
        block
        for block in flattened(blocks)
        if block.wording and not (block.level or block.text.startswith("<!--") or is_slot(block))
    ]


def is_unwritten(section: Block, vocabulary: Vocabulary) -> bool:
    """Whether the section is empty, or holds a note that it is yet to be written. The note's grounds may follow it."""
    texts = [fold(block.text) for block in statements(section.children)]
    if not texts:
        return True
    openings = [next((it for it in _CLAUSE_END.split(text) if re.search(r"[^\W\d]", it)), "") for text in texts]
    # A bare "TBD" further down stands for one more item, and not for the whole section.
    about_creed = [it for it in openings if vocabulary.has("creed-making", it)]
    clauses = [*_CLAUSE_END.split(fold(section.text)), openings[0], *about_creed]
    if not openings[0] or any(_says_only_not_yet(clause, vocabulary) for clause in clauses):
        return True
    return not vocabulary.has("creed-written", texts[0]) and any(
        vocabulary.has("not-yet", sentence) and vocabulary.find(sentence, "creed", "creed-making")
        for sentence in _SENTENCE_END.split(texts[0])
    )


def _says_only_not_yet(clause: str, vocabulary: Vocabulary) -> bool:
    """A note may go on to its grounds, but "No, I will not guess" and "No excuses" are maxims."""
    words, grounds = vocabulary.words, vocabulary.find(clause, "note-grounds")
    clause, comma, _ = clause[: grounds[1] if grounds else None].partition(",")
    known = (*words["not-yet"], *words["no-creed"], *words["creed"], *words["creed-making"], *words["note-filler"])
    letters = sum(sum(map(str.isalpha, clause[start:end])) for start, end in find_words(clause, known))
    return letters == sum(map(str.isalpha, clause)) and (
        vocabulary.has("not-yet", clause) or (not comma and vocabulary.has("no-creed", clause))
    )
