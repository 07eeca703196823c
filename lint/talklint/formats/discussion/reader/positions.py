"""The sides of a disagreement: `[Ada holds that …] [Ben …]`, `Ada says …; Ben …`, `For (Ada): …`, `… (Ada)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from talklint.formats.discussion.model import Mention, Position
from talklint.formats.discussion.reader.patterns import past, pattern, wording
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import MOST_SHARING, Speakers
from talklint.text.speech import has_words

# One side in brackets: [Ada …], 〔Ada …〕 or 「Ada …」
_BRACKETED = re.compile(r"[ ,;、]*+(?:\[((?:[^\[\]\\]|\\.)*+)\]|〔([^〔〕]*+)〕|「([^「」]*+)」)")
# The markup around a name: **Ada**, __Ada__, <b>Ada</b>, 【Ada】, 📚 Ada
_OPENING = re.compile(r"(?:[*_【]|<\w{1,8}+>|[^\w\x00-\xff—…‘’“”、。「」『』《》] ?){0,8}+")
_CLOSING = r"(?:[*_】]|</\w{1,8}+>){0,6}+"
# The rest of `**Ada** (accountant):`
_AFTER_NAME = re.compile(
    rf"({_CLOSING}[\] *]*+)(?:\([^()]{{0,30}}\){_CLOSING} ?)?(?P<colon>:\*\*|:\*(?= )|:|{wording('opinion')})?"
)
_BETWEEN_NAMES = re.compile(rf"{_CLOSING}(?:{wording('between-names')})")
# Few records need the next five, so each is compiled where it is used.
# What names a camp before its members: `For (`
_CAMP = rf"(?:\w{{1,8}}|[a-z ]{{1,24}}){_CLOSING} ?\("
_CAMP_END = rf"{_CLOSING}\){_CLOSING}"
# `*For* — ` before `Ada:`, and `In ` before `Ada's view`
_BEFORE_LABEL = rf"\w{{1,8}}{_CLOSING} ?[—–]+ ?|{wording('before-opinion')}"
# The `,` of `For Ada, …`
_AFTER_STANDPOINT = f"{_CLOSING}(?:{wording('after-standpoint')}|,)"
# The names that close a side: `… (Ada);`, `… — Ada`
_SIGNATURE = rf"(?:\(([^()]{{1,60}}?){_CLOSING}\)|— ?([^—;。()]{{1,60}}?){_CLOSING}){wording('after-signature')}"
# After these, a name starts a side only if a verb of stance follows it.
_WEAK_BOUNDARIES = ",、/)"


class _Holders(NamedTuple):
    names: list[Mention]
    end: int


class PositionReader:
    def __init__(self, source: RecordSource, speakers: Speakers) -> None:
        self._source = source
        self._folded = source.folded
        self._speakers = speakers

    def starts_with_side(self, start: int, end: int) -> bool:
        return self._holders(self._past_marks(start, end), end) is not None

    def is_bracketed(self, start: int, end: int) -> bool:
        return bool(self._bracketed(start, end))

    def read(self, start: int, end: int) -> Iterator[Position]:
        if sides := self._bracketed(start, end):
            for side in sides:
                first, last = self._source.trim(*side)
                yield from self._side(self._holders(first, last), first, last, is_bracketed=True)
            return
        start = self._past_marks(start, end)
        holders = self._holders(start, end)
        if holders is None and (signed := self._signed_sides(start, end)):
            yield from signed
            return
        for boundary in pattern("between-sides").finditer(self._folded, start, end):
            if holders and boundary.start() < holders.end:
                continue
            find = self._holders_with_stance if boundary[0][0] in _WEAK_BOUNDARIES else self._holders
            if following := find(boundary.end(), end):
                yield from self._side(holders, start, boundary.start())
                holders, start = following, boundary.end()
        yield from self._side(holders, start, end)

    def _past_marks(self, start: int, end: int) -> int:
        return end - len(self._folded[start:end].lstrip(" *["))

    def _bracketed(self, start: int, end: int) -> list[tuple[int, int]]:
        """The sides of a text that is nothing but sides in brackets."""
        sides = []
        while side := _BRACKETED.match(self._folded, start, end):
            sides.append(side.span(side.lastindex or 0))
            start = side.end()
        return [] if self._folded[start:end].strip(" 。.") else sides

    def _signed_sides(self, start: int, end: int) -> list[Position]:
        """The sides of a text in which every one ends with its holders."""
        positions: list[Position] = []
        for signature in re.compile(_SIGNATURE).finditer(self._folded, start, end):
            first, last = signature.span(signature.lastindex or 0)
            if (holders := self._names_at(first, last)) and holders.end == last:
                claim = self._source.field(*self._source.trim(start, signature.start(), " —"))
                positions += (Position(holder, claim) for holder in holders.names)
                start = signature.end()
        return positions if start == end else []

    def _side(self, holders: _Holders | None, start: int, end: int, is_bracketed: bool = False) -> list[Position]:
        start = self._claim_start(holders.end, end) if holders else start
        if is_bracketed:
            claim = self._source.escaped_field(start, end, "[]\\")
        else:
            claim = self._source.field(*self._source.trim(start, end, " ;,:—[]"))
        if holders:
            return [Position(holder, claim) for holder in holders.names]
        return [Position(None, claim)] if has_words(claim.folded) else []

    def _after_name(self, at: int, end: int) -> re.Match[str]:
        marks = _AFTER_NAME.match(self._folded, at, min(end, at + 50))
        assert marks is not None
        return marks

    def _claim_start(self, name_end: int, end: int) -> int:
        """Past the colon or the `holds that` after a name. Any other verb is a part of the claim."""
        marks = self._after_name(name_end, end)
        if marks["colon"]:
            return marks.end()
        following = self._folded[marks.end() : min(end, marks.end() + 24)]
        connective = next(filter(following.startswith, self._source.vocabulary.words["connective"]), "")
        return marks.end() + len(connective) if connective else marks.end(1)

    def _has_stance(self, name_end: int, end: int) -> bool:
        marks = self._after_name(name_end, end)
        at = past("before-stance", self._folded, marks.end())
        return bool(marks["colon"]) or self._folded.startswith((":", *self._source.vocabulary.words["stance"]), at, end)

    def _holders(self, start: int, end: int) -> _Holders | None:
        """Who holds the side that starts here."""
        return (
            self._names_at(start, end)
            or self._introduced(start, end)
            or self._names_between(wording("before-standpoint"), _AFTER_STANDPOINT, start, end)
            or self._subject(start, end)
        )

    def _holders_with_stance(self, start: int, end: int) -> _Holders | None:
        if holders := self._names_at(start, end):
            return holders if self._has_stance(holders.end, end) else None
        return self._introduced(start, end)

    def _names_at(self, at: int, end: int) -> _Holders | None:
        names: list[Mention] = []
        while len(names) < MOST_SHARING and (markup := _OPENING.match(self._folded, at, end)):
            found, stop = self._speakers.names.leading(self._folded, markup.end(), end)
            if not found:
                break
            known = Mention(markup.end(), stop, found[0], True)
            names.append(known if len(found) == 1 else self._speakers.stranger(known.start, stop))
            conjunction = _BETWEEN_NAMES.match(self._folded, stop, end)
            if conjunction is None:
                break
            at = conjunction.end()
        return _Holders(names, names[-1].end) if names else None

    def _names_between(self, before: str, after: str, start: int, end: int) -> _Holders | None:
        """The names between two patterns."""
        opening = re.compile(before).match(self._folded, start, end)
        holders = self._names_at(opening.end(), end) if opening else None
        closing = re.compile(after).match(self._folded, holders.end, end) if holders else None
        return holders._replace(end=closing.end()) if holders and closing else None

    def _introduced(self, start: int, end: int) -> _Holders | None:
        """`For (Ada, Ben): …`, `One camp (Ada) holds`, `In Ada's view`"""
        if holders := self._names_between(_CAMP, _CAMP_END, start, end):
            return holders if self._has_stance(holders.end, end) else None
        holders = self._names_between(_BEFORE_LABEL, "", start, end)
        return holders if holders and self._after_name(holders.end, end)["colon"] else None

    def _subject(self, start: int, end: int) -> _Holders | None:
        """The host, a nickname or a stranger, known as a name by the verb after it."""
        head = self._folded[start : min(end, start + 40)]
        verb = self._source.vocabulary.find(head, "connective", "stance")
        form = head[: verb[1]].strip("* ") if verb else ""
        if verb and _is_name_shaped(form) and self._is_subject(form, verb[0] == "connective"):
            stop = start + len(form)
            return _Holders([self._speakers.mention(self._source.passage(start, stop))], stop)
        return None

    def _is_subject(self, form: str, before_connective: bool) -> bool:
        """Only `holds that` and the like make a name of a stranger's, or of one character."""
        if self._speakers.meant_by(form):
            return before_connective or len(form) > 1
        is_nobody = self._source.vocabulary.has("unnamed-side", form) or pattern("no-subject").match(form)
        return before_connective and len(form) > 1 and not is_nobody


def _is_name_shaped(form: str) -> bool:
    return len(form) <= (24 if form.isascii() else 5) and form.replace(" ", "").isalnum()
