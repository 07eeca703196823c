"""The people of a record, and the forms in which their names are written."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, islice

from talklint.formats.discussion.model import Participant
from talklint.text.fold import fold, is_han
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import nearest, stands_alone

LONGEST_NAME = 40
# A loose match compares a form with each person, so it stops at this many and the work stays linear.
MOST_COMPARED = 50
_MOST_UNITS = 12
# The units of a name, which are words or Chinese characters: `jean-luc`, `roy`, `唐`
_UNIT = re.compile(r"[a-z\d\xc0-\u052f]+(?:-[a-z\d\xc0-\u052f]+)*|[^\W_]")
# What writers put in or leave out at will: the dot of 约翰·罗尔斯, the hyphen of Marie-Anne, an accent
_OPTIONAL_MARK = re.compile(r"[ .·・•‧‐–\u0300-\u036f-]")
# The commas of `会计，外号算盘`
_NOTE_END = re.compile(r"[,;、。()]")
# No short form of a name goes past one of these.
_CLAUSE_END = re.compile(r"[,;:、。\]]")
_QUOTES = ' *_「」“”"'

People = tuple[str, ...]


def notes_on(person: Participant) -> list[str]:
    """The folded clauses of what the roster says about `person`."""
    return [note.strip(_QUOTES) for note in _NOTE_END.split(fold(person.description[:200]))]


class Names:
    """Resolves a written name to a participant, or to a host who is not on the roster."""

    def __init__(
        self,
        participants: Sequence[Participant],
        vocabulary: Vocabulary,
        hosts: Sequence[str] = (),
        nicknames: Mapping[str, str] | None = None,
    ) -> None:
        self.participants = participants
        self.exact = {fold(name): name for name in (*(person.name for person in participants), *hosts)}
        """Each name by its folded form."""
        self.nicknames = nicknames or {}
        """The folded labels that only the record as a whole explains, and whom they mean."""
        self._vocabulary = vocabulary
        self._lengths = sorted({len(form) for form in self.exact}, reverse=True)

    def find(self, written: str) -> str | None:
        """The one person whom `written` means."""
        found = self.resolve(written)
        return found[0] if len(found) == 1 else None

    def resolve(self, written: str) -> People:
        """The people whom `written` fits best: none, one, or several that it fits equally."""
        form = fold(written)
        if form in self.exact:
            return (self.exact[form],)
        is_candidate = len(form) <= LONGEST_NAME and self.resembles_any(form)
        return self._shortened(form) or self._lengthened(form) if is_candidate else ()

    def resembles_any(self, folded: str) -> bool:
        """Whether `folded` has a character of anyone's name, as every form of a name has."""
        return not self._characters.isdisjoint(folded)

    def short_forms(self, name: str) -> list[str]:
        """The folded forms under which others may speak of `name`, the full one first."""
        full = fold(name)
        forms = [full, *(form for form, holder in (*self._name_parts(), *self._other_names()) if holder == name)]
        if is_han(full[0]):
            forms += [full[0] + title for title in self._vocabulary.words["honorific"] if is_han(title[0])]
        return [form for form in dict.fromkeys(forms) if self.find(form) == name]

    def full_name_end(self, folded: str, start: int) -> int:
        """Where the full name at `folded[start:]` ends, or 0."""
        for length in self._lengths:
            form = folded[start : start + length]
            if form in self.exact and stands_alone(folded, start, start + len(form)):
                return start + len(form)
        return 0

    def leading(self, folded: str, start: int, end: int) -> tuple[People, int]:
        """The people whose name starts `folded[start:end]`, and where that name ends."""
        if start < (stop := self.full_name_end(folded, start)) <= end:
            return (self.exact[folded[start:stop]],), stop
        first = _UNIT.match(folded, start, end)
        if first is None or not (first[0] in self._vocabulary.sets["name-prefix"] or self.resembles_any(first[0])):
            return (), start
        clause = _CLAUSE_END.split(folded[start : min(end, start + LONGEST_NAME)])[0]
        for unit in reversed(list(islice(_UNIT.finditer(clause), 8))):
            if unit.end() > 1 and (found := self._shortened(clause[: unit.end()])):
                return found, start + unit.end()
        return (), start

    def all_in(self, folded: str) -> list[str]:
        """The people whom a short text names, in its order."""
        named: list[str] = []
        end = 0
        for unit in _UNIT.finditer(folded):
            if unit.start() >= end:
                found, end = self.leading(folded, unit.start(), len(folded))
                named += found if len(found) == 1 else ()
        return list(dict.fromkeys(named))

    def misspelt(self, form: str) -> str | None:
        """The roster name that folded `form` is probably a slip for."""
        return next((name for full, name in self._roster if _is_slip(form, full)), None)

    def nearest(self, form: str) -> People:
        roster = dict(self._roster)
        return tuple(roster[full] for full in nearest(form, roster))

    def with_surname(self, surname: str) -> People:
        return tuple(name for full, name in self._compared if full[0] == surname and is_han(surname))

    @cached_property
    def _compared(self) -> list[tuple[str, str]]:
        return [(full[:LONGEST_NAME], name) for full, name in islice(self.exact.items(), MOST_COMPARED) if full]

    @property
    def _roster(self) -> list[tuple[str, str]]:
        return self._compared[: len(self.participants)]

    @cached_property
    def _short(self) -> dict[str, People]:
        """The holders of each short form. A part of one person's name wins over a word of another's skill."""
        return _holders(self._other_names()) | _holders(self._name_parts())

    @cached_property
    def _characters(self) -> set[str]:
        return set("".join((*self.exact, *(person.skill for person in self.participants), *dict(self._aliases))))

    def _name_parts(self) -> Iterator[tuple[str, str]]:
        """紫霞 for 紫霞仙子, Jobs for Steve Jobs, Le Guin for Ursula K. Le Guin."""
        return ((part, name) for full, name in self.exact.items() for part in self._parts(full))

    def _other_names(self) -> Iterator[tuple[str, str]]:
        """Trump for 川普（trump-perspective）, Anne for Marie-Anne, and the aliases."""
        yield from self._aliases
        for person in self.participants:
            hyphenated = [it.replace("-", " ") for it in (person.skill, fold(person.name)) if "-" in it]
            for form in (person.skill, *(part for words in hyphenated for part in self._parts(words))):
                yield form, person.name

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """The nicknames, and 孔明 for someone whom the roster calls 字孔明."""
        words = self._vocabulary.words["alias"]
        notes = (
            (note, person.name) for person in self.participants for note in notes_on(person) if note.startswith(words)
        )
        aliases = (
            (note[len(word) :].strip(_QUOTES), name) for note, name in notes for word in words if note.startswith(word)
        )
        return [*self.nicknames.items(), *((alias, name) for alias, name in aliases if len(alias) > 1)]

    def _parts(self, name: str) -> list[str]:
        """Each run of a name's units that could stand for it."""
        words = self._vocabulary.sets
        units = [it for it in islice(_UNIT.finditer(name), _MOST_UNITS) if it[0] not in words["skill-word"]]
        runs = (
            name[first.start() : last.end()]
            for first, last in combinations_with_replacement(units, 2)
            if last[0] not in words["name-particle"]
        )
        return [run for run in runs if len(run) > 1 and run not in words["honorific"]]

    def _shortened(self, form: str) -> People:
        return self._short.get(_key(form)) or self._with_title(form) or self._abbreviated(form) or self._with_job(form)

    def _with_title(self, form: str) -> People:
        """Dr. Wu, 郝老师, 美惠姊, 小陆, 凤姐, or a Chinese surname alone."""
        for core, title in self._without_title(form):
            found = self._short.get(_key(core)) if len(core) > 1 else self._by_character(core, title)
            if found:
                return self._in_calling(title, found) if len(found) > 1 else found
        return ()

    def _without_title(self, form: str) -> Iterator[tuple[str, str]]:
        """Each way to take `form` apart into a piece of a name and a title."""
        words = self._vocabulary.sets
        if not is_han(form[0]):
            title, _, core = form.replace(".", " ").partition(" ")
            yield from [(core, title)] if title in words["honorific"] else []
            return
        yield from ((form[:at], form[at:]) for at in range(1, len(form)) if form[at:] in words["honorific"])
        if len(form) == 3 and form[-1] in words["honorific-ending"] and not self.misspelt(form):
            yield form[0], form[1:]
        if len(form) == 1 or form[:-1] in words["name-prefix"]:
            yield form[-1], form[:-1]

    def _by_character(self, character: str, title: str) -> People:
        """A surname, or else another character of the name: 凤姐 for 王熙凤, 林教头 for 豹子头林冲."""
        is_familiar = title in self._vocabulary.sets["familiar-title"]
        others = (name for full, name in self._compared if character in full and (is_familiar or len(full) > 3))
        return self.with_surname(character) or (tuple(others) if title and is_han(character) else ())

    def _in_calling(self, title: str, people: People) -> People:
        """Of two with one surname, 岑老师 is the one whom the roster calls a 教师."""
        callings = (group.split() for group in self._vocabulary.words["same-calling"])
        words = next((group for group in callings if title in group), [title] if len(title) > 1 else [])
        return (
            tuple(name for name in people if any(word in self._descriptions.get(name, "") for word in words)) or people
        )

    @cached_property
    def _descriptions(self) -> dict[str, str]:
        return {person.name: fold(person.description) for person in self.participants[:MOST_COMPARED]}

    def _abbreviated(self, form: str) -> People:
        """西游悟空 for 西游记孙悟空, Grace Hopper for Grace Murray Hopper."""
        units = _UNIT.findall(form)
        if len(units) < (3 if is_han(form[0]) else 2):
            return ()
        holders = [(full, name) for full, name in self._compared if units[-1] in full]
        return tuple(name for full, name in holders if _is_subsequence(units, _UNIT.findall(full)))

    def _with_job(self, form: str) -> People:
        """葛社工 for 葛文秀, whom the roster calls a 社工."""
        kin = self.with_surname(form[0]) if len(form) in (3, 4) else ()
        return tuple(name for name in kin if form[1:] in self._descriptions.get(name, ""))

    def _lengthened(self, form: str) -> People:
        """豹子头林冲 for 林冲, Steve Jobs for Jobs."""
        endings = ((full, name) for full, name in self._compared if len(full) > 1 and form.endswith(full))
        return tuple(name for full, name in endings if self._is_epithet(form.removesuffix(full)))

    def _is_epithet(self, words: str) -> bool:
        """Whether `words` before a name belong to it. Those of `关于林冲` and `鲁达、林冲` do not."""
        if self._vocabulary.find(words, "about", "speech-verb") or _NOTE_END.search(words) or self.all_in(words):
            return False
        return words.endswith(" ") and len(words.split()) == 1 if words.isascii() else 2 <= len(words) <= 6


def _key(form: str) -> str:
    return _OPTIONAL_MARK.sub("", unicodedata.normalize("NFD", form))


def _holders(forms: Iterable[tuple[str, str]]) -> dict[str, People]:
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for form, name in forms:
        if form:
            holders[_key(form)][name] = None
    return {key: tuple(names) for key, names in holders.items()}


def _is_subsequence(short: Sequence[str], full: Sequence[str]) -> bool:
    remaining = iter(full)
    return all(unit in remaining for unit in short)


def _is_slip(form: str, full: str) -> bool:
    """One Chinese character is wrong, or a letter or two."""
    same_start = form[:1] == full[:1]
    if form.isascii():
        return same_start and len(form) > 3 and abs(len(form) - len(full)) <= 2 and bool(nearest(form, [full], 1, 0.8))
    one_differs = len(form) == len(full) and sum(map(str.__ne__, form, full)) == 1
    return one_differs and len(form) >= (2 if same_start else 3)
