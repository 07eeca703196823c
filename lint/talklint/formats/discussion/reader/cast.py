"""Who speaks, going by a line's label."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from talklint.formats.discussion.model import Mention
from talklint.formats.discussion.reader.names import LONGEST_NAME, Names
from talklint.formats.discussion.reader.nicknames import nicknames
from talklint.formats.discussion.reader.page import BOLD, BRACKET, CLOCK_TIME, PLAIN, ROW, TAG, Line, Page
from talklint.model.span import Passage
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import stands_alone

_NOTE = re.compile(r"\(([^()]*)\)")
# What may follow a name in a label: 甲｜会计, 甲 - 会计, 甲的回应, Alice's reply
_ROLE_OR_TURN = re.compile(r" ?\|| [-—–·] |的(?:回应|回答|发言)$|'s (?:reply|response|answer)$")
_DECORATION = re.compile(r"^[\W_]+|(?<![\W_])[\W_]++$")
# Q（甲）：, 答（乙）：
_QUESTION_AND_ANSWER = ("q", "a", "问", "答")
# Around a name in a label of no usual form: <b>甲</b>：, 「甲」：, 〔甲〕, 20:15 甲：, [!quote] 甲
_BEFORE_NAME = re.compile(rf"(?:<[^<>]{{1,80}}+>|\[(?:x|!\w+)\]|{CLOCK_TIME}|发言[人者]|speaker:|[^\w(]|_){{0,24}}+")
_AFTER_NAME = re.compile(rf"(?:</\w+>|&nbsp;|{CLOCK_TIME}|[ *_`\\」』〕〗:|>]){{0,24}}+")


class Speaker(NamedTuple):
    name: str
    is_host: bool
    """By the label or by the header. `as_host` is by the label alone."""
    as_host: bool
    follow_up: bool
    qualified: bool
    """Whether the label says more than the name, as in 甲回应乙."""


class _Label(NamedTuple):
    words: str
    notes: tuple[str, ...]


@lru_cache(maxsize=4096)
def _split(label: str) -> _Label:
    """`🎙 **乔布斯**(主持人)最后收尾` is the words `乔布斯 最后收尾` and the note `主持人`."""
    words = _DECORATION.sub("", _NOTE.sub(" ", TAG.sub(" ", label).replace("**", "")))
    words = words.replace("'s follow", " follow")
    return _Label(" ".join(words.split()), tuple(note.strip() for note in _NOTE.findall(label)))


def name_in(label: str) -> str:
    return _split(label).words


@lru_cache(maxsize=4096)
def _after_host_word(words: str, vocabulary: Vocabulary) -> str | None:
    """What follows 主持人 or 梦蝶 at the start of a label."""
    words = words.removeprefix("the ")
    found = vocabulary.find(words, "host", "orchestrator")
    return words[found[2] :].strip(" ·-—,") if found and found[1] == 0 else None


@lru_cache(maxsize=4096)
def _role(label: str, vocabulary: Vocabulary) -> tuple[bool, bool]:
    """Whether the label marks a follow-up, and whether a note in it marks the host."""
    return vocabulary.has("follow-up", label), any(_after_host_word(it, vocabulary) == "" for it in _split(label).notes)


class Cast:
    def __init__(self, page: Page, names: Names, hosts: tuple[str, ...]) -> None:
        self._page = page
        self._folded = page.folded
        self._vocabulary = page.vocabulary
        self.names = names
        self.hosts = hosts
        self._off_roster = {fold(host): host for host in self.hosts if host not in self.names.exact.values()}
        self._off_roster_characters = set("".join(self._off_roster))
        self._nicknames: dict[str, str] = {}
        self._speakers: dict[str, Speaker | None] = {}

    def speaker(self, line: Line) -> Speaker | None:
        """The participant or host whose turn `line` starts, going by its label alone."""
        if not (label := line.label):
            return None
        if label not in self._speakers:
            self._speakers[label] = self.named_by(label)
        speaker = self._speakers[label]
        if speaker is None or line.style == PLAIN or (line.style == BOLD and self._folded[line.label_end - 1] == ":"):
            return speaker
        return (
            None if line.style in (BOLD, BRACKET) and line.rest < line.end and not self._is_set_off(line) else speaker
        )

    def unusual_label(self, line: Line) -> Mention | None:
        """A full name that starts the line among any marks, and is all of the line or set off from the rest."""
        text = self._page.unfenced
        if line.style == ROW or text.startswith("\\", line.start):
            return None
        start = before.end() if (before := _BEFORE_NAME.match(text, line.body, line.end)) else line.body
        if not (end := self.names.exact_at(text, start)):
            return None
        after = _AFTER_NAME.match(text, end, line.end)
        if after is None or (after.end() < line.end and set(after[0]).isdisjoint(":|>〕〗")):
            return None
        return Mention(line.body, after.end(), self.names.exact[text[start:end]], True)

    def adopt(self, phases: Mapping[str, int]) -> None:
        """From now on, read nicknames among these unplaced labels, each given with the number of its phases."""

        heard = {speaker.name for speaker in self._speakers.values() if speaker and not speaker.as_host}
        self._nicknames = nicknames(phases, heard, self.names, self._vocabulary)
        self._speakers = {label: speaker for label, speaker in self._speakers.items() if speaker}

    def leading(self, start: int, end: int) -> tuple[tuple[str, ...], int]:
        """The people whose name or nickname starts this text, and where it ends."""
        found, stop = self.names.leading(self._folded, start, end)
        for nickname, name in self._nicknames.items():
            if start + len(nickname) >= stop and self._folded.startswith(nickname, start, end):
                return (name,), start + len(nickname)
        return found, stop

    def _is_set_off(self, line: Line) -> bool:
        """`**甲**：…`, `**甲** — …` and `【甲】…` are turns; `**甲**说得对` is not."""
        folded = self._folded
        if line.style == BRACKET:
            return folded[line.rest] != "(" or folded[line.label_end - 1] != "]"
        if ":" in folded[line.label_end - 3 : line.label_end] or folded[line.rest] in '「“"—–-':
            return True
        return line.rest > line.label_end and not folded[line.rest].isascii()

    def member(self, name: str, as_host: bool = False, follow_up: bool = False, qualified: bool = False) -> Speaker:
        return Speaker(name, as_host or name in self.hosts, as_host, follow_up, qualified)

    def named_by(self, label: str) -> Speaker | None:
        if name := self.names.exact.get(label.strip("* ")):
            return self.member(name)
        words, notes = _split(label)
        follow_up, as_host = _role(label, self._vocabulary)
        remainder = None if words in self.names.exact else _after_host_word(words, self._vocabulary)
        if remainder is not None:
            named = next(filter(None, map(self._person, (remainder, *notes))), None)
            if named or not remainder or remainder.startswith(self._vocabulary.words["speech-verb"]):
                name, qualified = named or (self._host_name(words), bool(remainder))
                return self.member(name, True, follow_up, qualified)
            return None
        if words in _QUESTION_AND_ANSWER and notes and (noted := self.named_by(notes[0])):
            return self.member(noted.name, noted.as_host, qualified=True)
        person = self._person(words)
        return self.member(person[0], as_host, follow_up, person[1]) if person else None

    def _host_name(self, words: str) -> str:
        """A lone host is whoever `主持人` means; the skill itself is never someone on the roster."""
        by_skill = words.startswith(self._vocabulary.words["orchestrator"])
        if len(self.hosts) == 1 and not (by_skill and not self._off_roster):
            return self.hosts[0]
        return "Host" if words.isascii() else "主持人"

    def _person(self, words: str) -> tuple[str, bool] | None:
        """Whom the words name, and whether they say more than the name."""
        if name := self._one(words, loosely=False):
            return name, False
        if self.names.shares_nothing(words) and self._off_roster_characters.isdisjoint(words):
            return None
        at = self.names.exact_at(words, 0)
        if at and _ROLE_OR_TURN.match(words, at):
            return self.names.exact[words[:at]], True
        least = at or 1
        verb = self._vocabulary.find(words[least:], "speech-verb")
        if verb is None:
            return (name, False) if (name := self._one(words, loosely=True)) else None
        head, tail = words[: least + verb[1]], words[least + verb[2] :]
        if "," in head.rstrip(", ") or tail.startswith(("得", "的", "过")):
            return None
        # 甲最后收尾, 甲再次回应, Alice then replies
        name = self._one(head.strip(" ,-—·"), loosely=True) or self._one(head.rstrip("又再也便"), loosely=True)
        if not name and at and len(head) - at <= 2 and "的" not in head[at:]:
            name = self._one(words[:at], loosely=False)
        return (name, True) if name else None

    def _one(self, form: str, loosely: bool) -> str | None:
        if name := self.names.exact.get(form) or self._off_roster.get(form) or self._nicknames.get(form):
            return name
        if not loosely or form in self._vocabulary.sets["aside"]:
            return None
        found = self.names.resolve(form)
        if not found and len(form) > 1:
            found = tuple(
                host
                for full, host in self._off_roster.items()
                if form in full.split() or (not form.isascii() and form in full)
            )
        return found[0] if len(found) == 1 else None

    def could_be_name(self, line: Line) -> bool:
        words = name_in(line.label)
        asides = self._vocabulary.sets["aside"]
        if not words or words in asides or any(map(str.isdigit, words[-1:])) or "," in words:
            return False
        if words.isascii():
            written = self._page.text[line.body : line.label_end].replace("*", "").partition("(")[0].split()
            return (
                len(written) <= 3 and all(not word[0].islower() for word in written) and not asides & {*words.split()}
            )
        return (
            2 <= len(words) <= 6
            and words[-2:] not in asides
            and words[:2] not in asides
            and (line.style != PLAIN or words[-1] not in "是说了下点")
        )

    def lookalike(self, line: Line) -> tuple[str, ...]:
        """The roster names that the label fits equally, or is a slip for."""
        words = name_in(line.label)
        if not words or len(words) > LONGEST_NAME or words in self._vocabulary.sets["aside"]:
            return ()
        if len(found := self.names.resolve(words)) > 1:
            return found
        return (name,) if (name := self.names.lookalike(words)) else ()

    def mention(self, written: Passage) -> Mention:
        """Whom a name in a table or a position means."""
        speaker = self.names.exact.get(written.folded) or (
            (found := self.named_by(written.folded)) and not found.qualified and found.name
        )
        if not speaker and len(bearers := self.names.bearing(name_in(written.folded[:LONGEST_NAME]))) == 1:
            speaker = bearers[0]
        if speaker:
            return Mention(written.start, written.end, speaker, True)
        return self.stranger(written.start, written.end)

    def stranger(self, start: int, end: int) -> Mention:
        form = name_in(self._folded[start : min(end, start + 200)])
        at = self._folded.find(form, start, end)
        if form and at >= 0 and stands_alone(self._folded, at, at + len(form)):
            start, end = at, at + len(form)
        tied = self.names.resolve(form)
        slip = self.names.lookalike(form)
        candidates = tied or ((slip,) if slip else self.names.nearest(form))
        return Mention(start, end, self._page.text[start:end], False, candidates)
