"""Putting notes back: each in its place or, where it would be read as data there, under a heading of its own."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from talklint.formats.discussion.notes import ABOVE, AFTER, BELOW, LABEL, Note

# A layer of a conclusion, a phase, an encore or a field of the header: phases[1], of phases[1].turns[0].text
_AREA = re.compile(r"conclusions\[\d+\]\.\w+|(?:phases|encores)\[\d+\]|\w*")


def area_of(path: str) -> str:
    area = _AREA.match(path)
    return area[0] if area else path


class Caution(NamedTuple):
    """What a writer gives up so that its text reads back as it was meant."""

    escapes_every_line: bool = False
    cleared_areas: Collection[str] = ()
    """The areas whose notes are moved away."""
    clears_every_area: bool = False

    def clears(self, path: str) -> bool:
        return self.clears_every_area or area_of(path) in self.cleared_areas


def cautions(misread_areas: Collection[str]) -> Iterator[Caution]:
    """Each degree of caution, from none. The caller adds to `misread_areas` as its attempts fail."""
    yield Caution()
    for clears_every_area in (False, True):
        for escapes_every_line in (False, True):
            yield Caution(escapes_every_line, misread_areas, clears_every_area)


class NotePlacer:
    def __init__(self, notes: Iterable[Note], caution: Caution) -> None:
        self._notes = list(notes)
        self._placed: set[str] = set()
        self._by_path: dict[str, list[Note]] = defaultdict(list)
        for note in self._notes:
            if not caution.clears(note.at):
                self._by_path[note.at].append(note)

    def texts(self, path: str, place: str) -> list[str]:
        return [note.text for note in self._by_path.get(path, ()) if note.place == place]

    def around(self, path: str, label: str, value: str = "", closing: str = "") -> str:
        """A value with its notes. They replace its usual `label` and `closing` where they stand in for those."""
        self._placed.add(path)
        above = [text if text.endswith("\n") else f"{text}\n\n" for text in self.texts(path, ABOVE)]
        below = [text if text.startswith("\n") else f"\n\n{text}" for text in self.texts(path, BELOW)]
        labels, closings = self.texts(path, LABEL) or [label], self.texts(path, AFTER) or [closing]
        return "".join((*above, *labels, value, *closings, *below))

    def left_over(self) -> list[Note]:
        placed = self._placed & self._by_path.keys()
        return [note for note in self._notes if note.at not in placed and not note.is_layout]
