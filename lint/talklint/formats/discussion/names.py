"""The people of a record, and the forms in which their names are written.

A person may be called by
- the name on the roster, or an alias that the roster gives: `字孔明`, `aka Lovelace`;
- a part of that name or of the skill's: 紫霞 for 紫霞仙子, Jobs for Steve Jobs;
- such a part, or a Chinese surname, with a title: Dr. Wu, 郝老师, 小陆.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from talklint.formats.discussion.model import Participant
from talklint.text.fold import fold, is_han
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import stands_alone

# The units of a name, which are words or Chinese characters: `jean`, `roy`, `唐`
_UNIT = re.compile(r"[a-z\d\xc0-\u052f]+|[^\W_]")
# A short form has at most this many units. A full name may have any number.
_SHORT_FORM_UNITS = 8
# What writers put in or leave out at will: the dot of 约翰·罗尔斯, the hyphen of Marie-Anne, an accent
_OPTIONAL_MARK = re.compile(r"[ \n.·・•‧‐–\u0300-\u036f-]")
# The commas of `会计，外号算盘`
_NOTE_END = re.compile(r"[,;、。()]")
_QUOTES = ' *_「」“”"'

People = tuple[str, ...]


def notes_on(person: Participant) -> list[str]:
    """The folded clauses of what the roster says about `person`."""
    return [note.strip(_QUOTES) for note in _NOTE_END.split(fold(person.description))]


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
        self._words = vocabulary.sets
        self._lengths = sorted({len(form) for form in self.exact if form}, reverse=True)

    def find(self, written: str) -> str | None:
        """The one person whom `written` means."""
        found = self.resolve(written)
        return found[0] if len(found) == 1 else None

    def resolve(self, written: str) -> People:
        """The people whom `written` fits: none, one, or several that it fits equally."""
        form = fold(written)
        return (self.exact[form],) if form in self.exact else self._shortened(form, self._words["honorific"])

    def in_label(self, form: str) -> People:
        """Where a name is expected, a rank or a job is a title too, and a surname or a note of the roster will do."""
        found = self.resolve(form) or self._shortened(form, self._words["rank"]) or self._surnames.get(form)
        is_job = len(form) == 3 and form[-1] in self._words["honorific-ending"]
        return found or self._noted.get(form) or self._surnames.get(form[0] if is_job else "", ())

    def leading(self, folded: str, start: int, end: int) -> tuple[People, int]:
        """The people whose name starts `folded[start:end]`, and where that name ends."""
        for stop in (start + length for length in self._lengths if start + length <= end):
            if folded[start:stop] in self.exact and stands_alone(folded, start, stop):
                return (self.exact[folded[start:stop]],), stop
        first = _UNIT.match(folded, start, end)
        if first and (
            self._has_unit(first[0])
            or first[0] in self._words["name-prefix"]
            or (first[0].isascii() and first[0] in self._words["honorific"])
        ):
            for unit in reversed(list(islice(_UNIT.finditer(folded, start, end), _SHORT_FORM_UNITS))):
                if found := self._shortened(folded[start : unit.end()], self._words["honorific"]):
                    return found, unit.end()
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

    def _shortened(self, form: str, titles: Collection[str]) -> People:
        """Whom `form` means as a part of a name, with or without one of `titles`."""
        if not self._has_unit(form):
            return ()
        if found := self._parts.get(_key(form)):
            return found
        if not is_han(form[:1]):
            title, _, part = form.replace(".", " ").partition(" ")
            return self._parts.get(_key(part), ()) if title in titles else ()
        parts = [form[:-length] for length in (1, 2, 3) if form[-length:] in titles]
        parts += [form[1:]] if form[0] in self._words["name-prefix"] else []
        found = next(filter(None, (self._parts.get(it) or self._surnames.get(it) for it in parts)), ())
        return self._described_as(form[1:], found) or found if len(found) > 1 else found

    def _described_as(self, title: str, people: People) -> People:
        """Of two with one surname, 岑老师 is the one whom the roster calls a 老师 or a 教师."""
        words = next((group.split() for group in self._words["same-calling"] if title in group.split()), [title])
        described = (it.name for it in self.participants if any(word in fold(it.description) for word in words))
        return tuple(name for name in described if name in people and len(title) > 1)

    @cached_property
    def _parts(self) -> dict[str, People]:
        """A part of one person's name wins over a word of another's skill."""
        skills = ((part, it.name) for it in self.participants for part in (it.skill, *self._runs(it.skill)))
        parts = ((part, name) for full, name in self.exact.items() for part in self._runs(full))
        return _holders((*skills, *self._aliases)) | _holders(parts)

    @cached_property
    def _surnames(self) -> dict[str, People]:
        """The surname is among the last three characters, also in 豹子头林冲. It wins over the 凤 of 凤姐."""
        chinese = [(full[-3:], name) for full, name in self.exact.items() if is_han(full[-1:])]
        characters = _holders((character, name) for ending, name in chinese for character in ending)
        return characters | _holders((ending[0], name) for ending, name in chinese)

    @cached_property
    def _noted(self) -> dict[str, People]:
        """孔明 for `诸葛亮（孔明）`, and 校长 for 黄校长."""
        return _holders((note, it.name) for it in self.participants for note in (*notes_on(it), fold(it.name)[-2:]))

    def _has_unit(self, form: str) -> bool:
        """Whether `form` has a piece of anyone's name, as every short form has and most words have not."""
        return not self._units.isdisjoint(map(_key, _UNIT.findall(form)))

    @cached_property
    def _units(self) -> set[str]:
        forms = (*self.exact, *(person.skill for person in self.participants), *(form for form, _ in self._aliases))
        return set(map(_key, _UNIT.findall(" ".join(forms))))

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """The nicknames, and 孔明 for someone whom the roster calls 字孔明."""
        words = tuple(self._words["alias"])
        notes = [(note, it.name) for it in self.participants for note in notes_on(it) if note.startswith(words)]
        aliases = (
            (note[len(it) :].strip(_QUOTES), name) for note, name in notes for it in words if note.startswith(it)
        )
        return [*self.nicknames.items(), *(alias for alias in aliases if len(alias[0]) > 1)]

    def _runs(self, name: str) -> Iterator[str]:
        """Each run of a name's units that could stand for it."""
        units = [unit for unit in _UNIT.finditer(name) if unit[0] not in self._words["skill-word"]]
        for index, first in enumerate(units):
            for last in units[index : index + _SHORT_FORM_UNITS]:
                run = name[first.start() : last.end()]
                if len(run) > 1 and last[0] not in self._words["name-particle"] and run not in self._words["honorific"]:
                    yield run


@lru_cache(maxsize=4096)
def _key(form: str) -> str:
    return _OPTIONAL_MARK.sub("", unicodedata.normalize("NFD", form))


def _holders(forms: Iterable[tuple[str, str]]) -> dict[str, People]:
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for form, name in forms:
        holders[_key(form)][name] = None
    return {key: tuple(names) for key, names in holders.items() if key}
