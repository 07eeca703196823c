"""Whom a name means that is no form of a roster name. Each guess needs evidence from the record itself."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from talklint.formats.discussion.model import ROUNDS
from talklint.formats.discussion.names import LONGEST_NAME, MOST_COMPARED, Names, People, notes_on
from talklint.formats.discussion.reader.labels import Line, undecorated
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

    def of_the_unheard(self, phases: Mapping[str, int], heard: Collection[str]) -> dict[str, str]:
        """A label that speaks in several `phases` may be a participant who has no turns under their own name."""
        regular = [label for label, count in phases.items() if count > 1]
        unheard = [person.name for person in self._people if person.name not in heard]
        found = {}
        for label in regular[:MOST_COMPARED]:
            # 东坡 for someone described as 东坡居士, and 唐僧 for 唐三藏. A name of the same length is a slip.
            meant = [it.name for it in self._people if it.name in unheard and label in fold(it.description)]
            meant = meant or [name for name in self._names.with_surname(label[0]) if len(name) != len(label)]
            if not meant and len(regular) == 1 and phases[label] >= len(ROUNDS):
                # 纳瓦尔 for Naval Ravikant: the one name left, in the other script
                meant = [name for name in unheard if len(unheard) == 1 and is_han(name[0]) != is_han(label[0])]
            if len(meant) == 1 and meant[0] in unheard:
                found[label] = meant[0]
        return found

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
        """Liz or Lizzy for Elizabeth."""
        stem = pattern("diminutive").fullmatch(form)
        given_names = ((fold(person.name).partition(" ")[0], person.name) for person in self._people)
        return tuple(name for given, name in given_names if stem and stem[1] in given and len(given) > len(stem[1]) + 1)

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
            if (question := _QUESTION_TO.match(speech)) and (
                name := self._names.find(undecorated(following.label).words)
            ):
                answerers[question[1]].add(name)
        return answerers
