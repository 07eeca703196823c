"""The actors of a constitution tree, with their personas and inboxes. Each thing is read once."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice

from talklint.engine.workspace import Workspace
from talklint.formats.inbox.model import Ding, composed, folder_named, is_among, name_key, name_parts, same_name
from talklint.formats.inbox.places import letters_folder
from talklint.formats.inbox.reader import read_inbox
from talklint.formats.tree import CONSTITUTION, OVERLAY_FILE, PERSONAS, Place
from talklint.model.errors import Unreadable
from talklint.text.source import Source, encode
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import nearest

# How alike two names must be, from 0 to 1, for one to be a slip for the other
_NEAR_MISS = 0.8
_OPENING_BYTES = 200
# The first line after a `---`, which is where every ding's body opens
_OPENING = re.compile(rb"\n---[ \t\r]*+\n\s*+([^\r\n]{1,%d})" % _OPENING_BYTES)


class Actors:
    """`named(root, name)` gives one actor, and `under(root)` all that have a folder."""

    def __init__(self, files: Workspace) -> None:
        self.named = cache(partial(Actor, files, self))
        self.under = cache(lambda root: [self.named(root, name) for name in files.folders(root)])


class Actor:
    def __init__(self, files: Workspace, actors: Actors, root: str, name: str) -> None:
        self._files, self._actors, self.root, self.name = files, actors, root, name
        self.personas = files.folders(os.path.join(root, name, PERSONAS))
        self._folders = {composed(folder): folder for folder in self.personas}
        self.other_actor = cache(self._find_other_actor)
        self.knows = cache(lambda sender: is_among(name_parts(sender)[-1], (name, *self.known_names)))
        self.near_misses = cache(self._find_near_misses)
        self._messages = cache(self._read_messages)

    def place(self, persona: str) -> Place:
        """Where `persona` is, or would be."""
        return Place(self.root, self.name, self._folders.get(composed(persona), persona))

    def has(self, persona: str) -> bool:
        return composed(persona) in self._folders

    def has_overlay(self, persona: str) -> bool:
        return self._files.is_file(os.path.join(self.place(persona).folder, OVERLAY_FILE))

    def is_spawned(self, persona: str) -> bool:
        """Most personas have letters and no overlay."""
        return self.has_overlay(persona) or self.has_letters(persona)

    def has_letters(self, persona: str) -> bool:
        return composed(persona) in map(composed, self._with_letters)

    @cached_property
    def is_real(self) -> bool:
        """Whether this is in a constitution tree, and not only in folders that are named like one."""
        return os.path.basename(self.root) == CONSTITUTION or any(map(self.has_overlay, self.personas))

    @cached_property
    def known_names(self) -> list[str]:
        """The personas, and whoever has letters: a persona may be real without a folder in the tree."""
        return [*self.personas, *self._with_letters]

    @cached_property
    def _with_letters(self) -> list[str]:
        """`letters/<persona>`, or `letters/<actor>/<persona>`. A folder such as `_unassigned` is nobody's."""
        letters = letters_folder(self.root)
        names = (*self._files.folders(letters), *self._files.folders(os.path.join(letters, self.name)))
        return [name for name in names if name != self.name and not name.startswith("_")]

    def _find_other_actor(self, name: str) -> str | None:
        """The actor that `name` is or belongs to, unless that is this one."""
        if self.has(name) or composed(name) == composed(self.name):
            return None
        others = (actor for actor in self._actors.under(self.root) if actor is not self)
        return next((it.name for it in others if folder_named(it.name, name_parts(name)) or it.has(name)), None)

    def _find_near_misses(self, name: str, other: str) -> list[str]:
        """The known name that `name` is probably a slip for, if any. Nobody means the `other` end of their ding."""
        known = {name_key(it): it for it in self.known_names if not same_name(it, other) and it != name}
        return [known[key] for key in nearest(name_key(name), known, cutoff=_NEAR_MISS)]

    def other_recipients(self, ding: Ding, owner: str, count: int, vocabulary: Vocabulary) -> list[str]:
        """`count` personas besides `owner` who got the same text from the same sender, or fewer if there aren't."""
        opening = encode(ding.written.partition("\n")[0])[:_OPENING_BYTES].rstrip()
        # Parse only the inboxes in which a body opens as this one does, and only if there are enough of them.
        possible = [it for it in self._personas_by_opening.get(opening, ()) if composed(it) != owner]
        if len(possible) < count:
            return []
        recipients = (it for it in possible if (ding.sender, ding.body) in self._messages(it, vocabulary))
        return list(islice(recipients, count))

    @cached_property
    def _personas_by_opening(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for persona in self.personas:
            with suppress(Unreadable):
                for opening in set(map(bytes.rstrip, _OPENING.findall(self._files.read(self.place(persona).inbox)))):
                    index[opening].append(persona)
        return index

    def _read_messages(self, persona: str, vocabulary: Vocabulary) -> set[tuple[str, str]]:
        try:
            inbox = read_inbox(Source(self._files.read(self.place(persona).inbox)).text, vocabulary)
        except Unreadable:
            return set()
        return {(ding.sender, ding.body) for ding in inbox.dings}
