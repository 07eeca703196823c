"""Finding mud: wording that dodges the question by blessing every side."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice, pairwise

from talklint.catalogue import data_file
from talklint.formats.discussion.mud.constructions import CLAUSE_END, Grammar, Match
from talklint.model.span import Span
from talklint.text.quotation import quotation_around

# The group of constructions that an honest conclusion also uses, to allow several ways before it sets a rule
PERMISSIVE = "permissive"
# The group of those that count only beside another
HINT = "hint"
# A class of the 20,000 characters themselves would take a millisecond to compile.
_HAN = re.compile(r"[^\x00-\u024f\W]")
_ENGLISH = re.compile(r" [a-z]++[ \n][a-z]")
# A line end inside an English sentence
_WRAP = re.compile(r"\n(?<=[a-z, ]\n)(?=[a-z])")
_SENTENCE_END = re.compile(r"[。.!?;\n|]")
_CLAUSE = re.compile(r"([^,;:。.!?\n—…]++)([,;:。.!?\n—…]*+)")
# In units: Chinese characters, or about as much English
_CONTEXT = 30
_LONGEST_OPTION = 4
_SHORTEST_POSITION = 3
_SHORTEST_UNMARKED_POSITION = 22
_FURTHEST_POSITION = 300


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


@cache
def _grammar(language: str) -> Grammar:
    return Grammar(data_file(f"discussion/wording/mud-{language}"))


def _grammar_of(wording: str) -> Grammar:
    return _grammar("zh" if has_han(wording) else "en")


def blessings(folded: str) -> Iterator[Match]:
    """Every wording in a text that would be mud, if it were meant and left at that. Emphasis hides none."""
    pieces = folded.split("*")
    text = "".join(pieces)
    matches = [*_grammar("zh").matches(text)] if has_han(text) else []
    if _ENGLISH.search(text):
        matches += _grammar("en").matches(_WRAP.sub(" ", text))
    stars = list(accumulate(map(len, pieces))) if matches else []
    for start, end, group in matches:
        yield Match(start + bisect_right(stars, start), end + bisect_left(stars, end), group)


def mud_in(folded: str, matches: Sequence[Match], may_concede: bool) -> Match | None:
    """The wording that makes a passage mud, among the sorted `matches` in it."""
    if len(matches) == 1 and matches[0].group == HINT:
        return None
    meant = [match for match in _joined(matches) if _is_meant(folded, match)]
    clear = [match for match in meant if match.group != HINT]
    if not clear:
        near = _CONTEXT * _grammar_of(folded[:20]).unit
        pairs = (
            Match(one.start, other.end, PERMISSIVE) for one, other in pairwise(meant) if other.start - one.end < near
        )
        if not (clear := list(islice(pairs, 1))):
            return None
    may_concede = may_concede or all(match.group == PERMISSIVE for match in clear)
    later = [match for match in meant if match.start >= clear[0].end]
    return None if may_concede and _goes_on_to_position(folded, [clear[0], *later]) else clear[0]


def _joined(matches: Sequence[Match]) -> list[Match]:
    """Constructions that overlap are one wording, as strong as the strongest of them."""
    joined: list[Match] = []
    for match in matches:
        if joined and match.start < joined[-1].end:
            last = joined[-1]
            group = max(last.group, match.group, key=lambda group: (group != HINT, group != PERMISSIVE))
            joined[-1] = Match(last.start, max(last.end, match.end), group)
        else:
            joined.append(match)
    return joined


def _is_meant(folded: str, match: Match) -> bool:
    """False where the wording is quoted, denied, reported or said of one speaker's points."""
    grammar = _grammar_of(folded[match.start : match.end])
    quote = quotation_around(folded, match.start, match.end)
    if quote and not _is_endorsed(folded, quote, grammar):
        return False
    reach = _CONTEXT * grammar.unit
    sentence_before = _SENTENCE_END.split(folded[max(0, match.start - reach) : match.start])[-1]
    before = CLAUSE_END.split(sentence_before)[-1]
    after = CLAUSE_END.split(folded[match.end : match.end + reach], 1)[0]
    harmless = [*grammar.find("{not-denial}", before), *_refusals_as_options(before, grammar)]
    for start, _ in grammar.find("{denial}|{reporting}", before):
        if not any(left <= start < right for left, right in harmless):
            return False
    clause = before + folded[match.start : match.end]
    return not (
        grammar.find("{mention}", after)
        or grammar.find("{supposing}", sentence_before)
        or (grammar.find("{one-speaker}", clause) and not grammar.find("{several}", clause))
    )


def _refusals_as_options(clause: str, grammar: Grammar) -> Iterator[tuple[int, int]]:
    for start, end in grammar.find("{refusal}", clause):
        reach = _LONGEST_OPTION * grammar.unit
        joins = [it for it in grammar.find("{and}", clause) if start - it[1] in (0, 1) or 0 <= it[0] - end <= reach]
        if joins and not grammar.find("{saying}", clause, end, max(joins[0][1], end + grammar.unit * 2)):
            yield start, end


def _is_endorsed(folded: str, quote: Span, grammar: Grammar) -> bool:
    """`留不留，可谓「见仁见智」。` ends on the quoted words as its own verdict."""
    sentence = _SENTENCE_END.split(folded[max(0, quote.start - _CONTEXT * grammar.unit) : quote.start - 1])[-1].rstrip()
    is_last = not folded[quote.end + 1 :].strip("*。.! ")
    leads_in = sentence.endswith((",", *grammar.words("{endorsing}")))
    return is_last and leads_in and not grammar.find("{reporting}|{mention}|{rejecting}", sentence)


def _goes_on_to_position(folded: str, matches: Sequence[Match]) -> bool:
    """Whether a definite position or a pointed question follows the first of the sorted `matches`."""
    first = matches[0]
    grammar = _grammar_of(folded[first.start : first.end])
    limit = first.end + _FURTHEST_POSITION * grammar.unit
    nearby = [match for match in matches if match.start < limit]
    turned = evaded = begun = False
    said = 0
    for clause in _CLAUSE.finditer(folded, first.end, limit):
        words = clause[1]
        if any(match.start < clause.end(1) and clause.start() < match.end for match in nearby):
            turned = False
            continue
        if grammar.find("{firm}", words):
            return True
        if grammar.find("{evasion}", words):
            turned, evaded = False, True
            continue
        turned = turned or bool(grammar.find("{contrast}", words))
        length = len(grammar.without("{contrast}|{padding}|{particle}", words)) // grammar.unit
        if length >= _SHORTEST_POSITION - 1 and ("?" in clause[2] or grammar.find("{commitment}", words)):
            return True
        is_plan = begun and grammar.find("{then}", words)
        begun = begun or bool(grammar.find("{first}", words))
        if (turned or is_plan) and length >= _SHORTEST_POSITION:
            return True
        said += length
    return said >= _SHORTEST_UNMARKED_POSITION and not evaded and len(nearby) < 3
