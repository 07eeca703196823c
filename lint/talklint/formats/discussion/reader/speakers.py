"""Whom a label gives the floor: a participant, the host, a stranger or nobody."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from talklint.formats.discussion.model import Header, Mention, Participant
from talklint.formats.discussion.names import Names, People
from talklint.formats.discussion.reader.lines import BOLD, LABELLED, PLAIN, Line, RecordSource, pattern, undecorated
from talklint.formats.discussion.reader.sections import FOLLOW_UP, UNKNOWN, Section
from talklint.model.span import Span
from talklint.text.fold import fold, is_han
from talklint.text.speech import MARKS
from talklint.text.vocabulary import find_words
from talklint.text.words import nearest

_SEPARATORS = " ·・-—–,/|"


class Speaker(NamedTuple):
    name: str
    as_host: bool = False
    """Whether the label itself says that this is the host."""
    follow_up: bool = False


class Speakers:
    def __init__(self, source: RecordSource, header: Header, talk: Sequence[Section]) -> None:
        self._source = source
        self._vocabulary = source.vocabulary
        self.hosts = header.hosts
        self._host_line = header.fields["host"].folded if len(header.hosts) == 1 and "host" in header.fields else ""
        self.names = Names(header.participants, source.vocabulary, header.hosts)
        self._by_label: dict[tuple[str, str], Speaker | None] = {}
        labelled = [
            [it for it in [title] * (kind == UNKNOWN) + lines if it.style in LABELLED] for kind, title, lines in talk
        ]
        turns = [(line.style, who) for lines in labelled for line in lines if (who := self.of(line))]
        uses = Counter(style for style, _ in turns)
        self.styles = [style for style in LABELLED if uses[style] * 4 >= len(turns)]
        """The styles that a fair share of the turns have."""
        self.unknown = Counter(it for lines in labelled for it in {it.words for it in lines if self.is_unknown(it)})
        """Each label that could be a name and is nobody's, and in how many sections it stands."""
        heard = {who.name for _, who in turns if not who.as_host}
        nicknames = self._nicknames([it for it in header.participants if it.name not in heard])
        # A label that is understood only because a name is expected there, such as 顾大人, then counts in any text.
        nicknames |= {
            it: who.name
            for (it, _), who in self._by_label.items()
            if who and len(it) > 1 and not self.names.resolve(it) and self.names.in_label(it)
        }
        if nicknames:
            self.names = Names(header.participants, source.vocabulary, header.hosts, nicknames)
            self._by_label.clear()

    def of(self, line: Line) -> Speaker | None:
        """The participant or host whose turn the line starts. `**Ada** is right` starts none."""
        if not line.words or not self._is_set_off(line):
            return None
        label = (line.words, line.notes)
        if label not in self._by_label:
            self._by_label[label] = self._read_label(*label)
        return self._by_label[label]

    def is_unknown(self, line: Line) -> bool:
        """Whether the label is like those of the record's turns, has the shape of a name, and names nobody."""
        words = line.words
        if line.style not in self.styles or self.of(line) or not pattern("name-shaped").fullmatch(words):
            return False
        if self._vocabulary.find(words, "aside", FOLLOW_UP, "summary", "user", "about") and not self.names.resolve(
            words
        ):
            return False
        written = self._source.text[line.body : line.rest].partition("(")[0]
        is_capitalized = all(
            it in self._vocabulary.sets["name-particle"] or not it[0].islower() for it in written.split()
        )
        return is_capitalized and self._is_set_off(line)

    def perhaps_speaking(self, line: Line) -> list[str]:
        """Who may be speaking under a label that is like the record's others, and gives no one person the floor.

        `Ada and Ben`, `All`, `Ada bangs the table`, or an unknown name that asks a follow-up.
        """
        words, source = line.words, self._source
        if line.style not in self.styles or self.of(line) or not self._is_set_off(line):
            return []
        named = [
            self.names.leading(it, 0, len(it))[0] or self.names.in_label(it)
            for it in pattern("between-speakers").split(words)
        ]
        people = [found[0] for found in named if found]
        if len(people) > 1 and all(named):
            return people
        has_colon = ":" in source.folded[line.body : line.rest]
        if words in self._vocabulary.sets["together"] or (has_colon and self._asker(words)):
            return [source.field(line.body, line.rest, MARKS + ":").text]
        return list(self.before_speech(line)[0][:1]) if has_colon and line.style != PLAIN else []

    def before_speech(self, line: Line) -> tuple[People, Span]:
        """Whose name starts the line, if what they say follows it, and where that name is."""
        folded, start = self._source.folded, self._source.trim(line.body, line.end, MARKS)[0]
        found, end = self.names.leading(folded, start, line.end)
        follows = found and pattern("reported" if line.marker else "speech-follows").match(folded, end, line.end)
        return found if follows else (), Span(start, end)

    def _asker(self, words: str) -> str:
        """What stands for a name before the word for a follow-up: the `zed` of `zed follows up`."""
        found = self._vocabulary.find(words, FOLLOW_UP)
        name = words[: found[1]].strip(_SEPARATORS).removesuffix("'s").removesuffix("的") if found else ""
        is_name = pattern("name-shaped").fullmatch(name) and not self._vocabulary.find(name, "about", "user")
        return name if is_name else ""

    def _is_on_host_line(self, name: str) -> bool:
        """太宗, for the host `李世民（唐太宗）`."""
        return len(name) > 1 and any(find_words(self._host_line, [name]))

    def host(self, words: str = "主持人") -> Speaker:
        """A lone host is whoever `Host` means, but the skill itself is never someone on the roster."""
        by_skill = words.startswith(self._vocabulary.words["orchestrator"])
        if len(self.hosts) == 1 and not (by_skill and any(it.name in self.hosts for it in self.names.participants)):
            return Speaker(self.hosts[0], True)
        return Speaker("Host" if words.isascii() else "主持人", True)

    def mention(self, start: int, end: int) -> Mention:
        """Whom the name in this span means or, if it is unknown, may mean."""
        folded = self._source.folded
        words, notes = undecorated(folded[start:end])
        if who := self._read_label(words, notes):
            return Mention(start, end, who.name, True)
        if words and (at := folded.find(words, start, end)) >= 0:
            start, end = at, at + len(words)
        roster = {fold(it.name): it.name for it in self.names.participants}
        candidates = self.names.in_label(words) or tuple(roster[it] for it in nearest(words, roster))
        return Mention(start, end, self._source.text[start:end], False, candidates)

    def _is_set_off(self, line: Line) -> bool:
        """Whether the label stands apart from the text, as bold words that start a sentence do not."""
        label = self._source.folded[line.body : line.rest]
        if ":" in label or line.style != BOLD or "|" in label or line.rest == line.end or label.endswith("\n"):
            return True
        is_dash_or_quote = self._source.folded[line.rest] in '「“"—–-'
        return is_dash_or_quote or (label.endswith(" ") and not self._source.text[line.rest].islower())

    def _read_label(self, words: str, notes: str) -> Speaker | None:
        """A label is a name or the word for the host, and then perhaps what the speaker does: `Ada replies to Ben`."""
        vocabulary = self._vocabulary
        if words in self.names.exact and not notes:
            return Speaker(self.names.exact[words])
        follow_up = (words not in self.names.exact and vocabulary.has(FOLLOW_UP, words)) or vocabulary.has(
            FOLLOW_UP, notes
        )
        role = None if words in self.names.exact else vocabulary.find(words, "host", "orchestrator", FOLLOW_UP)
        if role and pattern("before-role").fullmatch(words, 0, role[1]):
            who = self._in_role(words[role[1] :], role[0], words[role[2] :].strip(_SEPARATORS), notes)
            return who and who._replace(follow_up=follow_up)
        name, action = self._name_and_action(words)
        if (
            not name
            and notes
            and pattern("name-shaped").fullmatch(words)
            and not vocabulary.find(words, "aside", "about")
        ):
            # `铁算盘（顾明）`
            name = self.names.find(notes) or ""
        if not name and follow_up and self._is_on_host_line(self._asker(words)):
            return Speaker(self.hosts[0], True, True)
        as_host = any(it.startswith(vocabulary.words["host"]) for it in (notes, action))
        return Speaker(name, as_host, follow_up) if name else None

    def _in_role(self, words: str, role: str, after: str, notes: str) -> Speaker | None:
        """`Host`, `Host Ada`, `Host (Ada)`, `Host asks`, `Follow-up`. After that last word, a guest is who is asked."""
        for text in (after, notes):
            found, _ = self.names.leading(text, 0, len(text))
            if len(found) == 1 and (role != FOLLOW_UP or found[0] in self.hosts):
                return Speaker(found[0], True)
        is_action = self._vocabulary.find(after, "speech-verb", FOLLOW_UP) or pattern("host-action").match(after)
        if after and role != FOLLOW_UP and (not is_action or after.startswith("的")):
            return None
        return self.host(words)

    def _name_and_action(self, words: str) -> tuple[str, str]:
        if words in self._vocabulary.sets["aside"] and words not in self.names.exact:
            return "", ""
        if found := self.names.in_label(words):
            return found[0] if len(found) == 1 else "", ""
        found, end = self.names.leading(words, 0, len(words))
        action = words[end:].strip(_SEPARATORS)
        verb = self._vocabulary.find(action, "speech-verb", "host")
        has_verb = (
            verb
            and pattern("before-verb").fullmatch(action, 0, verb[1])
            and action[verb[2] :][:1] not in tuple("得的过")
        )
        if len(found) == 1 and (has_verb or pattern("after-name").match(words, end)):
            return found[0], action
        return self._with_epithet(words), ""

    def _with_epithet(self, words: str) -> str:
        """豹子头林冲 for 林冲, Steve Jobs for Jobs, but not 关于林冲."""
        if not pattern("name-shaped").fullmatch(words) or self._vocabulary.find(words, "about", "speech-verb"):
            return ""
        named = self.names.all_in(words)
        return named[0] if len(named) == 1 and words.endswith(fold(named[0])[-2:]) else ""

    def _nicknames(self, unheard: Sequence[Participant]) -> dict[str, str]:
        """A regular speaker's unknown label is a participant with no turns, if it is linked to just one of them.

        That it takes their place is not enough, since a stranger who replaces them does so too.
        """
        regular = [label for label, sections in self.unknown.items() if sections > 1]
        is_last = len(regular) == len(unheard) == 1
        linked = {label: [it.name for it in unheard if self._is_linked(label, it, is_last)] for label in regular}
        hosting = {label: self.hosts[0] for label in regular if self._is_on_host_line(label)}
        return hosting | {label: people[0] for label, people in linked.items() if len(people) == 1}

    def _is_linked(self, label: str, person: Participant, is_last: bool) -> bool:
        """The roster's entry has the label, or it shares a piece of the name and is not a relative's full name."""
        name, titles = fold(person.name), self._vocabulary.sets["honorific"] | self._vocabulary.sets["rank"]
        stem = label[:-1] if len(label) > 2 and label[-1] in titles else label
        if stem in fold(person.description):
            return True
        if is_han(label[0]) != is_han(name[0]) or pattern("before-title").sub("", label) in titles:
            return is_last
        if not is_han(label[0]):
            return len(label) > 2 and " " not in label and label[:3] in name.partition(" ")[0]
        return not set(label).isdisjoint(name) and (len(label), label[0]) != (len(name), name[0])
