"""Stage 4: the phases of the discussion and the rounds of the encore, with their turns, skips and notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from talklint.formats.discussion.model import (
    CLOSING,
    ENCORE,
    FREE,
    OTHER,
    PHASE_ORDER,
    REQUIRED_PHASES,
    ROUNDS,
    Mention,
    Phase,
    Turn,
    Unplaced,
)
from talklint.formats.discussion.reader.lines import (
    BREAK,
    HEADING,
    LITERAL,
    PLAIN,
    ROW,
    Line,
    RecordSource,
    pattern,
)
from talklint.formats.discussion.reader.sections import DISCUSSION, FOLLOW_UP, UNKNOWN, Section
from talklint.formats.discussion.reader.speakers import Speaker, Speakers
from talklint.model.span import Passage, Span
from talklint.text.speech import MARKS, is_speech
from talklint.text.vocabulary import find_words
from talklint.text.words import nearest

# What a run of lines is
_TURN, _SKIP, _NOTE, _QUESTION, _SUMMARY = "turn", "skip", "note", "user", "summary"
_NEXT_PHASE = dict(pairwise(PHASE_ORDER))
# A skip note is a short line.
_SKIP_NOTE = 80


class TalkReader:
    def __init__(self, source: RecordSource, speakers: Speakers) -> None:
        self._source = source
        self._speakers = speakers
        self._skip_phrases = tuple(filter(source.folded.__contains__, source.vocabulary.words["skip"]))
        self.unplaced: list[Unplaced] = []

    def phases(self, sections: Sequence[Section]) -> Iterator[Phase]:
        """A section with an unknown title is a missing phase, if it stands in its place and two people talk in it."""
        missing = set(REQUIRED_PHASES) - {section.kind for section in sections}
        expected = PHASE_ORDER[0]
        for parts in self._grouped(sections):
            phase = self._read(parts)
            if phase.kind not in (*PHASE_ORDER, OTHER):
                talkers = {it.speaker.name for it in phase.turns if self._speaks(it) and not it.by_host}
                if not (phase.turns or phase.skips):
                    continue
                phase = phase._replace(kind=expected if expected in missing and len(talkers) > 1 else OTHER)
            expected = _NEXT_PHASE.get(phase.kind, expected if phase.kind == OTHER else CLOSING)
            yield phase

    def encore(self, section: Section) -> Phase | None:
        """A round of the encore. The host's invitation is none, and nor is a user's "no, thanks" after it."""
        phase = self._read([section])
        turns, asked = phase.turns, phase.question.start if phase.question else phase.end
        is_held = any(not turn.by_host or turn.start > asked for turn in turns)
        if phase.summary is None and len(turns) > 1 and turns[-1].by_host and self._speaks(turns[-1]):
            return phase._replace(turns=turns[:-1], summary=turns[-1].speech) if is_held else None
        return phase if is_held or phase.summary or pattern("numbered-round").search(phase.title.folded) else None

    def _speaks(self, turn: Turn) -> bool:
        return turn.spoken and is_speech(turn.speech.folded, self._source.vocabulary)

    def _grouped(self, sections: Sequence[Section]) -> list[list[Section]]:
        """Each phase, with the follow-ups below it. A title that is a speaker's label starts only a turn."""
        groups: list[list[Section]] = []
        for section in sections:
            title = section.title
            is_label = section.kind == UNKNOWN and (self._speakers.of(title) or self._speakers.unknown[title.words] > 1)
            if groups and is_label:
                groups[-1][-1].lines.extend((title, *section.lines))
            elif groups and section.kind == FOLLOW_UP:
                groups[-1].append(section)
            else:
                groups.append([section])
        return groups

    def _read(self, parts: Sequence[Section]) -> Phase:
        source, (kind, title, _) = self._source, parts[0]
        lines = [line for part in parts for line in part.lines]
        present = {who.name for line in lines if line.style != ROW and (who := self._speakers.of(line))}
        turns: list[Turn] = []
        skips: list[Mention] = []
        others: dict[str, list[Passage]] = {_NOTE: [], _QUESTION: [], _SUMMARY: []}
        for role, first, run in (run for part in parts for run in self._runs(part, kind, present)):
            end = max([first.end] + [line.end for line in run if line.style not in (BREAK, HEADING)])
            if role == _SKIP:
                skips += self._excused(first.body, first.end)
            elif role != _TURN:
                others[role].append(source.passage(first.start if role == _NOTE else first.rest, end))
            elif (turn := self._turn(first, end)).speech.text or first.body < first.rest:
                excused = self._skips_in(turn)
                skips += excused
                turns.append(turn._replace(spoken=False) if turn.speaker in excused else turn)
        extents = [
            Span(it.title.start, max(line.end for line in (it.title, *it.lines) if line.style != BREAK)) for it in parts
        ]
        heading = source.field(title.body, title.body if kind == DISCUSSION else title.end)
        question, summary = (others[role].pop(0) if others[role] else None for role in (_QUESTION, _SUMMARY))
        notes = tuple(sorted(passage for passages in others.values() for passage in passages))
        phase = Phase(
            title.start,
            extents[-1].end,
            kind,
            heading,
            _with_one_host(turns, self._speakers.hosts),
            tuple(skips),
            tuple(extents[1:]),
            notes,
            question,
            summary,
        )
        self.unplaced += self._unplaced(lines, phase)
        return phase

    def _runs(self, section: Section, kind: str, present: set[str]) -> list[Section]:
        """The section's turns, skip notes and other text. Each runs until the next begins."""
        speakers, title = self._speakers, section.title
        # Under `### Closing` or `### Follow-up`, text with no label is the host's.
        untitled = Line(title.end, title.end, title.end, *title[3:])
        runs = [Section(_TURN, untitled, [])] if section.kind in (CLOSING, FOLLOW_UP) else []
        has_guests = not present.issubset(speakers.hosts)
        lacks_someone = kind in ROUNDS and len(present.union(speakers.hosts)) < len(speakers.names.exact)
        for line in section.lines:
            is_open = bool(runs) and runs[-1].kind != _SKIP
            if line.style == ROW:
                role = _TURN if kind in REQUIRED_PHASES and not has_guests and speakers.of(line) else ""
            elif is_open and line.marker and self._is_list_in_speech(runs[-1], kind):
                role = ""
            else:
                role = self._role(line, kind, lacks_someone)
            if role or not (is_open or line.style == BREAK):
                runs.append(Section(role or _NOTE, line, []))
            elif is_open and line.style == BREAK and runs[-1].kind == _SUMMARY:
                runs.append(Section(_SKIP, line, []))
            elif is_open:
                runs[-1].lines.append(line)
        return runs

    def _role(self, line: Line, kind: str, lacks_someone: bool) -> str:
        """What the line starts, if anything."""
        speakers, vocabulary = self._speakers, self._source.vocabulary
        who = speakers.of(line)
        if (kind == ENCORE and line.words and line.words not in speakers.names.exact) and (
            pattern("before-role").sub("", line.words, 1).startswith(vocabulary.words[_QUESTION])
            or (who and who.follow_up and line.words in vocabulary.sets[FOLLOW_UP])
        ):
            return _QUESTION
        if kind == ENCORE and vocabulary.has(_SUMMARY, line.words + line.notes) and (not who or self._is_host(who)):
            return _SUMMARY
        is_short = self._skip_phrases and line.end - line.rest <= _SKIP_NOTE and line.style != LITERAL
        if (
            is_short
            and (not who or self._source.folded.startswith(self._skip_phrases, line.rest))
            and ":" not in self._source.folded[line.body : line.rest]
            and self._excused(line.body, line.end)
        ):
            return _SKIP
        if who:
            # Among turns that are labelled in another style, `Ada says: …` is a quotation.
            is_quoted = line.style == PLAIN and PLAIN not in speakers.styles and not (line.marker or self._is_host(who))
            return "" if is_quoted and not speakers.names.resolve(line.words) else _TURN
        people = speakers.perhaps_speaking(line)
        otherwise = _NOTE if people else ""
        if len(people) > 1 or not speakers.is_unknown(line):
            return otherwise
        # An unknown label is a speaker's if it recurs, may be a missing person's, or is close to someone's name.
        is_close = speakers.names.resolve(line.words) or nearest(line.words, speakers.names.exact, cutoff=0.6)
        return _TURN if speakers.unknown[line.words] > 1 or lacks_someone or is_close else otherwise

    def _is_host(self, who: Speaker) -> bool:
        return who.as_host or who.name in self._speakers.hosts

    def _is_list_in_speech(self, run: Section, kind: str) -> bool:
        """A list may be of turns, or a part of what someone says: `- Ada: cost`, after `To sum up:`."""
        if run.kind == _NOTE or run.title.marker:
            return False
        last, who = (run.lines or [run.title])[-1], self._speakers.of(run.title)
        if who is None or self._is_host(who):
            return run.kind == _SUMMARY or (kind == CLOSING and run.title.rest < last.end)
        return bool(last.marker and last.words) or self._source.folded[last.end - 1] == ":"

    def _turn(self, label: Line, end: int) -> Turn:
        source, speakers = self._source, self._speakers
        who = speakers.of(label) or (speakers.host() if label.body == label.rest else None)
        start, stop = source.trim(label.body, label.rest)
        speaker = Mention(start, stop, who.name, True) if who else speakers.mention(start, stop)
        has_dash = source.folded.startswith(("— ", "– "), label.rest) and ":" not in source.folded[start:stop]
        speech = source.passage(label.rest + has_dash, end, "|" * (label.style == ROW))
        return Turn(
            label.start if start < stop else speech.start,
            max(speech.end, stop),
            speaker,
            speech,
            bool(who and self._is_host(who)),
            True,
            bool(who and who.follow_up),
        )

    def _excused(self, start: int, end: int) -> list[Mention]:
        """The people whose names stand right before a skip phrase in this span."""
        text, excused, after = self._source.folded[start:end], [], 0
        for phrase in find_words(text, self._skip_phrases):
            clause = pattern("clause-end").split(text[after : phrase.start])[-1]
            forms = (
                [clause] if self._speakers.names.find(clause.strip(MARKS)) else pattern("between-names").split(clause)
            )
            fits = (self._speakers.names.in_label(form.strip(MARKS).removesuffix("本轮")) for form in forms)
            people = (found[0] for found in fits if len(found) == 1)
            excused += [Mention(start + phrase.start - len(clause), start + phrase.end, it, True) for it in people]
            after = phrase.end
        return excused

    def _skips_in(self, turn: Turn) -> list[Mention]:
        """Whom a turn excuses. Only the host can excuse someone else, and a speech that goes on is no skip."""
        said = turn.speech.folded
        passes = said.strip(MARKS) in self._source.vocabulary.sets["pass"]
        if not self._skip_phrases:
            return [turn.speaker] if passes else []
        excused = self._excused(turn.speech.start, turn.speech.end)
        if turn.by_host and excused:
            return excused
        phrase = next(find_words(said, self._skip_phrases), None) if len(said) < _SKIP_NOTE else None
        others = phrase and pattern("stage-direction").sub("", said).replace(said[phrase.start : phrase.end], "").strip(
            MARKS
        )
        is_skip = passes or (isinstance(others, str) and len(others) <= (12 if others.isascii() else 4))
        return [turn.speaker] if is_skip and all(it.name == turn.speaker.name for it in excused) else []

    def _unplaced(self, lines: Sequence[Line], phase: Phase) -> Iterator[Unplaced]:
        """Speech that was read as no turn: under a label inside a line, or after a name that has no turn here."""
        source, speakers = self._source, self._speakers
        starts = {turn.start for turn in phase.turns}
        present = {it.name for it in (*phase.skips, *(turn.speaker for turn in phase.turns))}.union(speakers.hosts)
        needs_turns = phase.kind in ROUNDS or (phase.kind == FREE and present.issubset(speakers.hosts))
        for line in (line for line in lines if line.style not in (LITERAL, ROW)):
            text = source.folded[line.rest : line.end]
            has_mark = ":" in text or "】" in text
            for label in pattern("joined-label").finditer(source.folded, line.rest, line.end) if has_mark else ():
                inner = source.line(label.start(1), min(line.end, label.end() + 3))
                who = speakers.of(inner) if inner.style in speakers.styles else None
                if who and (inner.style != PLAIN or speakers.names.resolve(inner.words)):
                    yield Unplaced(*label.span(1), "joined", who.name)
            if line.start in starts:
                continue
            if people := speakers.perhaps_speaking(line):
                yield from (Unplaced(*source.trim(line.body, line.rest, MARKS + ":"), "", it) for it in people)
            elif needs_turns:
                # Other text may report speech, which matters only where each must speak.
                found, name = speakers.before_speech(line)
                if found and present.isdisjoint(found):
                    yield Unplaced(*name, "", found[0])


def _with_one_host(turns: Sequence[Turn], hosts: Sequence[str]) -> tuple[Turn, ...]:
    """Of several who host in turn, the one who asks most in a phase hosts it, or else the first to speak."""
    if len(hosts) < 2:
        return tuple(turns)
    questions: Counter[str] = Counter()
    for turn in (turn for turn in turns if turn.by_host):
        # A label that says so outweighs a question mark.
        questions[turn.speaker.name] += 10 if turn.follow_up else turn.speech.folded.rstrip('」”"').endswith("?")
    guests = set(hosts) - {max(questions, key=questions.__getitem__, default=None)}
    return tuple(turn._replace(by_host=False) if turn.speaker.name in guests else turn for turn in turns)
