"""Whom a name means that is no form of a roster name. Each guess needs evidence from the record itself."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise

from talklint.formats.discussion.model import ROUNDS, Participant
from talklint.formats.discussion.names import LONGEST_NAME, MOST_COMPARED, Names, People, notes_on
from talklint.formats.discussion.reader.labels import Line, undecorated
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.text.fold import fold, is_han

# The name that opens `Ada, what do you think?`
_QUESTION_TO = re.compile(r'[\s「“"]*+(\w[\w .·]{1,23}+),[^?]{0,200}+\?')
# `**Mrs. Jack (Gardner)**`, at the start of a line or of a table's cell
_NAME_AND_NOTE = r"(?m)(?:^|\|)([^(|\n]{1,50}+)\(([^()\n]{1,40}+)\)"


class Nicknames:
    """For places where a name is expected. In running text these forms are ordinary words too often."""

    def __init__(self, source: RecordSource, names: Names, labelled: Sequence[Line]) -> None:
        self._source = source
        self._names = names
        self._labelled = labelled
        self._people = names.participants[:MOST_COMPARED]

    def guess(self, form: str) -> str | None:
        for evidence in (self._by_rank, self._by_roster, self._by_given_name, self._by_diminutive, self._by_answer):
            if 0 < len(form) <= LONGEST_NAME and len(found := evidence(form)) == 1:
                return found[0]
        return None

    def of_the_unheard(self, phases: Mapping[str, int], heard: Collection[str]) -> dict[str, str]:
        """A label that speaks in several `phases` may be a participant who has no turns under their own name.

        That it takes their place is not enough, since a stranger who replaces them does so too.
        """
        regular = [label for label, count in phases.items() if count > 1]
        unheard = [person for person in self._people if person.name not in heard]
        is_last = len(regular) == len(unheard) == 1 and phases[regular[0]] >= len(ROUNDS)
        fits = self._may_fit if is_last else self._fits
        meant = ((label, list(filter(partial(fits, label), unheard))) for label in regular)
        return {label: people[0].name for label, people in meant if len(people) == 1}

    def _fits(self, label: str, person: Participant) -> bool:
        """东坡 for someone described as 东坡居士, 太史公 for a 太史令, or 孔明 after `孔明（诸葛亮）`.

        A shared surname will do too, or answering to the person's name, unless the label is as long as that name.
        Then it is more likely someone else's.
        """
        stem = label[:-1] if len(label) > 2 and label[-1] in self._source.vocabulary.sets["honorific"] else label
        if stem in fold(person.description) or person.name in map(self._names.find, self._beside.get(label, ())):
            return True
        asked = (self._names.find(name) for name, labels in self._answerers.items() if label in labels)
        is_linked = self._names.with_surname(label[0]) == (person.name,) or person.name in asked
        return is_linked and len(label) != len(person.name)

    def _may_fit(self, label: str, person: Participant) -> bool:
        """Less will do for the one name left: 纳瓦尔 for Naval Ravikant, 凤辣子 for 王熙凤, or a title alone."""
        name, words = fold(person.name), self._source.vocabulary.sets
        title = pattern("before-title").sub("", label)
        if is_han(label[0]) != is_han(name[0]) or title in words["honorific"] or title in words["rank"]:
            return True
        return any(map(is_han, set(label).intersection(name[1:]))) or self._fits(label, person)

    def by_elimination(self, present: Mapping[str, str | None], expected: set[str]) -> dict[str, str]:
        """The one unknown name of a round or a table is the one person missing from it, if a speaker uses it too."""
        unknown = [form for form, name in present.items() if not name]
        missing = expected.difference(present.values())
        if len(unknown) != 1 or len(missing) != 1:
            return {}
        (form,), (name,) = unknown, missing
        return {form: name} if any(form in speech for speech, _ in self._speeches) else {}

    def _by_rank(self, form: str) -> People:
        """Inspector Poirot, 诸葛丞相, and 校长 for 黄校长."""
        words = self._source.vocabulary.sets
        if form.isascii():
            return self._names.resolve(" ".join(it for it in form.split() if it.rstrip(".") not in words["rank"]))
        if form in words["honorific"]:
            return tuple(person.name for person in self._people if fold(person.name).endswith(form))
        return next((self._names.resolve(form[:at]) for at in range(1, len(form)) if form[at:] in words["rank"]), ())

    def _by_roster(self, form: str) -> People:
        """孔明 for `诸葛亮（孔明）`."""
        return tuple(person.name for person in self._people if form in notes_on(person))

    def _by_given_name(self, form: str) -> People:
        """亮 for 诸葛亮."""
        is_character = len(form) == 1 and is_han(form)
        return tuple(person.name for person in self._people if is_character and fold(person.name).endswith(form))

    def _by_diminutive(self, form: str) -> People:
        """Liz or Lizzy for Elizabeth, Bob for Robert."""
        groups = (group.split() for group in self._source.vocabulary.words["same-given-name"])
        same = next((group for group in groups if form in group), [])
        given_names = {person.name: fold(person.name).partition(" ")[0] for person in self._people}
        return tuple(name for name, given in given_names.items() if given in same or _is_short_for(form, given))

    def _by_answer(self, form: str) -> People:
        """Whoever answers the questions that are put to `form`."""
        return tuple({name for label in self._answerers.get(form, ()) if (name := self._names.find(label))})

    @cached_property
    def _speeches(self) -> list[tuple[str, Line]]:
        """The text after each label, with the next labelled line."""
        folded = self._source.folded
        return [(folded[line.rest : following.start], following) for line, following in pairwise(self._labelled)]

    @cached_property
    def _answerers(self) -> dict[str, set[str]]:
        """For each name that a question is put to, the labels that answer."""
        answerers = defaultdict(set)
        for speech, following in self._speeches:
            if question := _QUESTION_TO.match(speech):
                answerers[question[1]].add(following.words)
        return answerers

    @cached_property
    def _beside(self) -> dict[str, set[str]]:
        """For each name, those that stand beside it as in `孔明（诸葛亮）`."""
        others = defaultdict(set)
        for pair in re.findall(_NAME_AND_NOTE, self._source.folded):
            name, note = (undecorated(it.lstrip("0123456789")).words for it in pair)
            others[name].add(note)
            others[note].add(name)
        return others


def _is_short_for(form: str, given_name: str) -> bool:
    stem = pattern("diminutive").fullmatch(form)
    return stem is not None and stem[1] in given_name and len(given_name) > 5
