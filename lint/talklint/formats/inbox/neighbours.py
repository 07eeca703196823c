"""The other personas and inboxes of a constitution tree. Each thing is read once."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from talklint.engine.workspace import Workspace
from talklint.formats.inbox.letters import Letters
from talklint.formats.inbox.model import Ding
from talklint.formats.inbox.names import folder_named, name_key, name_parts, same_name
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


class Neighbours:
    def __init__(self, files: Workspace) -> None:
        self._files = files
        self.actors = cache(self._list_actors)
        self.other_actor = cache(self._find_other_actor)
        self.known_names = cache(self._list_known_names)
        self.is_known = cache(self._is_known)
        self._personas_by_opening = cache(self._index_openings)
        self._messages = cache(self._read_messages)

    def _list_actors(self, root: str) -> dict[str, list[str]]:
        """Each actor's personas."""
        return {actor: self._personas(root, actor) for actor in self._files.folders(root)}

    def _personas(self, root: str, actor: str) -> list[str]:
        return self._files.folders(os.path.join(root, actor, PERSONAS))

    def _find_other_actor(self, root: str, own: str, name: str) -> str | None:
        """The actor that `name` is or belongs to, unless that is `own`."""
        actors = self.actors(root)
        if folder_named(name, [own, *actors.get(own, ())]):
            return None
        others = (actor for actor in actors if actor != own)
        return next((it for it in others if folder_named(it, name_parts(name)) or folder_named(name, actors[it])), None)

    def _list_known_names(self, root: str, actor: str) -> list[str]:
        """The actor's personas, and whoever has letters: a persona may be real without a folder in the tree."""
        return [*self._personas(root, actor), *Letters(root, self._files).writers(actor)]

    def _is_known(self, root: str, actor: str, name: str) -> bool:
        known = [actor, *self.known_names(root, actor)]
        return any(same_name(name_parts(name)[-1], it) for it in known)

    def near_misses(self, recipient: Place, sender: str) -> list[str]:
        """The known name that `sender` is probably a slip for, if any. Nobody means to ding themselves."""
        known = {
            name_key(it): it for it in self.known_names(recipient.root, recipient.actor) if it != recipient.persona
        }
        return [known[key] for key in nearest(name_key(sender), known, cutoff=_NEAR_MISS)]

    def has_overlay(self, place: Place) -> bool:
        return self._files.is_file(os.path.join(place.folder, OVERLAY_FILE))

    def is_constitution(self, place: Place) -> bool:
        """Whether the tree has the usual name, or any persona of this actor has an overlay."""
        if os.path.basename(place.root) == CONSTITUTION:
            return True
        return any(self.has_overlay(place._replace(persona=it)) for it in self._personas(place.root, place.actor))

    def possible_recipients(self, place: Place, written_body: str) -> list[Place]:
        """The actor's other inboxes in which a body opens as this one does. Only those need to be parsed."""
        opening = encode(written_body.partition("\n")[0])[:_OPENING_BYTES].rstrip()
        personas = self._personas_by_opening(place.root, place.actor).get(opening, ())
        return [place._replace(persona=persona) for persona in personas if persona != place.persona]

    def recipients(self, places: list[Place], ding: Ding, vocabulary: Vocabulary) -> Iterator[str]:
        """The personas of `places` who got the same text from the same sender."""
        return (it.persona for it in places if (ding.sender, ding.body) in self._messages(it, vocabulary))

    def _index_openings(self, root: str, actor: str) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for persona in self._personas(root, actor):
            try:
                data = self._files.read(Place(root, actor, persona).inbox)
            except Unreadable:
                continue
            for opening in {line.rstrip() for line in _OPENING.findall(data)}:
                index[opening].append(persona)
        return index

    def _read_messages(self, place: Place, vocabulary: Vocabulary) -> set[tuple[str, str]]:
        try:
            inbox = read_inbox(Source(self._files.read(place.inbox)).text, vocabulary)
        except Unreadable:
            return set()
        return {(ding.sender, ding.body) for ding in inbox.dings}
