"""Checks on whether the conclusion holds only what was said."""

from collections.abc import Iterator, Mapping
from itertools import combinations, islice, permutations
from typing import Any

from talklint.catalogue import Rule, data_file
from talklint.checks import check
from talklint.checks.talk import Talk
from talklint.formats.speech import is_placeholder
from talklint.judgement.claims import LONGEST_CLAIM, Claim
from talklint.judgement.evidence import stands
from talklint.judgement.mention import is_quoted
from talklint.judgement.quotes import attributed_quotes, was_said
from talklint.model.discussion import Conclusion, Disagreement, Mention
from talklint.model.finding import Problem
from talklint.model.span import Passage, Span
from talklint.text.fold import fold
from talklint.text.pattern import pattern
from talklint.text.words import clip, earliest

# Fewer words than this say too little to be called invented.
_SHORTEST_CLAIM = 3
_SHORTEST_LONE_SENTENCE = 6
_SURELY_OWN = 0.5
_SENTENCE = pattern(r"(?:[^。!?;.\n]|\.(?! ))+")
_NUMBER = pattern(r"\d+|[二两三四五六七八九十百千万半]+|\b(?:two|three|four|five|six|seven|eight|nine|ten|half)\b")
_MOST_QUOTES = 200


def _judged(talk: Talk, passage: Passage) -> Claim | None:
    """The claim, unless it is too short to judge or another rule speaks for it."""
    claim = talk.evidence.claim(passage.folded)
    return claim if claim.size >= _SHORTEST_CLAIM and not is_placeholder(passage.folded, talk.vocabulary) else None


@check
def ungrounded_consensus(talk: Talk, rule: Rule) -> Iterator[Problem]:
    least = rule.options["min-support"]
    for conclusion in talk.record.conclusions:
        consensus = conclusion.consensus
        if consensus is None or conclusion.no_consensus or not talk.attendance.held:
            continue
        if not (claim := _judged(talk, consensus)) or talk.has_mud(consensus):
            continue
        said = talk.evidence.said_by(None)
        if claim.support(said, least) < least:
            yield Problem(consensus, clip(consensus.text))
        elif len(sentences := list(_SENTENCE.finditer(consensus.folded[:LONGEST_CLAIM]))) > 1:
            for sentence in sentences:
                part = talk.evidence.claim(sentence[0])
                if part.size >= _SHORTEST_LONE_SENTENCE and part.support(said, least) < least * 0.6:
                    start, end = (consensus.start + at for at in sentence.span())
                    yield Problem(Span(start, end), clip(talk.record.text[start:end]))


@check
def ungrounded_view(talk: Talk, rule: Rule) -> Iterator[Problem]:
    for conclusion in talk.record.conclusions:
        for holder, passage in stands(conclusion):
            if holder.known and talk.evidence.spoke(holder.name):
                problem = _view_problem(talk, holder, passage, rule.options)
                if problem and not _is_manufactured(talk, conclusion, passage):
                    yield problem


def _view_problem(talk: Talk, holder: Mention, passage: Passage, options: Mapping[str, Any]) -> Problem | None:
    claim = _judged(talk, passage)
    if claim is None:
        return None
    evidence, name = talk.evidence, holder.name
    subject = f"{name} {clip(passage.folded)}"
    said = evidence.said_by(name)
    own = claim.pairs_in(said)
    if own < _SURELY_OWN:
        other, theirs = evidence.likeliest_holder(claim, name)
        # The more of it the holder said, the further ahead the other must be.
        lead = theirs - own - min(own, _SURELY_OWN / 2)
        if lead >= options["min-margin"] and (support := evidence.best_line(claim, other)):
            line = talk.record.text.count("\n", 0, support.line.start) + 1
            values: dict[str, Any] = {"name": name, "claim": clip(passage.text), "other": other, "line": line}
            return Problem(passage, subject, case="someone-else", **values)
        least = options["min-support"]
        is_from_roster = not own and claim.pairs_in(evidence.description_of(name)) >= options["min-margin"]
        if (is_from_roster or claim.support(said, least) < least) and not talk.has_mud(passage):
            return Problem(passage, subject, name=name, claim=clip(passage.text))
    if idea := _unspoken_idea(talk, passage):
        return Problem(idea, subject, case="term", name=name, claim=talk.record.text[idea.start : idea.end])
    return None


def _unspoken_idea(talk: Talk, passage: Passage) -> Span | None:
    """A named measure or theory that nobody named. In quotation marks it is the host's own label."""
    for ending in data_file("evidence")["named-idea"]:
        at = passage.folded.find(ending)
        if at >= 2 and (name := passage.folded[at - 2 : at]).isalpha() and "的" not in name:
            end = at + len(ending)
            said = talk.evidence.everything
            if name not in said and ending not in said and not is_quoted(passage.folded, at, end):
                return Span(passage.start + at - 2, passage.start + end)
    return None


def _is_manufactured(talk: Talk, conclusion: Conclusion, passage: Passage) -> bool:
    """A side of a disagreement that nobody discussed is not reported again."""
    rule = talk.rules["manufactured-disagreement"]
    disagreement = talk.disagreement_at(conclusion, passage.start)
    return rule.level != "off" and disagreement is not None and _is_undiscussed(talk, disagreement, rule.options)


@check
def manufactured_disagreement(talk: Talk, rule: Rule) -> Iterator[Problem]:
    for conclusion in talk.record.conclusions:
        for disagreement in conclusion.disagreements:
            topic = disagreement.topic
            if not talk.attendance.held or is_placeholder(topic.folded, talk.vocabulary):
                continue
            if _is_undiscussed(talk, disagreement, rule.options):
                yield Problem(topic, clip(topic.text))
            elif name := _only_side(talk, disagreement):
                yield Problem(topic, clip(topic.text), case="one-side", name=name)
            elif _sides_agree(talk, conclusion, disagreement, rule.options["max-likeness"]):
                yield Problem(topic, clip(topic.text), case="same")


def _is_undiscussed(talk: Talk, disagreement: Disagreement, options: Mapping[str, Any]) -> bool:
    least = options["min-support"]
    said = talk.evidence.said_by(None)
    size = supported = 0.0
    for part in (*(position.claim for position in disagreement.positions), disagreement.topic):
        claim = talk.evidence.claim(part.folded)
        support = claim.support(said, 2 * least)
        if claim.size >= _SHORTEST_CLAIM and support >= 2 * least:
            return False
        size += claim.size
        supported += claim.size * support
    return size >= 2 * _SHORTEST_CLAIM and supported < least * size


def _only_side(talk: Talk, disagreement: Disagreement) -> str | None:
    holders = {position.holder.name if position.holder else None for position in disagreement.positions}
    if len(holders) != 1 or (name := holders.pop()) is None:
        return None
    # The other side may be named in passing, or in the reason.
    start = disagreement.start if " vs" in disagreement.topic.folded else disagreement.topic.end
    whole = talk.record.folded[start : disagreement.end]
    others = (fold(person.name) for person in talk.record.header.participants[:50] if person.name != name)
    forms = [
        form for other in others for form in (other, *other.split(), *([other[-2:]] if not other.isascii() else []))
    ]
    sides = " ".join(position.claim.folded for position in disagreement.positions)
    return None if earliest(whole, forms) or earliest(sides, data_file("evidence")["others"]) else name


def _sides_agree(talk: Talk, conclusion: Conclusion, disagreement: Disagreement, most: float) -> bool:
    sides = [talk.evidence.claim(it.folded) for it in dict.fromkeys(it.claim for it in disagreement.positions[:6])]
    if len(sides) < 2:
        # 甲和乙都认为…
        return len(disagreement.positions) > 1 and sides[0].text.startswith(("都", "均", "both "))
    if not _has_stock_reason(disagreement):
        # One other word can be the whole dispute: three months, or six.
        alike = all(_is_reworded(one, other, most) for one, other in combinations(sides, 2))
    else:
        consensus = conclusion.consensus
        agreed = talk.evidence.claim(consensus.folded).text if consensus and not conclusion.no_consensus else ""
        likeness = min(one.support(other.text) for one, other in permutations(sides, 2))
        alike = max(likeness, min(side.support(agreed) for side in sides)) >= most / 3
    stands_taken = (side.text.rstrip(",。. ").rpartition(",")[2] for side in sides)
    return alike and len({earliest(it, data_file("evidence")["negation"]) is None for it in stands_taken}) == 1


def _is_reworded(one: Claim, other: Claim, most: float) -> bool:
    fewer, more = sorted((one.units, other.units), key=len)
    return fewer <= more and len(fewer) >= most * len(more) and _NUMBER.findall(one.text) == _NUMBER.findall(other.text)


def _has_stock_reason(disagreement: Disagreement) -> bool:
    """A reason that would fit any two people: 两人性情不同."""
    reason = disagreement.reason.folded if disagreement.reason else ""
    # 对风险的判断不同 names what they differ on.
    is_bare = len(reason) <= (60 if reason.isascii() else 14) and "对" not in reason[:3]
    return is_bare and earliest(reason, data_file("evidence")["stock-reasons"]) is not None


@check
def invented_quote(talk: Talk, rule: Rule) -> Iterator[Problem]:
    layers = (layer.content for conclusion in talk.record.conclusions for layer in conclusion.layers.values())
    quotes = ((content, quote) for content in layers for quote in attributed_quotes(content.folded))
    for content, (start, end) in islice(quotes, _MOST_QUOTES):
        words = content.folded[start:end]
        is_topic = words in fold(talk.record.topic)
        if not is_topic and not was_said(words, talk.evidence.everything, rule.options["min-support"]):
            place = Span(content.start + start, content.start + end)
            yield Problem(place, clip(talk.record.text[place.start : place.end]))
