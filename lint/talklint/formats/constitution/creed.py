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
    openings = [_opening(text, vocabulary) for text in texts]
    # A bare "TBD" further down stands for one more item, and not for the whole section.
    about_creed = [it for it in openings if vocabulary.has("creed-making", it)]
    headings = " : ".join(fold(block.text) for block in (section, section.children[0]) if block.level)
    clauses = [*_CLAUSE_END.split(headings), openings[0], *about_creed]
    if not openings[0] or any(_says_only_not_yet(clause, vocabulary) for clause in clauses):
        return True
    return not vocabulary.has("creed-written", texts[0]) and any(
        vocabulary.find(sentence, "not-yet", "not-before") and vocabulary.find(sentence, "creed", "creed-making")
        for sentence in _SENTENCE_END.split(texts[0])
    )


def _opening(text: str, vocabulary: Vocabulary) -> str:
    """The first clause that has words, and is more than the label `Creed:`."""
    clauses = (clause.strip() for clause in _CLAUSE_END.split(text))
    return next((it for it in clauses if any(map(str.isalpha, it)) and it not in vocabulary.sets["creed"]), "")


def _says_only_not_yet(clause: str, vocabulary: Vocabulary) -> bool:
    """A note may go on to its grounds, but "No, I will not guess" and "Nothing before the truth" are maxims."""
    grounds = vocabulary.find(clause, "note-grounds")
    head = clause[: grounds[1] if grounds else None].partition(",")[0]
    lists = ("not-yet", "no-creed", "creed", "creed-making", "note-filler")
    known = find_words(head, [word for name in lists for word in vocabulary.words[name]])
    if sum(sum(map(str.isalpha, head[start:end])) for start, end in known) < sum(map(str.isalpha, head)):
        return False
    denies_creed = vocabulary.has("no-creed", head) and (head == clause or vocabulary.has("creed", head))
    return denies_creed or vocabulary.has("not-yet", head)
