"""Cutting the body into sections. A line that can be a title is one only in the right place."""

from collections.abc import Sequence
from typing import NamedTuple

from talklint.formats.discussion.model import (
    CLOSING,
    CONSENSUS,
    ENCORE,
    LAYERS,
    OTHER,
    PHASE_ORDER,
    REQUIRED_PHASES,
)
from talklint.formats.discussion.reader.labels import (
    BOLD,
    BRACKET,
    BREAK,
    CLEAR_LABELS,
    ENCLOSED,
    HEADING,
    NO_LINE,
    PLAIN,
    Line,
)
from talklint.formats.discussion.reader.roles import SUMMARY, UNKNOWN, Role
from talklint.formats.discussion.reader.titles import (
    CONCLUDING,
    CONCLUSION,
    DISCUSSION,
    ENCORE_ROUND,
    ENCORES,
    FOLLOW_UP,
    FOOTER,
)

NOTES = "notes"
_AFTER_DISCUSSION = (*CONCLUDING, FOOTER, NOTES)
# Looking further ahead would make the work quadratic.
_LOOKAHEAD = 50


class Section(NamedTuple):
    kind: str
    title: Role
    roles: list[Role]

    @property
    def lines(self) -> list[Line]:
        return [role.line for role in self.roles]


def cut_sections(roles: Sequence[Role]) -> list[Section]:
    outline = _Outline()
    for index, role in enumerate(roles):
        may_open = role.title or (outline.current.kind in CONCLUDING and role.line.style in CLEAR_LABELS)
        outline.add(role, outline.opened_by(role, roles[index + 1 : index + _LOOKAHEAD]) if may_open else "")
    return outline.sections


class _Outline:
    """The sections so far. Each method that returns a string gives the kind of section that a line opens, or ""."""

    def __init__(self) -> None:
        self.current = Section(UNKNOWN, Role(NO_LINE), [])
        self.sections = [self.current]
        self._seen: set[str] = set()
        self._phase_title = NO_LINE
        self._encore_level = 0

    def add(self, role: Role, kind: str) -> None:
        if not kind:
            self.current.roles.append(role)
            return
        if kind in REQUIRED_PHASES:
            self._phase_title = role.line
        elif kind in ENCORES and self.current.kind not in ENCORES:
            self._encore_level = role.line.level
        self._seen.add(kind)
        self.current = Section(kind, role, [])
        self.sections.append(self.current)

    def opened_by(self, role: Role, following: Sequence[Role]) -> str:
        if role.title == FOOTER:
            return FOOTER if self._is_footer(role.line, following) else ""
        if self.current.kind in _AFTER_DISCUSSION:
            return self._in_conclusion(role, following)
        if role.title in CONCLUDING:
            return role.title if self._opens_conclusion(role, following) else ""
        if not role.line.alone:
            return ""
        return self._in_encore(role) if self.current.kind in ENCORES else self._in_discussion(role, following)

    def _is_footer(self, line: Line, following: Sequence[Role]) -> bool:
        """A speaker too may write `Repository: …`, and a claim may start with `Generated`."""
        above = self.current.roles
        after_break = bool(above) and above[-1].line.style == BREAK
        if line.indent or line.style == HEADING:
            return False
        if not line.part:
            return after_break and self.current.kind in (*_AFTER_DISCUSSION, *ENCORES) and len(above) > 1
        is_concluded = self.current.kind in _AFTER_DISCUSSION
        return after_break or is_concluded or not following or following[0].title == FOOTER

    def _is_below_phase(self, line: Line) -> bool:
        return 0 < self._phase_title.level < line.level

    def _opens_conclusion(self, role: Role, following: Sequence[Role]) -> bool:
        """A speaker too may say `**Conclusion**:` or `**Consensus**:`, so look at what comes next."""
        is_heading = role.line.style == HEADING
        if is_heading and role.speaker:
            return False
        if is_heading and role.title == CONCLUSION and not self._is_below_phase(role.line):
            return True
        return _leads_to_layer(role, following)

    def _in_discussion(self, role: Role, following: Sequence[Role]) -> str:
        line, title = role.line, role.title
        if self._is_speech(role):
            return ""
        if self._is_below_phase(line):
            return title if title == FOLLOW_UP or (title in REQUIRED_PHASES and not role.speaker) else ""
        if title in (*REQUIRED_PHASES, FOLLOW_UP, *ENCORES):
            return title
        if title == DISCUSSION and self._seen.isdisjoint((DISCUSSION, *REQUIRED_PHASES)):
            return title
        return self._extra_phase(role, following)

    def _is_speech(self, role: Role) -> bool:
        """A bullet is no title. Nor is a speaker's label, or a phase named again, unless it is a heading."""
        is_repeated = role.title in self._seen and role.title not in (FOLLOW_UP, UNKNOWN)
        is_bullet = bool(role.line.marker) and not role.line.marker[0].isdigit()
        return is_bullet or (role.line.style != HEADING and (role.speaker is not None or is_repeated))

    def _extra_phase(self, role: Role, following: Sequence[Role]) -> str:
        """Unless it is a heading, the title of a phase that the protocol does not require looks like the others."""
        is_heading = role.line.style == HEADING
        is_alike = self._phase_title.style == role.line.style
        if role.title in (CLOSING, OTHER):
            return role.title if is_heading or is_alike else ""
        if role.speaker or role.is_stranger:
            return ""
        return UNKNOWN if is_heading or (is_alike and following and following[0].speaker) else ""

    def _in_encore(self, role: Role) -> str:
        line, title = role.line, role.title
        if line.marker or role.speaker:
            return ""
        if title in (*ENCORES, *REQUIRED_PHASES, OTHER):
            return ENCORE if title == ENCORE else ENCORE_ROUND
        return self._heading_in_encore(role) if line.style == HEADING else ""

    def _heading_in_encore(self, role: Role) -> str:
        is_inside_round = self.current.kind == ENCORE_ROUND and role.line.level > self.current.title.line.level
        if is_inside_round or role.title == CLOSING or role.detail == SUMMARY:
            return ""
        return ENCORE_ROUND if role.line.level > self._encore_level or role.title == FOLLOW_UP else NOTES

    def _in_conclusion(self, role: Role, following: Sequence[Role]) -> str:
        line, title = role.line, role.title
        if title in LAYERS:
            return title if self._is_layer_title(role) else ""
        if not line.part and (layer := self._layer_by_position(role, following)):
            return layer
        if title == CONCLUSION and line.style != HEADING:
            return title if following and following[0].title == CONSENSUS else ""
        return self._after_layers(role) if line.stands_apart else ""

    def _after_layers(self, role: Role) -> str:
        if role.title in ENCORES:
            return role.title
        if role.line.style != HEADING:
            return ""
        if role.title in REQUIRED_PHASES and role.title not in self._seen:
            return role.title
        if self.current.kind in LAYERS and role.line.level > (self.current.title.line.level or 2):
            return ""
        return {CONCLUSION: CONCLUSION, FOLLOW_UP: ENCORE}.get(role.title, NOTES)

    def _is_layer_title(self, role: Role) -> bool:
        """Inside the disagreements, `Disagreement 1:` is a topic and `- Views:` a detail."""
        line, (kind, title, _) = role.line, self.current
        if role.title == kind:
            return False
        if kind not in LAYERS:
            # A checklist under a title of its own may name the layers.
            return not (kind == NOTES and line.marker and line.rest < line.end)
        comes_later = LAYERS.index(role.title) > LAYERS.index(kind) and not line.marker
        return _is_as_high(line, title.line, comes_later)

    def _layer_by_position(self, role: Role, following: Sequence[Role]) -> str:
        """An unknown title, shaped like the last one, is the next layer unless that is named later."""
        line, kind = role.line, self.current.kind
        is_sentence = line.text.rstrip("*").endswith(("。", "."))
        if kind not in CONCLUDING[:-1] or role.speaker or line.marker or is_sentence or not self._fits_next_layer(line):
            return ""
        expected = CONCLUDING[CONCLUDING.index(kind) + 1]
        return "" if any(it.title == expected and not it.line.marker for it in following) else expected

    def _fits_next_layer(self, line: Line) -> bool:
        kind, title, content = self.current
        if kind == CONCLUSION:
            return not content and (line.style == BOLD or line.level > title.line.level)
        is_alike = (line.style, line.level) == (title.line.style, title.line.level)
        return is_alike and any(it.line.style != BREAK for it in content)


def _is_as_high(line: Line, title: Line, in_any_style: bool) -> bool:
    """Whether `line` stands beside `title` in the outline, and not below it."""
    if line.style in (BRACKET, ENCLOSED) or 0 < line.level <= (title.level or 6):
        return True
    is_alike = (line.style, line.marker[-1:]) == (title.style, title.marker[-1:])
    return line.indent <= title.indent and (is_alike or in_any_style)


def _leads_to_layer(role: Role, following: Sequence[Role]) -> bool:
    """Whether another layer follows before the talk goes on."""
    for other in following:
        if other.title in LAYERS and other.title != role.title:
            if role.title == CONCLUSION:
                return other is following[0] or role.is_explicit
            return role.line.style == HEADING or not _is_interim_summary(role, following)
        if _goes_on_talking(other, role.title):
            return False
    return role.is_explicit


def _goes_on_talking(role: Role, after_title: str) -> bool:
    is_title = role.line.alone and role.title in (*PHASE_ORDER, CONCLUSION, after_title)
    return is_title or (role.speaker is not None and not role.line.marker)


def _is_interim_summary(first: Role, following: Sequence[Role]) -> bool:
    """A host who sums up with `**Consensus**:` and `**Disagreements**:` is followed by a phase or the conclusion."""
    layers = {first.title}
    for role in following:
        if role.title in (*ENCORES, FOOTER) or len(layers) == len(LAYERS):
            break
        if role.title in LAYERS:
            layers.add(role.title)
        elif role.title in (*PHASE_ORDER, CONCLUSION) and role.line.alone and not role.line.marker:
            return role.line.style != PLAIN
    return False
