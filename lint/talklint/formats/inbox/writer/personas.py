"""Finding the constitution folder, and a persona in it."""

import os
import re
from functools import cached_property

from talklint.engine.config import Config
from talklint.engine.listing import list_folders
from talklint.engine.paths import repository_folders, shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.neighbours import Neighbours
from talklint.formats.inbox.writer.exit_codes import SELF_ADDRESSED, UNSPAWNED
from talklint.formats.tree import PERSONAS, Place, usual_root
from talklint.model.errors import Refused, UsageError
from talklint.text.fold import same
from talklint.text.words import clip, nearest

# What is a path, or no folder's name on Windows, or would be read as an option or a signature
_NOT_A_NAME = r'(?i)[/\\:*?"<>|@]|^[-.\s]|[.\s]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)'
_LONGEST_NAME = 64


def checked_name(name: str) -> str:
    if not name or len(name) > _LONGEST_NAME or not name.isprintable() or re.search(_NOT_A_NAME, name):
        raise UsageError("ding.bad-name", name=clip(name))
    return name


def accessible(place: Place) -> Place:
    """A folder that can't be entered is not one with nothing in it."""
    if os.path.isdir(place.folder) and not os.access(place.folder, os.X_OK):
        raise Refused("ding.locked", path=shown(place.folder))
    return place


def _search() -> str:
    """The one folder in this repository that has `<actor>/personas`."""

    above = repository_folders(os.curdir)
    top = above[-1] if os.path.exists(os.path.join(above[-1], ".git")) else above[0]
    folders = (*above, *list_folders(top))
    roots = sorted({os.path.dirname(os.path.dirname(it)) for it in folders if os.path.basename(it) == PERSONAS})
    if len(roots) != 1:
        raise UsageError("ding.many-roots" if roots else "ding.no-root", roots=[shown(root) for root in roots])
    return roots[0]


class Constitution:
    def __init__(self, root: str | None, actor: str | None, config: Config) -> None:
        self._root = root or config.folder("root")
        self.actor: str | None = actor or config.data.get("actor")
        self.workspace = Neighbours(Workspace())

    @cached_property
    def root(self) -> str:
        if self._root and not os.path.isdir(self._root):
            raise UsageError("check.no-such-path", path=self._root)
        return os.path.abspath(self._root or usual_root(os.curdir) or _search())

    @cached_property
    def personas(self) -> dict[str, list[str]]:
        """By actor."""
        return {
            actor: names for actor, names in self.workspace.actors(self.root).items() if names or actor == self.actor
        }

    def place(self, persona: str) -> Place:
        """Where `persona` would be, under the given actor or the only one that fits."""
        return Place(self.root, self.actor_of(persona), checked_name(persona))

    def actor_of(self, persona: str, sender: str = "") -> str:
        if self.actor:
            return checked_name(self.actor)
        scores = {actor: 2 * (sender in names) + (persona in names) for actor, names in self.personas.items()}
        best = [actor for actor, score in scores.items() if score == max(scores.values())]
        if len(best) == 1:
            return best[0]
        if best and not scores[best[0]]:
            everyone = {name for names in self.personas.values() for name in names}
            raise UsageError("ding.unknown-persona", name=clip(persona), nearest=nearest(persona, everyone))
        raise UsageError("ding.which-actor", actors=best)

    def route(self, sender: str, recipient: str) -> Place:
        """The recipient's place, if a ding or a dialogue may go there from the sender."""
        if same(sender, recipient):
            raise Refused("ding.to-self", exit_code=SELF_ADDRESSED)
        actor = self.actor_of(recipient, sender)
        for name in (sender, recipient):
            if other := self.workspace.other_actor(self.root, actor, name):
                raise Refused("ding.cross-actor", name=name, other=other, actor=actor)
            checked_name(name)
        return accessible(Place(self.root, actor, recipient))

    def meant_by(self, sender: str, recipient: Place) -> list[str]:
        """The persona that `sender` is probably a slip for, if any."""
        known = self.personas.get(recipient.actor, [])
        return [] if sender in known else nearest(sender, set(known) - {recipient.persona}, cutoff=0.8)

    def require_spawned(self, place: Place) -> None:
        if not self.workspace.is_spawned(place):
            self.require(place._replace(persona=""), UNSPAWNED)
            known = self.personas.get(place.actor, [])
            spawned = [it for it in known if self.workspace.is_spawned(place._replace(persona=it))]
            close = nearest(place.persona, spawned) or "-"
            raise Refused("ding.unspawned", exit_code=UNSPAWNED, name=place.persona, nearest=close)

    def require(self, place: Place, exit_code: int) -> None:
        """A mistyped name is an error, and not an empty inbox."""
        if not os.path.isdir(os.path.join(self.root, place.actor)):
            close = nearest(place.actor, set(self.personas) - {place.actor}) or "-"
            raise Refused("ding.unknown-actor", exit_code=exit_code, name=place.actor, nearest=close)
        if not os.path.isdir(accessible(place).folder):
            close = nearest(place.persona, self.personas.get(place.actor, ())) or "-"
            raise Refused("ding.unknown-persona", exit_code=exit_code, name=place.persona, nearest=close)
