"""Whether a disagreement is real: discussed, with two sides, and with sides that differ."""

import re
from itertools import combinations, permutations

from talklint.catalogue import data_file
from talklint.formats.discussion.evidence.overlap import SHORTEST_CLAIM, Claim
from talklint.formats.discussion.evidence.support import Evidence
from talklint.formats.discussion.model import Conclusion, Disagreement, Discussion
from talklint.text.fold import fold
from talklint.text.words import earliest

# 3, 六, half
_NUMBER = re.compile(r"\d+|[二两三四五六七八九十百千万半]+|\b(?:two|three|four|five|six|seven|eight|nine|ten|half)\b")
# 对风险的判断不同, 安全与隐私的排序不同
_NAMES_ITS_SUBJECT = re.compile(r".{0,2}对|.+[与和].+(?:排序|取舍|权重)")


def is_undiscussed(evidence: Evidence, disagreement: Disagreement, least: float) -> bool:
    for holder, passage in disagreement.positions:
        if (
            holder
            and evidence.claim(passage.folded).size >= SHORTEST_CLAIM
            and evidence.own_share(passage, holder.name) >= least
        ):
            return False
    said = evidence.said_by(None)
    size = supported = 0.0
    for part in (*(position.claim for position in disagreement.positions), disagreement.topic):
        claim = evidence.claim(part.folded)
        support = claim.support(said, 2 * least)
        if claim.size >= SHORTEST_CLAIM and support >= 2 * least:
            return False
        size += claim.size
        supported += claim.size * support
    return size >= 2 * SHORTEST_CLAIM and supported < least * size


def only_side(record: Discussion, disagreement: Disagreement) -> str | None:
    holders = {position.holder.name if position.holder else None for position in disagreement.positions}
    if len(holders) != 1 or (name := holders.pop()) is None:
        return None
    # The other side may be named in passing, or in the reason.
    start = disagreement.start if " vs" in disagreement.topic.folded else disagreement.topic.end
    whole = record.folded[start : disagreement.end]
    others = (fold(person.name) for person in record.header.participants[:50] if person.name != name)
    forms = [
        form for other in others for form in (other, *other.split(), *([other[-2:]] if not other.isascii() else []))
    ]
    sides = " ".join(position.claim.folded for position in disagreement.positions)
    return (
        None if earliest(whole, forms) or earliest(sides, data_file("discussion/wording/evidence")["others"]) else name
    )


def sides_agree(evidence: Evidence, conclusion: Conclusion, disagreement: Disagreement, most: float) -> bool:
    sides = [evidence.claim(it.folded) for it in dict.fromkeys(it.claim for it in disagreement.positions[:6])]
    if len(sides) < 2:
        # 甲和乙都认为…
        return len(disagreement.positions) > 1 and sides[0].text.startswith(("都", "均", "both "))
    if not _has_stock_reason(disagreement):
        # One other word can be the whole dispute: three months, or six.
        alike = all(_is_reworded(one, other, most) for one, other in combinations(sides, 2))
    else:
        consensus = conclusion.consensus
        agreed = evidence.claim(consensus.folded).text if consensus and not conclusion.no_consensus else ""
        # Opposite sides share their topic's words too.
        topic = [word for word in disagreement.topic.folded[:200].split() if word.isascii() and len(word) > 3]
        own_words = [Claim(side.text, topic) for side in sides]
        likeness = min(one.support(other.text) for one, other in permutations(own_words, 2))
        # One English word is a larger share of a claim than one character.
        alike = max(likeness, min(side.support(agreed) for side in sides)) >= most / (
            1.5 if sides[0].text.isascii() else 3
        )
    stands_taken = (side.text.rstrip(",。. ").rpartition(",")[2] for side in sides)
    return (
        alike
        and len({earliest(it, data_file("discussion/wording/evidence")["negation"]) is None for it in stands_taken})
        == 1
    )


def _is_reworded(one: Claim, other: Claim, most: float) -> bool:
    fewer, more = sorted((one.units, other.units), key=len)
    return fewer <= more and len(fewer) >= most * len(more) and _NUMBER.findall(one.text) == _NUMBER.findall(other.text)


def _has_stock_reason(disagreement: Disagreement) -> bool:
    """A reason that would fit any two people: 两人性情不同."""
    reason = disagreement.reason.folded if disagreement.reason else ""
    is_bare = len(reason) <= (60 if reason.isascii() else 14) and not _NAMES_ITS_SUBJECT.match(reason)
    return is_bare and earliest(reason, data_file("discussion/wording/evidence")["stock-reasons"]) is not None
