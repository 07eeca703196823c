"""The one object through which checks see other files. It reads each thing once."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from talklint.formats.vocabulary import Vocabulary
from talklint.model.errors import Unreadable
from talklint.model.inbox import Ding
from talklint.text.source import Source, read_bytes
from talklint.workspace.layout import CONSTITUTION, OVERLAY_FILE, PERSONAS, Place, repository_folders

if TYPE_CHECKING:
    from talklint.formats.skills import Skill

# The first line after a `---`, which is how every body starts
_BODY_START = rb"\n---[ \t\r]*+\n\s*+([^\r\n]{1,200})"


class Disk:
    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def folders(self, path: str) -> list[str]:
        try:
            with os.scandir(path) as entries:
                return sorted(entry.name for entry in entries if entry.is_dir() and entry.name[0] != ".")
        except OSError:
            return []

    def read(self, path: str) -> bytes:
        return read_bytes(path)


class Workspace:
    def __init__(self, files: Disk | None = None) -> None:
        self._files = files or Disk()
        self.actors = cache(self._actors)
        self.is_constitution = cache(self._is_constitution)
        self.project_skills = cache(self._project_skills)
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
        from talklint.formats.inbox import read_inbox

        try:
            inbox = read_inbox(Source(self._files.read(place.inbox)).text, vocabulary)
        except Unreadable:
            return frozenset()
        return frozenset(hash((ding.sender, ding.body)) for ding in inbox.dings)

    def _project_skills(self, folder: str) -> list["Skill"]:
        """The persona skills in and above `folder`. The home folder's are not the project's."""
        home = os.path.expanduser("~")
        places = [os.path.join(above, ".claude", "skills") for above in repository_folders(folder) if above != home]
        if not any(map(os.path.isdir, places)):
            return []
        from talklint.formats.skills import read_skills

        return [skill for place in places for skill in read_skills(place)]
