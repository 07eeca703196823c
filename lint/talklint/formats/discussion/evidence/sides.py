"""Whether a disagreement has two sides, and whether they differ."""

from itertools import pairwise

from talklint.formats.discussion.evidence.letters import words_of
from talklint.formats.discussion.evidence.wording import any_word, changes_meaning, has_word
from talklint.formats.discussion.model import Disagreement, Discussion


def only_side(record: Discussion, disagreement: Disagreement) -> str | None:
    """The one person whose side is given, if nobody else is so much as mentioned."""
    holders = {position.holder.name if position.holder else None for position in disagreement.positions}
    if len(holders) != 1 or (name := holders.pop()) is None:
        return None
    # The other side may be named in passing, or in the reason.
    start = disagreement.start if " vs" in disagreement.topic.folded else disagreement.topic.end
    others = set(record.names.all_in(record.folded[start : disagreement.end])) - {name}
    is_opposed = others or any(has_word("others", position.claim.folded) for position in disagreement.positions)
    return None if is_opposed else name


def sides_agree(disagreement: Disagreement, max_likeness: float) -> bool:
    """Whether everyone is given the same side, or sides that are all but the same words."""
    sides = list(dict.fromkeys(position.claim for position in disagreement.positions))
    if len(sides) == 1:
        # Ada and Ben both think…
        return len(disagreement.positions) > 1 and any_word("both").match(sides[0].folded) is not None
    words = sorted((words_of(any_word("filler").sub(" ", side.folded)) for side in sides), key=len)
    return bool(words) and all(_is_padded(shorter, longer, max_likeness) for shorter, longer in pairwise(words))


def _is_padded(shorter: list[str], longer: list[str], max_likeness: float) -> bool:
    """Whether `longer` is `shorter` with a few harmless words added. One changed word can be the whole dispute."""
    matched = 0
    added = []
    for word in longer:
        if shorter[matched : matched + 1] == [word]:
            matched += 1
        else:
            added.append(word)
    is_alike = 0 < matched == len(shorter) >= max_likeness * len(longer)
    return is_alike and not changes_meaning(" ".join(added)) and not changes_meaning("".join(added))
