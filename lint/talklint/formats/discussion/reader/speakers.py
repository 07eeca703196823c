"""Whom a label names, and in what role."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from talklint.formats.discussion.model import Mention
from talklint.formats.discussion.names import LONGEST_NAME, Names
from talklint.formats.discussion.reader.labels import BOLD, CLEAR_LABELS, FAINT_LABELS, PLAIN, Line, undecorated
from talklint.formats.discussion.reader.patterns import past, pattern, wording
from talklint.formats.discussion.reader.source import RecordSource
from talklint.model.span import Passage
from talklint.text.words import stands_alone

MOST_SHARING = 20


class Speaker(NamedTuple):
    name: str
    is_host: bool
    """By the label or by the header. `as_host` is by the label alone."""
    as_host: bool = False
    follow_up: bool = False
    qualified: bool = False
    """Whether the label says more than the name, as `Ada replies to Ben` does."""
    partners: tuple[str, ...] = ()
    """The others of a label that several share: `Ada and Ben`."""


class Speakers:
    def __init__(
        self, source: RecordSource, names: Names, hosts: tuple[str, ...], guess: Callable[[str], str | None]
    ) -> None:
        self.names = names
        self.hosts = hosts
        self._by_label: dict[str, Speaker | None] = {}
        self._guess = guess
        self._source = source
        self._vocabulary = source.vocabulary

    def named_by(self, label: str) -> Speaker | None:
        if label not in self._by_label:
            self._by_label[label] = self._read_label(label)
        return self._by_label[label]

    def member(self, name: str) -> Speaker:
        return Speaker(name, name in self.hosts)

    def host(self) -> Speaker:
        """The host of words that have no label."""
        return Speaker(self._host_name(wording("host-name")["zh"]), True, True)

    def of_line(self, line: Line) -> Speaker | None:
        """The participant or host whom the line's label clearly gives the floor."""
        speaker = self.named_by(line.label) if line.style in CLEAR_LABELS else None
        return speaker if speaker and (line.style != BOLD or self._is_set_off(line)) else None

    def faintly_named(self, line: Line) -> str | None:
        """The full name in a label that ordinary text may look like: `「Ada」: …`, a line `Ada`, `Speaker: Ada`."""
        if line.style == PLAIN and line.label in self._vocabulary.sets["speaker-label"]:
            return self.names.exact.get(self._source.folded[line.rest : line.end])
        return self.names.exact.get(line.words) if line.style in FAINT_LABELS else None

    def meant_by(self, written: str) -> str | None:
        """Whom a folded name in a table or a position means."""
        speaker = self.named_by(written)
        is_name = speaker and not speaker.qualified and not speaker.partners
        return speaker.name if speaker and is_name else self._guess(undecorated(written).words)

    def mention(self, written: Passage) -> Mention:
        name = self.meant_by(written.folded)
        return Mention(written.start, written.end, name, True) if name else self.stranger(written.start, written.end)

    def stranger(self, start: int, end: int) -> Mention:
        """The unknown name in this span, with the people whom it may mean."""
        folded = self._source.folded
        form = undecorated(folded[start : min(end, start + 200)]).words
        at = folded.find(form, start, end)
        if form and at >= 0 and stands_alone(folded, at, at + len(form)):
            start, end = at, at + len(form)
        return Mention(
            start, end, self._source.text[start:end], False, self.lookalikes(form) or self.names.nearest(form)
        )

    def lookalikes(self, words: str) -> tuple[str, ...]:
        """The roster names that `words` fit equally, or are a slip for."""
        if not self.names.resembles_any(words) or len(words) > LONGEST_NAME or words in self._vocabulary.sets["aside"]:
            return ()
        tied = self.names.resolve(words)
        return tied if len(tied) > 1 else tuple(filter(None, [self.names.misspelt(words)]))

    def _is_set_off(self, line: Line) -> bool:
        """`**Ada**: …` and `**Ada** — …` are turns, and `**Ada** is right` is not."""
        folded = self._source.folded
        ending = folded[line.label_end - 4 : line.label_end]
        if ":" in ending or "|" in ending or line.rest == line.end:
            return True
        first = folded[line.rest]
        return first in '「“"—–-' or (line.rest > line.label_end and not first.isascii())

    def _read_label(self, label: str) -> Speaker | None:
        if name := self.names.exact.get(label.strip("* ")):
            return self.member(name)
        words, notes = undecorated(label)
        follow_up = self._vocabulary.has("follow-up", label)
        if words not in self.names.exact and (remainder := self._after_host_word(words)) is not None:
            return self._named_as_host(words, remainder, notes, follow_up)
        if notes and words in self._vocabulary.sets["question-or-answer"]:
            noted = self.named_by(notes[0])
            return noted._replace(qualified=True) if noted else None
        if not self.names.resembles_any(words):
            return None
        # "Emily" in `Ada, Emily` is no adverb.
        if shared := self._shared(words):
            return shared
        if person := self._person(words):
            name, remark = person
            as_host = any(map(self._marks_host, (*notes, remark)))
            return Speaker(name, as_host or name in self.hosts, as_host, follow_up, bool(remark))
        return None

    def _after_host_word(self, words: str) -> str | None:
        """What follows a word for the host, or the skill's own name, at the start of `words`."""
        words = pattern("label-filler").sub("", words)
        found = self._vocabulary.find(words, "host", "orchestrator")
        return words[found[2] :].strip(" ·・-—,/|") if found and found[1] == 0 else None

    def _marks_host(self, note: str) -> bool:
        """`host`, `host, follow-up`"""
        remainder = self._after_host_word(note) if note else None
        return remainder == "" or remainder in self._vocabulary.sets["speech-verb"]

    def _named_as_host(self, words: str, remainder: str, notes: tuple[str, ...], follow_up: bool) -> Speaker | None:
        """`Host`, `Host Ada`, `Host (Ada)`, `Host asks`"""
        is_action = remainder.startswith(self._vocabulary.words["speech-verb"])
        if person := next(filter(None, map(self._person, notes if is_action else (remainder, *notes))), None):
            return Speaker(person[0], True, True, follow_up, bool(person[1]))
        if remainder and not (is_action or follow_up or self._describes_speech(remainder)):
            return None
        return Speaker(self._host_name(words), True, True, follow_up, bool(remainder))

    def _describes_speech(self, remainder: str) -> bool:
        """`Host, pressing on`, `Host cuts in` and `主持人接着问`, but not `Host city` or `主持人的问题`."""
        if pattern("host-action").match(remainder):
            return True
        return remainder.endswith(self._vocabulary.words["speech-verb"]) and not self._vocabulary.has(
            "about", remainder
        )

    def _host_name(self, words: str) -> str:
        """A lone host is whoever `Host` means, but the skill itself is never someone on the roster."""
        by_skill = words.startswith(self._vocabulary.words["orchestrator"])
        if len(self.hosts) == 1 and not (by_skill and any(it.name in self.hosts for it in self.names.participants)):
            return self.hosts[0]
        return str(wording("host-name")["en" if words.isascii() else "zh"])

    def _person(self, words: str) -> tuple[str, str] | None:
        """Whom `words` name, and what they say after the name."""
        for end in self._name_ends(words):
            form = words[:end]
            is_aside = form in self._vocabulary.sets["aside"] and form not in self.names.exact
            if not is_aside and (name := self.names.find(form)):
                return name, words[end:].strip(" ·・-—–,|")
        return None

    def _name_ends(self, words: str) -> Iterator[int]:
        """Where the name may end in `Ada`, `Ada | accountant`, `Ada·host` or `Ada then replies to Ben`."""
        yield len(words)
        full = self.names.full_name_end(words, 0)
        if full and words.startswith(("·", "・"), full):
            yield full
        if separator := pattern("after-name").search(words):
            yield separator.start()
        yield from self._ends_before_verb(words, full)

    def _ends_before_verb(self, words: str, full: int) -> Iterator[int]:
        """`full` is the end of a full name that starts `words`, or 0."""
        after = full or 1
        verb = self._vocabulary.find(words[after:], "speech-verb", "host")
        if verb is None or pattern("after-verb").match(words, after + verb[2]):
            return
        head = words[: after + verb[1]].rstrip(" ,")
        if "," not in head:
            yield len(pattern("adverbs").sub("", head))
            if full and len(head) - full <= 2 and not pattern("possessive").search(head, full):
                yield full

    def _shared(self, words: str) -> Speaker | None:
        """`Ada and Ben`"""
        forms = pattern("between-names").split(words, MOST_SHARING)
        people = [name for form in forms if (name := self.names.find(form.strip()))] if len(forms) > 1 else []
        if len(set(people)) < len(forms):
            return None
        return self.member(people[0])._replace(partners=tuple(people[1:]))

    def asker(self, line: Line) -> Speaker | None:
        """The host, for `**Follow-up**: …` or `**Follow-up from the host**: …`."""
        words = line.words if line.style in CLEAR_LABELS else ""
        found = self._vocabulary.find(words, "follow-up")
        if found is None or found[1] > 0 or (line.style != BOLD and "?" not in line.text):
            return None
        who = words[past("before-asker", words, found[2]) :]
        asker = self.named_by(who) if who else self.host()
        return asker._replace(follow_up=True) if asker and asker.is_host else None
