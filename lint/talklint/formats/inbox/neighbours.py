"""The other personas and inboxes of a constitution tree. Each thing is read once."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from talklint.engine.workspace import Workspace
from talklint.formats.inbox.model import Ding
from talklint.formats.inbox.reader import read_inbox
from talklint.formats.tree import CONSTITUTION, OVERLAY_FILE, PERSONAS, Place
from talklint.model.errors import Unreadable
from talklint.text.source import Source
from talklint.text.vocabulary import Vocabulary

# The first line after a `---`, which is how every body starts
_BODY_START = rb"\n---[ \t\r]*+\n\s*+([^\r\n]{1,200})"


class Neighbours:
    def __init__(self, files: Workspace) -> None:
        self._files = files
        self.actors = cache(self._actors)
        self.is_constitution = cache(self._is_constitution)
        self._inboxes_by_body_start = cache(self._index_body_starts)
        self._messages = cache(self._read_messages)

    def _actors(self, root: str) -> dict[str, list[str]]:
        """Each actor's personas."""
        return {actor: self._files.folders(os.path.join(root, actor, PERSONAS)) for actor in self._files.folders(root)}

    def other_actor(self, root: str, own: str, name: str) -> str | None:
        """The actor that `name` is or belongs to, unless that is `own`."""
        actors = self.actors(root)
        if name == own or name in actors.get(own, ()):
            return None
        # A name may be written with its actor: other/basecamp, other@basecamp
        parts = re.split(r"[/:@]", name)
        return next((it for it in actors if it != own and (it in parts or name in actors[it])), None)

    def is_spawned(self, place: Place) -> bool:
        return self._files.is_file(os.path.join(place.folder, OVERLAY_FILE))

    def _is_constitution(self, root: str, actor: str) -> bool:
        """Whether the tree has the usual name, or this actor has spawned anyone."""
        personas = self._files.folders(os.path.join(root, actor, PERSONAS))
        return os.path.basename(root) == CONSTITUTION or any(self.is_spawned(Place(root, actor, it)) for it in personas)

    def other_recipients(
        self, place: Place, ding: Ding, start: bytes, vocabulary: Vocabulary, least: int
    ) -> Iterator[str]:
        """The actor's other personas who got this same ding, unless they are surely fewer than `least`."""
        personas = self._inboxes_by_body_start(place.root, place.actor).get(hash(start[:200].rstrip()), ())
        if len(personas) - (place.persona in personas) >= least:
            for persona in personas:
                other = place._replace(persona=persona)
                if other != place and hash((ding.sender, ding.body)) in self._messages(other, vocabulary):
                    yield persona

    def _index_body_starts(self, root: str, actor: str) -> dict[int, list[str]]:
        """A cheap look at the bytes, which spares parsing every inbox beside the one being checked."""
        index = defaultdict(list)
        for persona in self._files.folders(os.path.join(root, actor, PERSONAS)):
            try:
                data = self._files.read(Place(root, actor, persona).inbox)
            except Unreadable:
                continue
            for start in set(map(hash, map(bytes.rstrip, re.findall(_BODY_START, data)))):
                index[start].append(persona)
        return index

    def _read_messages(self, place: Place, vocabulary: Vocabulary) -> frozenset[int]:
        try:
            inbox = read_inbox(Source(self._files.read(place.inbox)).text, vocabulary)
        except Unreadable:
            return frozenset()
        return frozenset(hash((ding.sender, ding.body)) for ding in inbox.dings)
