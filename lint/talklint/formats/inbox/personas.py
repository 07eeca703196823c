"""Finding the constitution folder, and a persona in it."""

import os
import re
from functools import cached_property

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.listing import list_folders
from talklint.engine.paths import repository_folders, shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.actors import Actor, Actors
from talklint.formats.inbox.exit_codes import UNSPAWNED, WRONG_USAGE
from talklint.formats.inbox.names import folder_named, same_name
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
        self._given: str | None = actor or config.data.get("actor")
        self._lang = config.lang
        self._actors = Actors(Workspace())

    @cached_property
    def root(self) -> str:
        if self._root and not os.path.isdir(self._root):
            raise UsageError("check.no-such-path", path=self._root)
        return os.path.abspath(self._root or usual_root(os.curdir) or _search_for_root())

    @cached_property
    def _with_personas(self) -> dict[str, Actor]:
        return {actor.name: actor for actor in self._actors.under(self.root) if actor.personas}

    @cached_property
    def given_actor(self) -> Actor | None:
        if not self._given:
            return None
        name = folder_named(self._given, self._with_personas) or checked_name(self._given)
        return self._actors.named(self.root, name)

    def places(self) -> list[Place]:
        """Every persona of the given actor, or of all actors."""
        if self.given_actor:
            self._require_actor(self.given_actor, WRONG_USAGE)
        actors = [self.given_actor] if self.given_actor else self._with_personas.values()
        return [Place(self.root, actor.name, persona) for actor in actors for persona in actor.personas]

    def actor_of(self, persona: str, sender: str = "") -> Actor:
        """The given actor, or the only one that fits."""
        if self.given_actor:
            return self.given_actor
        # An actor who has the sender fits better than one who has only the recipient.
        fits = {actor: (actor.has(sender), actor.has(persona)) for actor in self._with_personas.values()}
        best = [actor for actor, fit in fits.items() if fit == max(fits.values())]
        if len(best) == 1:
            return best[0]
        if best and not any(fits[best[0]]):
            everyone = {name for actor in fits for name in actor.personas}
            raise UsageError("ding.unknown-persona", name=clip(persona), nearest=nearest(persona, everyone))
        raise UsageError("ding.which-actor", actors=[actor.name for actor in best])

    def find(self, persona: str, exit_code: int) -> Place:
        """A mistyped name is an error, and not an empty inbox."""
        actor = self.actor_of(persona)
        return self._existing(actor, persona if actor.has(persona) else checked_name(persona), exit_code)

    def route(self, sender: str, recipient: str, force: bool, needs_overlay: bool) -> tuple[Place, list[str]]:
        """The recipient's place, if the sender may write there, and a warning if the sender is known nowhere."""
        if same_name(sender, recipient):
            raise Refused("ding.to-self", exit_code=WRONG_USAGE)
        actor = self.actor_of(recipient, sender)
        for name in (sender, recipient):
            if other := actor.other_actor(name):
                raise Refused("ding.cross-actor", name=name, other=other, actor=actor.name)
            checked_name(name)
        place = accessible(actor.place(recipient))
        if not needs_overlay:
            self._existing(actor, recipient, UNSPAWNED)
        elif not (force or actor.has_overlay(recipient)):
            self._require_actor(actor, UNSPAWNED)
            close = nearest(place.persona, filter(actor.has_overlay, actor.personas)) or "-"
            raise Refused("ding.unspawned", exit_code=UNSPAWNED, name=place.persona, nearest=close)
        return place, self._check_sender(actor, sender, recipient, force)

    def _check_sender(self, actor: Actor, sender: str, recipient: str, force: bool) -> list[str]:
        """Refuse a slip for a known name, unless forced."""
        if not (force or folder_named(sender, actor.known_names)) and (close := actor.near_misses(sender, recipient)):
            raise Refused("ding.mistyped-sender", name=sender, nearest=close)
        return [] if actor.knows(sender) else [say("ding.unknown-sender", self._lang, actor=actor.name, name=sender)]

    def _existing(self, actor: Actor, persona: str, exit_code: int) -> Place:
        self._require_actor(actor, exit_code)
        place = accessible(actor.place(persona))
        if not os.path.isdir(place.folder):
            close = nearest(persona, actor.personas) or "-"
            raise Refused("ding.unknown-persona", exit_code=exit_code, name=persona, nearest=close)
        return place

    def _require_actor(self, actor: Actor, exit_code: int) -> None:
        if not os.path.isdir(os.path.join(self.root, actor.name)):
            close = nearest(actor.name, self._with_personas) or "-"
            raise Refused("ding.unknown-actor", exit_code=exit_code, name=actor.name, nearest=close)
