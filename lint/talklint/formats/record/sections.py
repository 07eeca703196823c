"""Cutting a record's body into sections at its titles."""

from collections.abc import Sequence
from typing import NamedTuple

from talklint.formats.record.cast import Cast
from talklint.formats.record.disagreements import afterword_at
from talklint.formats.record.page import BOLD, BRACKET, HEADING, PLAIN, RULE, Line, Page
from talklint.formats.record.titles import CONCLUSION, DISCUSSION, FOLLOW_UP, FOOTER, part_named, stands_alone
from talklint.model.discussion import (
    CLOSING,
    CONSENSUS,
    DISAGREEMENTS,
    ENCORE,
    LAYERS,
    OPENING,
    OTHER,
    PHASE_ORDER,
    REQUIRED_PHASES,
)

UNKNOWN = "unknown"
NOTES = "notes"
ENCORE_ROUND = "encore-round"
PHASES = (*PHASE_ORDER, OTHER, UNKNOWN)
_AFTER_DISCUSSION = (CONCLUSION, *LAYERS, FOOTER, NOTES)


class Section(NamedTuple):
    kind: str
    title: Line | None
    lines: list[Line]


class _Cutter:
    def __init__(self, page: Page, cast: Cast, lines: Sequence[Line]) -> None:
        self.page = page
        self.cast = cast
        self.lines = lines
        self.sections = [Section(UNKNOWN, None, [])]
        self.seen: set[str] = set()
        self.phase_title: Line | None = None
        self.encore_level = 0

    def cut(self) -> list[Section]:
        lines = self.sections[-1].lines
        for index, line in enumerate(self.lines):
            style = line.style
            named = part_named(self.page, line)
            may_be_title = named or style == HEADING or (style == BOLD and line.rest == line.end)
            if may_be_title and (kind := self._announced(index, line, named)):
                lines = []
                self.sections.append(Section(kind, line, lines))
                self.seen.add(kind)
                if kind in REQUIRED_PHASES:
                    self.phase_title = line
            else:
                lines.append(line)
        return self.sections

    def _announced(self, index: int, line: Line, named: str) -> str:
        here = self.sections[-1].kind
        if named == FOOTER:
            after_rule = index > 0 and self.lines[index - 1].style == RULE
            in_speech = (
                here not in _AFTER_DISCUSSION and not after_rule and line.label.strip("*") in ("仓库", "repository")
            )
            return "" if in_speech or line.indent or line.style == HEADING else FOOTER
        if here in _AFTER_DISCUSSION:
            return self._after_discussion(index, line, named)
        if named in LAYERS or named == CONCLUSION:
            return named if self._opens_conclusion(index, line, named) else ""
        if here in (ENCORE, ENCORE_ROUND):
            return self._in_encore(line, named)
        return self._in_discussion(index, line, named)

    def _opens_conclusion(self, index: int, line: Line, named: str) -> bool:
        """A speaker too may say `**结论**：` or `**共识**：`, so look at what comes next."""
        if line.style == HEADING and self.cast.speaker(line):
            return False
        is_marked = line.style in (HEADING, BRACKET)
        if named == CONCLUSION and line.style == HEADING and not self._below_phase(line):
            return True
        following = self.lines[index + 1 : index + 40]
        for other in following:
            kind = part_named(self.page, other)
            if kind in LAYERS and kind != named:
                if named == CONCLUSION:
                    return other is following[0] or is_marked
                return line.style == HEADING or not self._is_interim(named, following)
            if kind in (*PHASE_ORDER, CONCLUSION, named) and stands_alone(self.page, other):
                return False
            if not other.bullet and self.cast.speaker(other):
                return False
        return is_marked or (
            named == CONSENSUS and self.sections[-1].kind in (ENCORE, ENCORE_ROUND, CLOSING) and "结论" in line.label
        )

    def _is_interim(self, named: str, following: Sequence[Line]) -> bool:
        """A host who sums up with `**共识**：` and `**分歧**：` is followed by a phase or the real conclusion."""
        layers = {named}
        for line in following:
            kind = part_named(self.page, line)
            if kind in (ENCORE, FOOTER) or len(layers) == len(LAYERS):
                break
            if kind in LAYERS:
                layers.add(kind)
            elif kind in (*PHASE_ORDER, CONCLUSION) and not line.bullet and stands_alone(self.page, line):
                return line.style != PLAIN
        return False

    def _below_phase(self, line: Line) -> bool:
        return self.phase_title is not None and 0 < self.phase_title.level < line.level

    def _in_discussion(self, index: int, line: Line, named: str) -> str:
        if not stands_alone(self.page, line) or (line.bullet and not line.bullet[0].isdigit()):
            return ""
        if line.style != HEADING and named != FOLLOW_UP and (named in self.seen or self.cast.speaker(line)):
            return ""
        if named in (*REQUIRED_PHASES, FOLLOW_UP):
            is_turn = named != FOLLOW_UP and self._below_phase(line) and self.cast.speaker(line)
            return (
                "" if is_turn or (named == FOLLOW_UP and line.style != HEADING and self.cast.speaker(line)) else named
            )
        if line.style == HEADING and self._below_phase(line):
            return ""
        if named == ENCORE:
            self.encore_level = line.level
            return self._encore_kind(line)
        if named == DISCUSSION and not self.seen & {DISCUSSION, *REQUIRED_PHASES}:
            return DISCUSSION
        if named in (CLOSING, OTHER):
            return named if line.style == HEADING or self._like_phase_title(line) else ""
        if self.cast.speaker(line) or self.cast.lookalike(line):
            return ""
        if line.style == HEADING:
            return UNKNOWN
        following = self.lines[index + 1 : index + 2]
        return UNKNOWN if self._like_phase_title(line) and following and self.cast.speaker(following[0]) else ""

    def _like_phase_title(self, line: Line) -> bool:
        return self.phase_title is not None and self.phase_title.style == line.style

    def _encore_kind(self, line: Line) -> str:
        title = self.page.folded[line.body : line.end]
        return ENCORE_ROUND if "轮" in title or "round" in title or any(map(str.isdigit, title[-4:])) else ENCORE

    def _in_encore(self, line: Line, named: str) -> str:
        if not stands_alone(self.page, line) or line.bullet or self.cast.speaker(line):
            return ""
        if named == ENCORE:
            return self._encore_kind(line)
        if named in (*REQUIRED_PHASES, OTHER):
            return ENCORE_ROUND
        if line.style != HEADING or named == CLOSING or self.page.vocabulary.has("summary", line.label):
            return ""
        section = self.sections[-1]
        if section.kind == ENCORE_ROUND and section.title and line.level > section.title.level:
            return ""
        return ENCORE_ROUND if line.level > self.encore_level or named == FOLLOW_UP else NOTES

    def _after_discussion(self, index: int, line: Line, named: str) -> str:
        section = self.sections[-1]
        if named in LAYERS:
            return named if self._is_layer_title(line, named) else ""
        if not named and (layer := self._layer_by_position(index, line)):
            return layer
        if named == CONCLUSION and line.style != HEADING:
            following = self.lines[index + 1 : index + 2]
            return CONCLUSION if following and part_named(self.page, following[0]) == CONSENSUS else ""
        if not stands_alone(self.page, line) or line.bullet or line.indent:
            return ""
        inside_layer = section.kind in LAYERS and section.title is not None and line.level > (section.title.level or 2)
        if named == ENCORE or (named == FOLLOW_UP and line.style == HEADING and not inside_layer):
            self.encore_level = line.level
            return self._encore_kind(line)
        if line.style != HEADING:
            return ""
        if named == CONCLUSION:
            return "" if inside_layer else CONCLUSION
        if named in REQUIRED_PHASES and named not in self.seen:
            return named
        return "" if inside_layer else NOTES

    def _layer_by_position(self, index: int, line: Line) -> str:
        """An unknown title, shaped like the last one, is the next layer unless that is named later."""
        section = self.sections[-1]
        order = (CONCLUSION, *LAYERS)
        if section.kind not in order[:-1] or section.title is None or self.cast.speaker(line):
            return ""
        if section.kind == CONCLUSION:
            alike = not section.lines and (line.style == BOLD or line.level > section.title.level)
        else:
            alike = (line.style, line.level) == (section.title.style, section.title.level)
            alike = alike and any(other.style != RULE for other in section.lines)
        if not alike or line.bullet or self.page.folded[line.end - 3 : line.end].rstrip("*").endswith(("。", ".")):
            return ""
        expected = order[order.index(section.kind) + 1]
        later = self.lines[index + 1 : index + 60]
        return "" if any(part_named(self.page, other) == expected and not other.bullet for other in later) else expected

    def _is_layer_title(self, line: Line, named: str) -> bool:
        """Inside the disagreements, `分歧一：` is a topic and `- 各方观点：` a detail."""
        section = self.sections[-1]
        if named == section.kind:
            return False
        if section.kind not in LAYERS or section.title is None:
            # A checklist under a title of its own may name the layers.
            return not (section.kind == NOTES and line.bullet and line.rest < line.end)
        if line.style == BRACKET or (line.style == HEADING and line.level <= (section.title.level or 6)):
            return True
        comes_later = LAYERS.index(named) > LAYERS.index(section.kind)
        alike = (line.style, line.bullet[-1:]) == (section.title.style, section.title.bullet[-1:])
        return line.indent <= section.title.indent and (alike or (comes_later and not line.bullet))


def _after_recap(page: Page, sections: Sequence[Section], lines: Sequence[Line]) -> int:
    """Where the discussion starts, if the conclusion of an earlier one is recalled above it."""
    first = next((it for it in sections if it.kind in (*REQUIRED_PHASES, CONCLUSION, *LAYERS)), None)
    if first is None or first.title is None or first.kind in REQUIRED_PHASES:
        return 0
    for index in range(lines.index(first.title) + 1, len(lines)):
        line = lines[index]
        if part_named(page, line) in (DISCUSSION, OPENING) and not line.bullet and stands_alone(page, line):
            concludes_again = any(part_named(page, later) == CONSENSUS for later in lines[index:])
            return index if concludes_again or page.vocabulary.has("last-time", page.folded[: first.title.end]) else 0
    return 0


def cut_sections(page: Page, cast: Cast, lines: Sequence[Line]) -> list[Section]:
    cut = _Cutter(page, cast, lines).cut()
    if start := _after_recap(page, cut, lines):
        cut = _Cutter(page, cast, lines[start:]).cut()
    sections = []
    for section in cut:
        if section.kind == DISAGREEMENTS and (at := afterword_at(page, cast, section.lines)) < len(section.lines):
            sections += [section._replace(lines=section.lines[:at]), Section(NOTES, None, section.lines[at:])]
        else:
            sections.append(section)
    return sections
