"""The sides of a disagreement: `[甲认为…] [乙认为…]`, `甲认为…；乙…`, `- 甲：…`, `正方（甲）：…`, `…（甲）`."""

import re
from collections.abc import Iterator

from talklint.formats.discussion.model import Mention, Position
from talklint.formats.discussion.reader.cast import Cast
from talklint.formats.discussion.reader.page import Page
from talklint.text.escape import unescape, unescape_field
from talklint.text.speech import has_words

_GROUP = re.compile(r"[ ,;、]*+\[((?:[^\[\]\\]|\\.)*+)\]")
_BOUNDARY = re.compile(
    r"(?:;|。|\||\[|\]|<br>|\. | / | ?(?<![a-z])vs\b\.? ?|,|、|/|\) (?!vs))[ *]*+(?:而|但|while |whereas |but |and |)"
)
# The markup around a name: **甲**, __甲__, <b>甲</b>, 【甲】, 📚 甲
_OPENING = r"(?:[*_【]|<\w{1,8}+>|[^\w\x00-\xff—…‘’“”、。「」『』《》] ?){0,8}+"
_CLOSING = r"(?:[*_】]|</\w{1,8}+>){0,6}+"
_NAME_START = re.compile(_OPENING)
# 甲的立场：, Ann's position is, 在甲看来
_OPINION = r"(?:的(?:立场|观点|看法|主张)|'s (?:position|view|stance))(?:\**:\**|是| is |,)|看来,?|'s view\b"
# The rest of `**甲**（会计）：`
_AFTER_NAME = re.compile(
    rf"({_CLOSING}[\] *]*+)(?:\([^()]{{0,30}}\){_CLOSING} ?)?(?P<colon>:\*\*|:\*(?= )|:|{_OPINION})?"
)
# What may come before a side's names: 正方（, One camp (, *For* —, 在
_BEFORE_NAME = re.compile(rf"(\w{{1,8}}|[a-z ]{{1,24}}){_CLOSING} ?\(|\w{{1,8}}{_CLOSING} ?[—–]+ ?|在|in ")
# 对甲而言，For Ann,
_FOR = re.compile(r"对于?|for ")
_FOR_END = re.compile(rf"{_CLOSING}(?:而言|来说|),")
_CAMP_END = re.compile(rf"{_CLOSING}\){_CLOSING}")
# Names that close a side: …（甲）；, … —— 甲
_SIGNED = re.compile(rf"(?:\(([^()]{{1,60}}?){_CLOSING}\)|— ?([^—;。()]{{1,60}}?){_CLOSING}) ?(?:[;。,.]|vs\.? |$) ?")
_AND = re.compile(rf"{_CLOSING}(?:[、/和与及跟]|,? and |, )")


class PositionReader:
    def __init__(self, page: Page, cast: Cast) -> None:
        self._page = page
        self._cast = cast
        self._folded = page.folded
        self._words = page.vocabulary.words
        self._found: dict[int, tuple[list[Mention], int]] = {}

    def starts_with_side(self, start: int, end: int) -> bool:
        return self._holders(self._page.past(start, end, " *["), end, firm=True) is not None

    def is_bracketed(self, start: int, end: int) -> bool:
        return bool(self._groups(start, end))

    def _groups(self, start: int, end: int) -> list[re.Match[str]]:
        groups: list[re.Match[str]] = []
        while group := _GROUP.match(self._folded, start, end):
            groups.append(group)
            start = group.end()
        return groups if groups and not self._folded[start:end].strip(" 。.") else []

    def read(self, start: int, end: int) -> Iterator[Position]:
        if groups := self._groups(start, end):
            for group in groups:
                yield from self._side(*self._page.trim(*group.span(1)), bracketed=True)
            return
        start = self._page.past(start, end, " *[")
        found = self._holders(start, end, firm=True)
        if not found and (signed := self._signed_sides(start, end)):
            yield from signed
            return
        named_until = found[1] if found else start
        for boundary in _BOUNDARY.finditer(self._folded, start, end):
            if boundary.start() >= named_until and (
                found := self._holders(boundary.end(), end, boundary[0][0] not in ",、/)")
            ):
                yield from self._side(start, boundary.start())
                start, named_until = boundary.end(), found[1]
        yield from self._side(start, end)

    def _signed_sides(self, start: int, end: int) -> list[Position]:
        """The sides of a text in which every one ends with its holders."""
        positions: list[Position] = []
        for signature in _SIGNED.finditer(self._folded, start, end):
            first, last = signature.span(signature.lastindex or 0)
            if (holders := self._names_at(first, last)) and holders[-1].end == last:
                claim = self._page.field(*self._page.trim(start, signature.start(), " —"))
                positions += (Position(holder, claim) for holder in holders)
                start = signature.end()
        return positions if start == end else []

    def _side(self, start: int, end: int, bracketed: bool = False) -> Iterator[Position]:
        holders, at = self._holders(start, end, firm=True) or ([], start)
        if holders:
            at = self._after_connective(at, end)
        span = self._page.trim(at, end, " " if bracketed else " ;,:—[]")
        claim = self._page.field(*span)
        if bracketed and "\\" in claim.folded:
            written = re.sub(r"\\([\[\]\\])", r"\1", self._page.text[claim.start : claim.end])
            claim = claim._replace(text=unescape_field(unescape(written)))
        for holder in holders:
            yield Position(holder, claim)
        if not holders and has_words(claim.folded):
            yield Position(None, claim)

    def _after_connective(self, at: int, end: int) -> int:
        marks = _AFTER_NAME.match(self._folded, at, min(end, at + 50))
        if marks is None or marks["colon"]:
            return marks.end() if marks else at
        at = marks.end()
        connective = next(filter(self._folded[at : min(end, at + 24)].startswith, self._words["connective"]), "")
        return at + len(connective) if connective else marks.end(1)

    def _holders(self, start: int, end: int, firm: bool) -> tuple[list[Mention], int] | None:
        """The names at `start`, and their end. After a mere comma, a verb of stance must follow them."""
        found = self._found.get(start)
        if not firm or found is None or found[1] > end:
            found = self._find_holders(start, end, firm)
            if found:
                self._found[start] = found
        return found

    def _find_holders(self, start: int, end: int, firm: bool) -> tuple[list[Mention], int] | None:
        if holders := self._names_at(start, end):
            stop = holders[-1].end
            return (holders, stop) if firm or self._stance_follows(stop, end) else None
        found = self._introduced(start, end)
        return found or ((self._spoken_for(start, end) or self._other_holder(start, end)) if firm else None)

    def _spoken_for(self, start: int, end: int) -> tuple[list[Mention], int] | None:
        before = _FOR.match(self._folded, start, end)
        holders = self._names_at(before.end(), end) if before else None
        closing = _FOR_END.match(self._folded, holders[-1].end, end) if holders else None
        return (holders, closing.end()) if holders and closing else None

    def _introduced(self, start: int, end: int) -> tuple[list[Mention], int] | None:
        """`正方（甲、乙）：`, `一方（甲）认为`, `在甲看来`"""
        before = _BEFORE_NAME.match(self._folded, start, end)
        if before is None or not (holders := self._names_at(before.end(), end)):
            return None
        stop = holders[-1].end
        if before[1]:
            closing = _CAMP_END.match(self._folded, stop, end)
            return (holders, closing.end()) if closing and self._stance_follows(closing.end(), end) else None
        after = _AFTER_NAME.match(self._folded, stop, end)
        return (holders, stop) if after and after["colon"] else None

    def _names_at(self, at: int, end: int) -> list[Mention]:
        holders = []
        while markup := _NAME_START.match(self._folded, at, end):
            at = markup.end()
            names, stop = self._cast.leading(at, end)
            if not names:
                break
            known = len(names) == 1
            holders.append(Mention(at, stop, names[0], True) if known else self._cast.stranger(at, stop))
            conjunction = _AND.match(self._folded, stop, end)
            if conjunction is None or len(holders) > 20:
                break
            at = conjunction.end()
        return holders

    def _stance_follows(self, at: int, end: int) -> bool:
        marks = _AFTER_NAME.match(self._folded, at, min(end, at + 50))
        if marks and marks["colon"]:
            return True
        at = marks.end() if marks else at
        following = self._folded[at : min(end, at + 24)].lstrip("* 则却也都更仍还").removeprefix("also ")
        return following.startswith((":", *self._words["stance"]))

    def _other_holder(self, start: int, end: int) -> tuple[list[Mention], int] | None:
        """A host, a surname alone or a stranger, known by the 认为 after it."""
        head = self._folded[start : min(end, start + 40)]
        verb = self._page.vocabulary.find(head, "connective")
        form = head[: verb[1]].strip("* ") if verb else ""
        if not form or len(form) > (24 if form.isascii() else 5) or not form.replace(" ", "").isalnum():
            return None
        mention = self._cast.mention(self._page.passage(start, start + len(form)))
        if not mention.known and (
            self._page.vocabulary.has("unnamed-side", form) or len(form) < 2 or form[0] in "并且也还但而不"
        ):
            return None
        return [mention], start + len(form)
