"""One section as a phase: its turns, skips and notes."""

import re
from dataclasses import dataclass

from talklint.formats.discussion.model import CLOSING, FREE, REQUIRED_PHASES, Mention, Phase, Turn
from talklint.formats.discussion.reader.labels import (
    BREAK,
    CLEAR_LABELS,
    HEADING,
    LITERAL,
    NO_LINE,
    PLAIN,
    Line,
    not_of_style,
)
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.people import Habits
from talklint.formats.discussion.reader.roles import SUMMARY, USER, Role
from talklint.formats.discussion.reader.sections import Section
from talklint.formats.discussion.reader.skips import Skips
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speaker, Speakers
from talklint.formats.discussion.reader.titles import DISCUSSION, ENCORES, FOLLOW_UP
from talklint.model.span import Passage
from talklint.text.speech import MARKS

_LONGEST_LIST_INTRODUCTION = 2000
# The colon of `To sum up:`, at the end of a speech so far or above a list
_LIST_INTRODUCTION = re.compile(r":(?:\Z|\n\n?- )")


@dataclass
class _Piece:
    """A turn, a detail or a note, which grows as its lines are read."""

    line: Line
    start: int
    end: int
    who: Mention | None = None
    speaker: Speaker | None = None
    detail: str = ""

    @property
    def is_attributed(self) -> bool:
        return bool(self.who or self.detail)

    def extended(self, line: Line) -> "_Piece | None":
        """The piece that is open after `line`, which starts none. A thematic break ends only a summary."""
        if line.style == BREAK:
            return None if self.detail == SUMMARY else self
        if line.style != HEADING or not self.is_attributed:
            self.end = line.end
        return self


class TurnReader:
    def __init__(self, source: RecordSource, speakers: Speakers, habits: Habits, skips: Skips) -> None:
        self.source = source
        self.speakers = speakers
        self._habits = habits
        self._skips = skips

    def read(self, section: Section, kind: str) -> Phase:
        turns: list[Turn] = []
        skips: list[Mention] = []
        notes = []
        details: dict[str, Passage] = {}
        for piece in self._pieces(section):
            if isinstance(piece, Mention):
                skips.append(piece)
                continue
            speech = self.source.passage(piece.start, piece.end)
            if piece.who:
                excused = self._skips.in_turn(speech, piece.who, bool(piece.speaker and piece.speaker.is_host))
                skips += excused
                turns += self._turns(piece, piece.who, speech, spoken=piece.who not in excused)
            elif piece.detail and piece.detail not in details:
                details[piece.detail] = speech
            else:
                notes.append(speech)
        start, end, title = self._extent(section)
        question, summary = details.get(USER), details.get(SUMMARY)
        return Phase(start, end, kind, title, tuple(turns), tuple(skips), (), tuple(notes), question, summary)

    def _extent(self, section: Section) -> tuple[int, int, Passage]:
        """Where the section starts and ends, and its title if that is a phase's."""
        title = section.title.line
        lines = not_of_style((title, *section.lines), BREAK) or [title]
        start, end = lines[0].start, lines[-1].end
        is_untitled = title is NO_LINE or section.kind == DISCUSSION
        return start, end, Passage(start, start, "", "") if is_untitled else self.source.field(title.body, title.end)

    def _pieces(self, section: Section) -> list[_Piece | Mention]:
        """The section's pieces, and whom its skip notes excuse, in order."""
        current = self._under_title(section)
        pieces: list[_Piece | Mention] = [current] if current else []
        whole_lines = self._table_turns(section) or self._faintly_labelled_turns(section)
        for role in section.roles:
            line = role.line
            if role.skips and line.start not in whole_lines:
                pieces += role.skips
                current = None
            elif opened := whole_lines.get(line.start) or self._opened_by(role, current, section.kind):
                current = opened
                pieces.append(opened)
            elif current:
                current = current.extended(line)
        return pieces

    def _turn(self, line: Line, label: tuple[int, int], speaker: Speaker, start: int) -> _Piece:
        return _Piece(line, start, line.end, Mention(*label, speaker.name, True), speaker)

    def _under_title(self, section: Section) -> _Piece | None:
        """Under `### Closing` or `### Follow-up`, text with no label is the host's."""
        if section.kind not in (CLOSING, FOLLOW_UP):
            return None
        line = section.title.line
        return self._turn(line, (line.end, line.end), section.title.speaker or self.speakers.host(), line.end)

    def _table_turns(self, section: Section) -> dict[int, _Piece]:
        """The turns of a phase that is written as a table. Beside guests' turns, a table is a part of a speech."""
        labelled = (role.speaker for role in section.roles if role.speaker)
        if section.kind not in REQUIRED_PHASES or any(section.kind == FREE or not it.is_host for it in labelled):
            return {}
        turns = {}
        for line, (name, *said) in self.source.table(section.lines):
            if said and (speaker := self.speakers.named_by(name.folded)):
                end = self.source.trim(said[0].start, line.end, " |")[1]
                turns[line.start] = _Piece(
                    line, said[0].start, end, Mention(name.start, name.end, speaker.name, True), speaker
                )
        return turns

    def _faintly_labelled_turns(self, section: Section) -> dict[int, _Piece]:
        """`「Ada」: …` starts a turn only in a section whose first turn is labelled so. Elsewhere it is a quotation."""
        turns: dict[int, _Piece] = {}
        for role in section.roles:
            line = role.line
            if role.speaker and not turns:
                break
            if not role.skips and (name := self.speakers.faintly_named(line)):
                end = line.end if line.style == PLAIN else line.label_end
                turns[line.start] = self._turn(line, (line.body, end), self.speakers.member(name), end)
        return turns

    def _opened_by(self, role: Role, current: _Piece | None, kind: str) -> _Piece | None:
        line = role.line
        if kind in ENCORES and role.detail in (USER, SUMMARY):
            return _Piece(line, line.rest, line.end, detail=role.detail)
        if current is None:
            return self._labelled(role, None, kind) or self._unlabelled(line)
        if line.marker and self._is_list_in_speech(role, current, kind):
            return None
        in_list_of_turns = current.line.marker or not current.is_attributed
        return self._labelled(role, current, kind) or (self._reported(line) if in_list_of_turns else None)

    def _unlabelled(self, line: Line) -> _Piece | None:
        return None if line.style == BREAK else self._reported(line) or _Piece(line, line.start, line.end)

    def _labelled(self, role: Role, current: _Piece | None, kind: str) -> _Piece | None:
        line = role.line
        if line.style not in CLEAR_LABELS:
            return None
        speaker = role.speaker or (None if kind in ENCORES else self.speakers.asker(line))
        if speaker and not (current and self._may_be_quotation(line, speaker)):
            has_dash = self.source.folded.startswith(("— ", "– "), line.rest)
            is_separator = has_dash and ":" not in line.text[: line.rest - line.body]
            return self._turn(line, (line.body, line.label_end), speaker, line.rest + is_separator)
        if narrated := self._narrated(line, current):
            return narrated
        if role.is_stranger:
            return _Piece(line, line.rest, line.end, self.speakers.stranger(line.body, line.label_end))
        return None

    def _may_be_quotation(self, line: Line, speaker: Speaker) -> bool:
        """`Ada says: …`, in a record whose turns are labelled in another style."""
        is_unusual = line.style == PLAIN and PLAIN not in self._habits.styles and not line.marker
        is_hosts_question = speaker.is_host and (speaker.follow_up or "?" in line.text)
        return is_unusual and speaker.qualified and not is_hosts_question

    def _is_list_in_speech(self, role: Role, current: _Piece, kind: str) -> bool:
        """A list may be of turns, or a part of what someone says: `- Ada: cost` after `To sum up:`."""
        if not current.is_attributed:
            return False
        if current.line.marker:
            return role.line.indent > current.line.indent and not role.speaker
        if current.speaker and current.speaker.is_host:
            return kind == CLOSING and current.start < current.end
        if current.detail == SUMMARY or current.end - current.start >= _LONGEST_LIST_INTRODUCTION:
            return True
        said = self.source.folded[current.start : current.end]
        return _LIST_INTRODUCTION.search(said) is not None

    def _narrated(self, line: Line, current: _Piece | None) -> _Piece | None:
        """`Ada, banging the table: “…”`, unless it is a quotation in someone's speech."""
        folded = self.source.folded
        in_speech = current and current.is_attributed and folded[current.end - 1] not in '」”"'
        if in_speech or not folded.startswith(("「", "“", '"'), line.rest):
            return None
        start = self.source.trim(line.body, line.end, " *")[0]
        found, end = self.speakers.names.leading(folded, start, line.label_end)
        if len(found) != 1 or pattern("recalled").match(folded, end, line.rest):
            return None
        return self._turn(line, (start, end), self.speakers.member(found[0]), line.rest)

    def _reported(self, line: Line) -> _Piece | None:
        """`- Ada doubts the figures`"""
        if not line.marker or line.style == LITERAL:
            return None
        source = self.source
        start = source.trim(line.body, line.end, " *")[0]
        found, end = self.speakers.names.leading(source.folded, start, line.end)
        said = source.folded[end : line.end].lstrip(MARKS)
        is_silent = len(said) < 16 and source.vocabulary.has("silence", said)
        if len(found) != 1 or is_silent or pattern("possessive").match(source.folded[end : line.end].lstrip("* ")):
            return None
        return self._turn(line, (start, end), self.speakers.member(found[0]), source.trim(end, line.end, " *")[0])

    def _turns(self, piece: _Piece, who: Mention, speech: Passage, spoken: bool) -> list[Turn]:
        """One turn for each person who shares the label."""
        has_label = who.start < who.end
        if not has_label and not speech.folded:
            return []
        speaker = piece.speaker or Speaker(who.name, False)
        start = piece.line.start if has_label else speech.start
        turns = [Turn(start, max(speech.end, who.end), who, speech, speaker.is_host, spoken, speaker.follow_up)]
        for name in speaker.partners:
            turns.append(turns[0]._replace(speaker=who._replace(name=name), by_host=name in self.speakers.hosts))
        return turns
