"""The turns, skips and notes of one section."""

from dataclasses import dataclass
from typing import NamedTuple

from talklint.formats.discussion.model import CLOSING, FREE, REQUIRED_PHASES, Mention, Turn
from talklint.formats.discussion.reader.labels import BREAK, CLEAR_LABELS, HEADING, LITERAL, PLAIN, Line
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.people import Habits
from talklint.formats.discussion.reader.roles import SUMMARY, USER, Role
from talklint.formats.discussion.reader.sections import Section
from talklint.formats.discussion.reader.skips import Skips
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speaker, Speakers
from talklint.formats.discussion.reader.titles import ENCORES, FOLLOW_UP
from talklint.model.span import Passage
from talklint.text.speech import MARKS

_LONGEST_LIST_INTRODUCTION = 2000


class Talk(NamedTuple):
    turns: list[Turn]
    skips: list[Mention]
    notes: list[Passage]
    details: dict[str, Passage]
    """An encore round's summary and the user's question."""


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


class TurnReader:
    def __init__(self, source: RecordSource, speakers: Speakers, habits: Habits, skips: Skips) -> None:
        self._source = source
        self._speakers = speakers
        self._habits = habits
        self._skips = skips

    def read(self, section: Section) -> Talk:
        talk = Talk([], [], [], {})
        for piece in self._pieces(section):
            if isinstance(piece, Mention):
                talk.skips.append(piece)
                continue
            speech = self._source.passage(piece.start, piece.end)
            if piece.who:
                self._add_turn(talk, piece, piece.who, speech)
            elif piece.detail and piece.detail not in talk.details:
                talk.details[piece.detail] = speech
            else:
                talk.notes.append(speech)
        return talk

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
            elif current and current.detail == SUMMARY and line.style == BREAK:
                current = None
            elif current and line.style != BREAK and not (line.style == HEADING and current.is_attributed):
                current.end = line.end
        return pieces

    def _turn(self, line: Line, label: tuple[int, int], speaker: Speaker, start: int) -> _Piece:
        return _Piece(line, start, line.end, Mention(*label, speaker.name, True), speaker)

    def _under_title(self, section: Section) -> _Piece | None:
        """Under `### Closing` or `### Follow-up`, text with no label is the host's."""
        if section.title is None or section.kind not in (CLOSING, FOLLOW_UP):
            return None
        line = section.title.line
        return self._turn(line, (line.end, line.end), section.title.speaker or self._speakers.host(), line.end)

    def _table_turns(self, section: Section) -> dict[int, _Piece]:
        """The turns of a phase that is written as a table. Beside guests' turns, a table is a part of a speech."""
        labelled = (role.speaker for role in section.roles if role.speaker)
        if section.kind not in REQUIRED_PHASES or any(section.kind == FREE or not it.is_host for it in labelled):
            return {}
        turns = {}
        for line, (name, *said) in self._source.table(section.lines):
            if said and (speaker := self._speakers.named_by(name.folded)):
                end = self._source.trim(said[0].start, line.end, " |")[1]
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
            if not role.skips and (name := self._speakers.faintly_named(line)):
                end = line.end if line.style == PLAIN else line.label_end
                turns[line.start] = self._turn(line, (line.body, end), self._speakers.member(name), end)
        return turns

    def _opened_by(self, role: Role, current: _Piece | None, kind: str) -> _Piece | None:
        line = role.line
        if kind in ENCORES and role.detail in (USER, SUMMARY):
            return _Piece(line, line.rest, line.end, detail=role.detail)
        if current is None:
            return self._labelled(role, None, kind) or self._unlabelled(line)
        if line.marker and current.is_attributed and self._is_list_in_speech(role, current, kind):
            return None
        in_list_of_turns = current.line.marker or not current.is_attributed
        return self._labelled(role, current, kind) or (self._reported(line) if in_list_of_turns else None)

    def _unlabelled(self, line: Line) -> _Piece | None:
        return None if line.style == BREAK else self._reported(line) or _Piece(line, line.start, line.end)

    def _labelled(self, role: Role, current: _Piece | None, kind: str) -> _Piece | None:
        line = role.line
        if line.style not in CLEAR_LABELS:
            return None
        speaker = role.speaker or (None if kind in ENCORES else self._speakers.asker(line))
        if speaker and not (current and self._may_be_quotation(line, speaker)):
            has_dash = ":" not in line.text[: line.rest - line.body] and self._source.folded.startswith(
                ("— ", "– "), line.rest
            )
            return self._turn(line, (line.body, line.label_end), speaker, line.rest + has_dash)
        if narrated := self._narrated(line, current):
            return narrated
        if role.is_stranger:
            return _Piece(line, line.rest, line.end, self._speakers.stranger(line.body, line.label_end))
        return None

    def _may_be_quotation(self, line: Line, speaker: Speaker) -> bool:
        """`Ada says: …`, in a record whose turns are labelled in another style."""
        is_unusual = line.style == PLAIN and PLAIN not in self._habits.styles and not line.marker
        return is_unusual and speaker.qualified and not (speaker.is_host and speaker.follow_up)

    def _is_list_in_speech(self, role: Role, current: _Piece, kind: str) -> bool:
        """A list may be of turns, or a part of what someone says: `- Ada: cost` after `To sum up:`."""
        if current.line.marker:
            return role.line.indent > current.line.indent and not role.speaker
        if current.speaker and current.speaker.is_host:
            return kind == CLOSING and current.start < current.end
        if current.detail == SUMMARY or current.end - current.start >= _LONGEST_LIST_INTRODUCTION:
            return True
        said = self._source.folded[current.start : current.end]
        return said.endswith(":") or ":\n- " in said or ":\n\n- " in said

    def _narrated(self, line: Line, current: _Piece | None) -> _Piece | None:
        """`Ada, banging the table: “…”`, unless it is a quotation in someone's speech."""
        folded = self._source.folded
        in_speech = current and current.is_attributed and folded[current.end - 1] not in '」”"'
        if in_speech or not folded.startswith(("「", "“", '"'), line.rest):
            return None
        start = self._source.trim(line.body, line.end, " *")[0]
        found, end = self._speakers.names.leading(folded, start, line.label_end)
        if len(found) != 1 or pattern("recalled").match(folded, end, line.rest):
            return None
        return self._turn(line, (start, end), self._speakers.member(found[0]), line.rest)

    def _reported(self, line: Line) -> _Piece | None:
        """`- Ada doubts the figures`"""
        if not line.marker or line.style == LITERAL:
            return None
        source = self._source
        start = source.trim(line.body, line.end, " *")[0]
        found, end = self._speakers.names.leading(source.folded, start, line.end)
        said = source.folded[end : line.end].lstrip(MARKS)
        is_silent = len(said) < 16 and source.vocabulary.has("silence", said)
        if len(found) != 1 or is_silent or pattern("possessive").match(source.folded[end : line.end].lstrip("* ")):
            return None
        return self._turn(line, (start, end), self._speakers.member(found[0]), source.trim(end, line.end, " *")[0])

    def _add_turn(self, talk: Talk, piece: _Piece, who: Mention, speech: Passage) -> None:
        has_label = who.start < who.end
        if not has_label and not speech.folded:
            return
        speaker = piece.speaker or Speaker(who.name, False)
        spoken = True
        excused = list(self._skips.excused(speech.start, speech.end))
        if speaker.is_host and excused:
            # Only the host can excuse someone else.
            talk.skips.extend(excused)
        elif all(it.name == who.name for it in excused) and self._skips.is_own_skip(speech.folded):
            talk.skips.append(who)
            spoken = False
        start = piece.line.start if has_label else speech.start
        turn = Turn(start, max(speech.end, who.end), who, speech, speaker.is_host, spoken, speaker.follow_up)
        talk.turns.append(turn)
        for name in speaker.partners:
            talk.turns.append(turn._replace(speaker=who._replace(name=name), by_host=name in self._speakers.hosts))
