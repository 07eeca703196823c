"""Whom a label means that is no form of anyone's name. Everything here is folded text."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from talklint.formats.discussion.model import ROUNDS, Participant
from talklint.formats.discussion.reader.names import MOST_COMPARED, Names
from talklint.text.fold import fold, is_han
from talklint.text.vocabulary import Vocabulary

_NOTE_END = re.compile(r"[,;、。()]")


def nicknames(
    phases: Mapping[str, int], heard: Collection[str], names: Names, vocabulary: Vocabulary
) -> dict[str, str]:
    """Each label comes with the number of its `phases`. One that returns is, on less evidence, someone unheard."""
    found = {}
    people = names.people[:MOST_COMPARED]
    aliases = [(alias, it.name) for it in people for alias in set(_aliases(it, vocabulary))]
    for label in islice(phases, MOST_COMPARED):
        meant = _by_rank(label, names, vocabulary) or [name for alias, name in aliases if alias == label]
        if len(meant) == 1:
            found[label] = meant[0]
    regular = [it for it in phases if phases[it] > 1 and it not in found and not vocabulary.has("follow-up", it)]
    unheard = [it for it in people if it.name not in heard and it.name not in found.values()]
    for label in regular[:MOST_COMPARED]:
        meant = _by_surname(label, names) or [it.name for it in unheard if _fits(label, it, vocabulary)]
        if not meant and len(regular) == len(unheard) == 1 and phases[label] >= len(ROUNDS):
            # 纳瓦尔 for Naval Ravikant: all through the rounds, the one name left, in the other script
            meant = [it.name for it in unheard if is_han(it.name[0]) != is_han(label[0])]
        if len(meant) == 1 and meant[0] not in heard:
            found[label] = meant[0]
    return found


def _by_rank(label: str, names: Names, vocabulary: Vocabulary) -> Sequence[str]:
    """Inspector Poirot, 诸葛丞相, 校长"""
    ranks = vocabulary.sets["rank"]
    if label.isascii():
        return names.resolve(" ".join(word for word in label.split() if word.rstrip(".") not in ranks))
    return next((names.resolve(label[:at]) for at in range(1, len(label)) if label[at:] in ranks), names.bearing(label))


def _notes(person: Participant) -> list[str]:
    return [note.strip(' 「」“”"') for note in _NOTE_END.split(fold(person.description[:200]))]


def _aliases(person: Participant, vocabulary: Vocabulary) -> Iterator[str]:
    for note in _notes(person):
        for word in filter(note.startswith, vocabulary.words["alias"]):
            yield note[len(word) :].strip(' 「」“”"')


def _by_surname(label: str, names: Names) -> list[str]:
    """唐僧 for 唐三藏. One of the same length is a slip, or someone else."""
    kin = names.with_surname(label[0])
    return [kin[0][1]] if len(kin) == 1 and is_han(label[0]) and len(label) != len(kin[0][0]) else []


def _fits(label: str, person: Participant, vocabulary: Vocabulary) -> bool:
    """孔明 for 诸葛亮（孔明）, 凤姐 for 王熙凤"""
    is_pet_name = len(label) == 2 and label[1] in vocabulary.sets["honorific"] and label[0] in fold(person.name)
    return is_pet_name or label in _notes(person)
