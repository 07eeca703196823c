"""The turns and skip notes of one section."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talklint.formats.discussion.model import CLOSING, ENCORE, FREE, REQUIRED_PHASES, Mention, Turn
from talklint.formats.discussion.reader.cast import Cast, Speaker, name_in
from talklint.formats.discussion.reader.page import BOLD, BRACKET, HEADING, PLAIN, RULE, SPACE, Line, Page
from talklint.formats.discussion.reader.sections import ENCORE_ROUND, Section
from talklint.formats.discussion.reader.titles import FOLLOW_UP
from talklint.model.span import Passage
from talklint.text.speech import MARKS, is_speech, without_stage_directions
from talklint.text.words import earliest

SUMMARY = "summary"
USER = "user"
_CLAUSE_START = re.compile(r"[。!?.,;:\n「“\"(]")
_LONGEST_SKIP_NOTE = 80
# After a name, these bring up what was said before: 甲刚才说：「…」
_RECALLED = ("的", "刚", "曾", "说过", "之前", "方才", "'s")


class Spoken(NamedTuple):
    turns: list[Turn]
    skips: list[Mention]
    notes: list[Passage]
    asides: dict[str, Passage]
    """An encore round's summary and the user's question."""


class _Open:
    """A turn, a note or an encore's aside, while its lines are gathered."""

    __slots__ = ("by_host", "end", "follow_up", "line", "start", "who")

    def __init__(self, line: Line, who: Mention | str, start: int, speaker: Speaker | None = None) -> None:
        self.line = line
        self.who = who
        self.by_host = speaker is not None and speaker.is_host
        self.follow_up = speaker is not None and speaker.follow_up
        self.start = start
        self.end = line.end if line.end > start else start


class TurnReader:
    def __init__(self, page: Page, cast: Cast, sections: Sequence[Section]) -> None:
        self.page = page
        self.cast = cast
        self.vocabulary = page.vocabulary
        self.skip_phrases = self.vocabulary.present("skip", page.folded)
        spoken = []
        self._speakers: dict[Line, Speaker] = {}
        unplaced: dict[tuple[str, str], set[int]] = defaultdict(set)
        for number, section in enumerate(sections):
            for line in section.lines:
                if speaker := cast.speaker(line):
                    spoken.append(line.style)
                    self._speakers[line] = speaker
                elif line.label and cast.could_be_name(line):
                    unplaced[line.style, name_in(line.label)].add(number)
        self.styles = {style for style in set(spoken) if spoken.count(style) * 4 >= len(spoken)}
        alike = [key for key in unplaced if key[0] in self.styles or not spoken]
        self.strangers = {key for key in alike if len(unplaced[key]) > 1}
        if alike:
            cast.adopt({label: len(unplaced[style, label]) for style, label in alike})

    def read(self, section: Section) -> Spoken:
        spoken = Spoken([], [], [], {})
        current = self._opened_by_title(section)
        rows = self._rows(section)
        kind = section.kind
        # Where the first turn has a usual label, an unusual one is a part of someone's speech.
        first_is_usual: bool | None = None
        for line in section.lines:
            if line.style == RULE:
                continue
            row = rows.get(line) if rows else None
            skips = self._skip_note(line) if self.skip_phrases and not row else ()
            unusual = None if first_is_usual or skips else self._unusually_opened(line)
            following = None if skips else row or unusual or self._opened_by(line, current, kind)
            if skips or following:
                if first_is_usual is None and following:
                    first_is_usual = not unusual
                self._close(current, spoken)
                spoken.skips.extend(skips)
                current = following
            elif current is None:
                current = _Open(line, "", line.start)
            elif line.style != HEADING or not current.who:
                current.end = line.end
        self._close(current, spoken)
        return spoken

    def _opened_by_title(self, section: Section) -> _Open | None:
        """Under `### 主持人总结` or `### 追问`, text with no label is the host's."""
        title = section.title
        if title is None or section.kind not in (CLOSING, FOLLOW_UP):
            return None
        speaker = self.cast.speaker(title) or self.cast.named_by("主持人")
        assert speaker is not None
        who = Mention(title.end, title.end, speaker.name, True)
        return _Open(Line(title.end, title.end, title.end, title.indent, bullet=title.bullet), who, title.end, speaker)

    def _unusually_opened(self, line: Line) -> _Open | None:
        who = None if line in self._speakers else self.cast.unusual_label(line)
        return _Open(line, who, who.end, self.cast.member(who.name)) if who else None

    def _opened_by(self, line: Line, current: _Open | None, kind: str) -> _Open | None:
        if line.label and kind in (ENCORE, ENCORE_ROUND) and (aside := self._aside(line)):
            return _Open(line, aside, line.rest)
        if line.bullet and current and current.who and self._is_inside_speech(line, current, kind):
            return None
        speaker = self._speakers.get(line) or self.cast.speaker(line) or self._asker(line, kind)
        if speaker:
            is_unusual = speaker.qualified and line.style == PLAIN and PLAIN not in self.styles and not line.bullet
            if is_unusual and current and not (speaker.as_host and speaker.follow_up):
                return self._narrated(line, current)
            folded, start = self.page.folded, line.rest
            if folded[line.label_end - 1] != ":" and folded.startswith(("— ", "– "), start):
                start += ":" not in folded[line.body : start]
            return _Open(line, Mention(line.body, line.label_end, speaker.name, True), start, speaker)
        if line.label and (narrated := self._narrated(line, current)):
            return narrated
        if line.label and self._is_stranger(line):
            return _Open(line, self.cast.stranger(line.body, line.label_end), line.rest)
        if line.bullet and (current is None or not current.who or current.line.bullet):
            return self._reported(line)
        return None

    def _asker(self, line: Line, kind: str) -> Speaker | None:
        """`**追问**：…` or `**Follow-up from the host**:` is the host's, except in the encore, where the user asks."""
        if not line.label or kind in (ENCORE, ENCORE_ROUND):
            return None
        words = name_in(line.label)
        found = self.vocabulary.find(words, "follow-up")
        if found is None or found[1] or (line.style != BOLD and "?" not in self.page.folded[line.rest : line.end]):
            return None
        who = words[found[2] :].strip(MARKS + "0123456789一二三").removeprefix("from ").removeprefix("by ")
        asker = self.cast.named_by(who or "主持人")
        return asker._replace(follow_up=True) if asker and asker.is_host else None

    def _rows(self, section: Section) -> dict[Line, _Open]:
        """The turns of a phase that is written as a table. Beside other turns, a table is part of a speech."""
        if section.kind not in REQUIRED_PHASES or not (table := self.page.table(section.lines)):
            return {}
        labelled = [speaker for line in section.lines if (speaker := self.cast.speaker(line))]
        if labelled and (section.kind == FREE or not all(it.is_host for it in labelled)):
            return {}
        turns = {}
        for line, (name, *said) in table:
            if said and (speaker := self.cast.named_by(name.folded)):
                turns[line] = _Open(line, Mention(name.start, name.end, speaker.name, True), said[0].start, speaker)
                turns[line].end = self.page.trim(said[0].start, line.end, " |")[1]
        return turns

    def _narrated(self, line: Line, current: _Open | None) -> _Open | None:
        """`甲敲着桌子说：「…」`, unless it is a quotation in someone's speech."""
        folded = self.page.folded
        in_speech = current is not None and current.who and folded[current.end - 1] not in '」”"'
        if in_speech or not folded.startswith(("「", "“", '"'), line.rest):
            return None
        start = self.page.past(line.body, line.end, " *")
        found, end = self.cast.leading(start, line.label_end)
        if len(found) != 1 or folded[end : line.rest].lstrip(" *").startswith(_RECALLED):
            return None
        return _Open(line, Mention(start, end, found[0], True), line.rest, self.cast.member(found[0]))

    def _aside(self, line: Line) -> str:
        label = name_in(line.label)
        if len(label) > 24 or label in self.cast.names.exact:
            return ""
        if label.removeprefix("the ").startswith(self.vocabulary.words[USER]):
            return USER
        speaker = self.cast.speaker(line)
        by_guest = speaker is not None and not speaker.is_host
        return SUMMARY if self.vocabulary.has(SUMMARY, line.label) and not by_guest else ""

    def _is_inside_speech(self, line: Line, current: _Open, kind: str) -> bool:
        """A list may be of turns, or part of what someone says: `- 甲：重成本` after `总结如下：`."""
        if current.line.bullet:
            return line.indent > current.line.indent and not self.cast.speaker(line)
        said = self.page.folded[current.start : current.end] if current.end - current.start < 2000 else ":\n- "
        if current.who == SUMMARY or (kind == CLOSING and current.by_host and said):
            return True
        return not current.by_host and (said.endswith(":") or ":\n- " in said or ":\n\n- " in said)

    def _is_stranger(self, line: Line) -> bool:
        if (line.style, name_in(line.label)) in self.strangers:
            return True
        is_label = line.style == HEADING or line.style == BRACKET or ":" in self.page.folded[line.body : line.rest]
        return is_label and bool(self.cast.lookalike(line))

    def _reported(self, line: Line) -> _Open | None:
        """`- 甲质疑…`"""
        start = self.page.past(line.body, line.end, " *")
        found, end = self.cast.names.leading(self.page.folded, start, line.end)
        if len(found) != 1:
            return None
        said = self.page.folded[end : line.end].lstrip(MARKS)
        if said.startswith(("的", "'s")) or (len(said) < 16 and self.vocabulary.has("silence", said)):
            return None
        speech = self.page.past(end, line.end, " *")
        return _Open(line, Mention(start, end, found[0], True), speech, self.cast.member(found[0]))

    def _skip_note(self, line: Line) -> list[Mention]:
        """The people whom a line of its own, such as `[甲]选择跳过本轮`, excuses."""
        if (
            line.end - line.body > _LONGEST_SKIP_NOTE + len(line.label)
            or self.page.unfenced[line.body : line.body + 1] == "\\"
            or not any(map(self.page.folded[line.body : line.end].__contains__, self.skip_phrases))
        ):
            return []
        if line.label and self._aside(line):
            return []
        if self.cast.speaker(line) and (
            line.style != BRACKET or not self.page.folded.startswith(self.skip_phrases, line.rest)
        ):
            return []
        return list(self._skipping(line.body, line.end))

    def _skipping(self, start: int, end: int) -> Iterator[Mention]:
        """The names that stand right before a skip phrase."""
        folded = self.page.folded
        while found := earliest(folded[start : min(end, start + 2000)], self.skip_phrases):
            at = start + found[0]
            clause = _CLAUSE_START.split(folded[max(start, at - 60) : at].replace("dr.", "dr"))[-1]
            for form in (
                re.split(r"、|和|与| and ", clause) if clause.strip(MARKS) not in self.cast.names.exact else (clause,)
            ):
                form = form.strip(MARKS).removesuffix("本轮").removesuffix("这一轮").removesuffix("这轮").strip(MARKS)
                if len(names := self.cast.names.resolve(form)) == 1:
                    yield Mention(at - len(clause), at + len(found[1]), names[0], True)
            start = at + len(found[1])

    def _close(self, current: _Open | None, spoken: Spoken) -> None:
        if current is None:
            return
        speech = self.page.passage(current.start, current.end, SPACE)
        start, end, _, folded = speech
        who = current.who
        if isinstance(who, str):
            if who and who not in spoken.asides:
                spoken.asides[who] = speech
            else:
                spoken.notes.append(speech)
            return
        if start == end and who.start == who.end:
            return
        by_host = current.by_host
        said = is_speech(folded, self.vocabulary)
        has_skip = self.skip_phrases and any(map(folded.__contains__, self.skip_phrases))
        excused = list(self._skipping(start, end)) if has_skip else ()
        if excused and (by_host or any(it.name != who.name for it in excused)):
            # Only the host can excuse someone else.
            spoken.skips.extend(excused if by_host else ())
        elif (self.skip_phrases or not said) and end - start < _LONGEST_SKIP_NOTE and self._is_own_skip(folded):
            spoken.skips.append(who)
            said = False
        turn_start = start if who.start == who.end else current.line.start
        turn_end = end if end > who.end else who.end
        spoken.turns.append(Turn(turn_start, turn_end, who, speech, by_host, said, current.follow_up))

    def _is_own_skip(self, folded: str) -> bool:
        """`**甲**：（选择跳过本轮）`, but not a speech that goes on after such words."""
        if folded.strip(MARKS) in ("跳过", "pass", "skip"):
            return True
        found = earliest(folded, self.skip_phrases)
        if found is None:
            return False
        others = without_stage_directions(folded).replace(found[1], "").strip(MARKS)
        return len(others) <= (12 if others.isascii() else 4)
