"""Finding the constitution folder, and a persona in it."""

import os
import re
from functools import cached_property

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.listing import list_folders
from talklint.engine.paths import repository_folders, shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.exit_codes import UNSPAWNED, WRONG_USAGE
from talklint.formats.inbox.names import folder_named, same_name
from talklint.formats.inbox.neighbours import Neighbours
from talklint.formats.tree import PERSONAS, Place, usual_root
from talklint.model.errors import Refused, UsageError
from talklint.text.words import clip, nearest

# A path, a name that Windows forbids, or what would be read as an option or a signature: a/b, NUL, -x, a@b
_NOT_A_NAME = re.compile(r'(?i)[/\\:*?"<>|@]|^[-.\s]|[.\s]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)')
_LONGEST_NAME = 64


def checked_name(name: str) -> str:
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or _NOT_A_NAME.search(name):
        raise UsageError("ding.bad-name", name=clip(name))
    return name


def accessible(place: Place) -> Place:
    """A folder that can't be entered is not one with nothing in it."""
    if os.path.isdir(place.folder) and not os.access(place.folder, os.X_OK):
        raise Refused("ding.locked", path=shown(place.folder))
    return place


def _search_for_root() -> str:
    """The one folder in this repository that has `<actor>/personas`."""
    above = repository_folders(os.curdir)
    top = above[-1] if os.path.exists(os.path.join(above[-1], ".git")) else above[0]
    folders = (*above, *list_folders(top))
    roots = sorted({os.path.dirname(os.path.dirname(it)) for it in folders if os.path.basename(it) == PERSONAS})
    if len(roots) != 1:
        raise UsageError("ding.many-roots" if roots else "ding.no-root", roots=[shown(root) for root in roots])
    return roots[0]


class Tree:
    """The constitution folder, as a command sees it. Names are as the user typed them, and places as on disk."""

    def __init__(self, root: str | None, actor: str | None, config: Config) -> None:
        self._root = root or config.folder("root")
        self._actor: str | None = actor or config.data.get("actor")
        self._lang = config.lang
        self._neighbours = Neighbours(Workspace())

    @cached_property
    def root(self) -> str:
        if self._root and not os.path.isdir(self._root):
            raise UsageError("check.no-such-path", path=self._root)
        return os.path.abspath(self._root or usual_root(os.curdir) or _search_for_root())

    @cached_property
    def _personas(self) -> dict[str, list[str]]:
        """By actor, for the actors that have any."""
        return {actor: names for actor, names in self._neighbours.actors(self.root).items() if names}

    @property
    def given_actor(self) -> str:
        return self._actor_of("") if self._actor else ""

    def places(self) -> list[Place]:
        """Every persona of the given actor, or of all actors."""
        actors = [self.given_actor] if self._actor else list(self._personas)
        for actor in actors:
            self._require_actor(actor, WRONG_USAGE)
        return [Place(self.root, actor, persona) for actor in actors for persona in self._personas.get(actor, ())]

    def place(self, persona: str, sender: str = "") -> Place:
        """Where `persona` would be, under the given actor or the only one that fits."""
        actor = self._actor_of(persona, sender)
        return Place(self.root, actor, folder_named(persona, self._personas.get(actor, ())) or checked_name(persona))

    def _actor_of(self, persona: str, sender: str = "") -> str:
        if self._actor:
            return folder_named(self._actor, self._personas) or checked_name(self._actor)
        # An actor who has the sender fits better than one who has only the recipient.
        fits = {
            actor: (bool(folder_named(sender, names)), bool(folder_named(persona, names)))
            for actor, names in self._personas.items()
        }
        best = [actor for actor, fit in fits.items() if fit == max(fits.values())]
        if len(best) == 1:
            return best[0]
        if best and not any(fits[best[0]]):
            everyone = {name for names in self._personas.values() for name in names}
            raise UsageError("ding.unknown-persona", name=clip(persona), nearest=nearest(persona, everyone))
        raise UsageError("ding.which-actor", actors=best)

    def route(self, sender: str, recipient: str) -> Place:
        """The recipient's place, if a ding or a dialogue may go there from the sender."""
        if same_name(sender, recipient):
            raise Refused("ding.to-self", exit_code=WRONG_USAGE)
        actor = self._actor_of(recipient, sender)
        for name in (sender, recipient):
            if other := self._neighbours.other_actor(self.root, actor, name):
                raise Refused("ding.cross-actor", name=name, other=other, actor=actor)
            checked_name(name)
        return accessible(self.place(recipient, sender))

    def check_sender(self, sender: str, recipient: Place, force: bool) -> list[str]:
        """Refuse a slip for a known name, unless forced. Return a warning for a name that is known nowhere."""
        if folder_named(sender, self._neighbours.known_names(self.root, recipient.actor)):
            return []
        if not force and (close := self._neighbours.near_misses(recipient, sender)):
            raise Refused("ding.mistyped-sender", name=sender, nearest=close)
        if self._neighbours.is_known(self.root, recipient.actor, sender):
            return []
        return [say("ding.unknown-sender", self._lang, actor=recipient.actor, name=sender)]

    def require_overlay(self, place: Place) -> None:
        if not self._neighbours.has_overlay(place):
            self._require_actor(place.actor, UNSPAWNED)
            personas = self._personas.get(place.actor, [])
            with_overlay = [it for it in personas if self._neighbours.has_overlay(place._replace(persona=it))]
            close = nearest(place.persona, with_overlay) or "-"
            raise Refused("ding.unspawned", exit_code=UNSPAWNED, name=place.persona, nearest=close)

    def require(self, place: Place, exit_code: int) -> None:
        """A mistyped name is an error, and not an empty inbox."""
        self._require_actor(place.actor, exit_code)
        if not os.path.isdir(accessible(place).folder):
            close = nearest(place.persona, self._personas.get(place.actor, ())) or "-"
            raise Refused("ding.unknown-persona", exit_code=exit_code, name=place.persona, nearest=close)

    def _require_actor(self, actor: str, exit_code: int) -> None:
        if not os.path.isdir(os.path.join(self.root, actor)):
            close = nearest(actor, self._personas) or "-"
            raise Refused("ding.unknown-actor", exit_code=exit_code, name=actor, nearest=close)
