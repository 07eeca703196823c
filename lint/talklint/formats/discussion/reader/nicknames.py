"""Whom a name means that is no form of a roster name. Each guess needs evidence from the record itself."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from talklint.formats.discussion.model import ROUNDS, Participant
from talklint.formats.discussion.names import LONGEST_NAME, MOST_COMPARED, Names, People, notes_on
from talklint.formats.discussion.reader.labels import Line
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.text.fold import fold, is_han

# The name that opens `Ada, what do you think?`
_QUESTION_TO = re.compile(r'[\s「“"]*+(\w[\w .·]{1,23}+),[^?]{0,200}+\?')


class Nicknames:
    """For places where a name is expected. In running text these forms are ordinary words too often."""

    def __init__(self, source: RecordSource, names: Names, labelled: Sequence[Line]) -> None:
        self._source = source
        self._names = names
        self._labelled = labelled
        self._people = names.participants[:MOST_COMPARED]

    def guess(self, form: str) -> str | None:
        for evidence in (self._by_rank, self._by_roster, self._by_diminutive, self._by_answer):
            if 0 < len(form) <= LONGEST_NAME and len(found := evidence(form)) == 1:
                return found[0]
        return None

    def of_the_unheard(
        self, phases: Mapping[str, int], heard: Collection[str], credited: Collection[str]
    ) -> dict[str, str]:
        """A label that speaks in several `phases` may be a participant who has no turns under their own name.

        The last such label is the last such person if the names are alike, or if it reads as a nickname and only the
        person is `credited` with a view: 孔明 speaks in every round, and the table has 诸葛亮.
        """
        regular = [label for label, count in phases.items() if count > 1]
        unheard = [person for person in self._people if person.name not in heard]
        found = {}
        for label in regular:
            is_last = len(regular) == len(unheard) == 1 and phases[label] >= len(ROUNDS)
            meant = [it for it in unheard if self._fits(label, it)]
            if is_last and (_may_fit(label, unheard[0]) or self._stands_in(label, unheard[0].name, credited)):
                meant = unheard
            if len(meant) == 1:
                found[label] = meant[0].name
        return found

    def _stands_in(self, label: str, name: str, credited: Collection[str]) -> bool:
        if name not in credited or label in credited:
            return False
        titles = (*self._source.vocabulary.words["honorific"], *self._source.vocabulary.words["rank"])
        if is_han(label[0]):
            return label.endswith(titles) or len(label) != len(name)
        return label.split()[0].rstrip(".") in titles

    def _fits(self, label: str, person: Participant) -> bool:
        """东坡 for someone described as 东坡居士, 唐僧 for 唐三藏. A name of equal length is another one."""
        is_kin = self._names.with_surname(label[0]) == (person.name,) and len(label) != len(person.name)
        return is_kin or label in fold(person.description)

    def by_elimination(self, unknown: Collection[str], missing: Collection[str]) -> dict[str, str]:
        """The one unknown name of a round or a table is the one person missing from it, if a speaker uses it too."""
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

    def _by_diminutive(self, form: str) -> People:
        """Liz or Lizzy for Elizabeth, Bob for Robert."""
        stem = pattern("diminutive").fullmatch(form)
        groups = (group.split() for group in self._source.vocabulary.words["same-given-name"])
        same = next((group for group in groups if form in group), [])
        given_names = {person.name: fold(person.name).partition(" ")[0] for person in self._people}
        longer = {name for name, given in given_names.items() if stem and stem[1] in given and len(given) > 5}
        return tuple(name for name, given in given_names.items() if given in same or name in longer)

    def _by_answer(self, form: str) -> People:
        """Whoever answers the questions that are put to `form`."""
        return tuple(self._answerers.get(form, ()))

    @cached_property
    def _speeches(self) -> list[tuple[str, Line]]:
        """The text after each label, with the next labelled line."""
        folded = self._source.folded
        return [(folded[line.rest : following.start], following) for line, following in pairwise(self._labelled)]

    @cached_property
    def _answerers(self) -> dict[str, set[str]]:
        answerers = defaultdict(set)
        for speech, following in self._speeches:
            if (question := _QUESTION_TO.match(speech)) and (name := self._names.find(following.words)):
                answerers[question[1]].add(name)
        return answerers


def _may_fit(label: str, person: Participant) -> bool:
    """Enough for the one name that is left: 纳瓦尔 for Naval Ravikant, in the other script, or 凤辣子 for 王熙凤."""
    name = fold(person.name)
    return is_han(label[0]) != is_han(name[0]) or any(
        is_han(character) and character in label for character in name[1:]
    )
