"""Finding and reading the inboxes and dialogues that a command is about."""

import os
import re
from typing import NamedTuple, cast

from talklint.catalogue import Term, say
from talklint.engine.config import Config, Settings
from talklint.engine.linter import Linter
from talklint.engine.listing import list_folders
from talklint.engine.paths import repository_folders, shown
from talklint.engine.workspace import Workspace
from talklint.formats import FORMATS
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.actors import Actor, Actors
from talklint.formats.inbox.letters import Dialogue, Letters
from talklint.formats.inbox.model import Inbox, folder_named, is_among, same_name
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.status import DingStatus, InboxStatus, InboxSummary
from talklint.formats.tree import PERSONAS, Place, place_of, usual_root
from talklint.model.errors import Refused, UsageError
from talklint.text.source import BOM, encode
from talklint.text.words import clip, nearest
from talklint.writing.save import current

# A path, a name that Windows forbids, or what would be read as an option or a signature: a/b, NUL, -x, a@b
_NOT_A_NAME = re.compile(r'(?i)[/\\:*?"<>|@]|^[-.\s]|[.\s]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)')
_LONGEST_NAME = 64
# The exit codes of persona_ding.py, which its callers rely on
WRONG_USAGE = 2
UNSPAWNED = 3
NO_INBOX = 4
UNKNOWN_ID = 5
ALREADY_REPLIED = 6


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


def _hint(actors: list[Actor], persona: str, sender: str) -> str:
    close = [name for actor in actors for name in actor.near_misses(persona, sender)]
    return Term("ding.nearest").filled(name=close[0]) if close else ""


class Tree:
    """The constitution folder, as a command sees it. Names are as the user typed them, and places as on disk."""

    def __init__(self, root: str | None, actor: str | None, config: Config) -> None:
        root = root or config.folder("root")
        if root and not os.path.isdir(root):
            raise UsageError("check.no-such-path", path=root)
        self.root = os.path.abspath(root or usual_root(os.curdir) or _search_for_root())
        self._lang = config.lang
        actors = Actors(Workspace())
        self._with_personas = {it.name: it for it in actors.under(self.root) if it.personas}
        name = actor or config.data.get("actor")
        self.given_actor = (
            actors.named(self.root, folder_named(name, self._with_personas) or checked_name(name)) if name else None
        )

    def places(self) -> list[Place]:
        """Every persona of the given actor, or of all actors."""
        actors = [self._required(self.given_actor, WRONG_USAGE)] if self.given_actor else self._with_personas.values()
        return [Place(self.root, actor.name, persona) for actor in actors for persona in actor.personas]

    def actor_of(self, persona: str, sender: str = "") -> Actor:
        """The given actor, or the only one that fits."""
        actors = [self.given_actor] if self.given_actor else self._with_personas.values()
        # An actor who has the sender fits better than one who has only the recipient.
        fits = {actor: (actor.has(sender), actor.has(persona)) for actor in actors}
        best = [actor for actor, fit in fits.items() if fit == max(fits.values())]
        if len(best) == 1:
            return best[0]
        if best and not any(fits[best[0]]) and not any(actor.has_letters(persona) for actor in best):
            raise UsageError("ding.unknown-persona", name=clip(persona), hint=_hint(best, persona, sender))
        raise UsageError("ding.which-actor", actors=[actor.name for actor in best])

    def find(self, persona: str, exit_code: int, sender: str = "") -> Place:
        """A mistyped name is an error, and not an empty inbox."""
        actor = self._required(self.actor_of(persona, sender), exit_code)
        place = actor.place(persona if actor.has(persona) else checked_name(persona))
        if not (os.path.isdir(place.folder) or actor.has_letters(persona)):
            raise Refused(
                "ding.unknown-persona", exit_code=exit_code, name=persona, hint=_hint([actor], persona, sender)
            )
        return accessible(place)

    def route(self, sender: str, recipient: str, force: bool, needs_overlay: bool) -> tuple[Place, list[str]]:
        """The recipient's place, if the sender may write there, and a warning if the sender is known nowhere."""
        if same_name(sender, recipient):
            raise Refused("ding.to-self", exit_code=WRONG_USAGE)
        actor = self.actor_of(recipient, sender)
        for name in (sender, recipient):
            if other := actor.other_actor(name):
                raise Refused("ding.cross-actor", name=name, other=other, actor=actor.name)
            checked_name(name)
        place = accessible(actor.place(recipient)) if needs_overlay else self.find(recipient, UNSPAWNED, sender)
        if needs_overlay and not (force or self._required(actor, UNSPAWNED).is_spawned(recipient)):
            raise Refused(
                "ding.unspawned", exit_code=UNSPAWNED, name=place.persona, hint=_hint([actor], recipient, sender)
            )
        if not (force or folder_named(sender, actor.known_names)) and (close := actor.near_misses(sender, recipient)):
            raise Refused("ding.mistyped-sender", name=sender, nearest=close)
        warning = say("ding.unknown-sender", self._lang, actor=actor.name, name=sender)
        return place, [] if actor.knows(sender) else [warning]

    def _required(self, actor: Actor, exit_code: int) -> Actor:
        if not os.path.isdir(os.path.join(self.root, actor.name)):
            close = nearest(actor.name, self._with_personas) or "-"
            raise Refused("ding.unknown-actor", exit_code=exit_code, name=actor.name, nearest=close)
        return actor


class Sent(NamedTuple):
    """What a persona has sent."""

    dings: list[DingStatus]
    dialogues: list[Dialogue]
    """Those that it opened, or that took over its dings."""
    unreadable: list[str]
    """The paths of the inboxes that could not be searched."""


def is_blank(data: bytes | None) -> bool:
    return not (data or b"").removeprefix(encode(BOM)).strip()


def load_inbox(linter: Linter, path: str) -> Inbox:
    """The inbox at `path`, which is empty if there is no file."""
    data = current(path)
    return Inbox("") if is_blank(data) else cast(Inbox, linter.read(path, data, INBOX).document)


class Inboxes:
    """The inboxes under one constitution folder, or the one file `inbox`."""

    def __init__(
        self,
        root: str | None = None,
        actor: str | None = None,
        *,
        inbox: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._settings = settings or Settings()
        self.config = self._linter().configs.for_folder(os.curdir)
        self._root, self._actor, self._inbox = root, actor, inbox

    # A linter and a tree remember what they read, and personas may be spawned between two calls.
    def _linter(self) -> Linter:
        return Linter(FORMATS, self._settings)

    def _tree(self) -> Tree:
        return Tree(self._root, self._actor, self.config)

    def _persona(self, persona: str | None) -> str:
        if name := persona or self.config.data.get("persona"):
            return name
        raise UsageError("ding.no-persona")

    def _inbox_path(self, persona: str | None, exit_code: int = NO_INBOX, must_exist: bool = False) -> str:
        """`exit_code` is for a persona or a file that does not exist. A persona need have no inbox yet."""
        path = self._inbox or self._tree().find(self._persona(persona), exit_code).inbox
        if (must_exist or self._inbox) and not os.path.exists(path):
            raise Refused("ding.no-inbox", exit_code=exit_code, path=shown(path))
        return path

    def _owner(self, path: str) -> Place:
        """The inbox's place. One outside a constitution folder has its letters beside it, under its title's name."""
        return place_of(path) or Place(root_of(path), "", load_inbox(self._linter(), path).persona)

    def inbox(self, persona: str | None) -> tuple[str, Inbox]:
        """The path of a persona's inbox, and what it holds."""
        path = self._inbox_path(persona, WRONG_USAGE)
        return shown(path), load_inbox(self._linter(), path)

    def inboxes(self) -> list[tuple[Place, Inbox | None]]:
        """Every inbox of the actor, or of all actors. One that can't be read is None."""
        linter = self._linter()
        found: list[tuple[Place, Inbox | None]] = []
        for place in self._tree().places():
            try:
                if os.path.exists(accessible(place).inbox):
                    found.append((place, load_inbox(linter, place.inbox)))
            except Refused:
                found.append((place, None))
        return found

    def summary(self, persona: str | None) -> InboxSummary:
        """What needs attention in a persona's inbox."""
        return InboxStatus(*self.inbox(persona), self.config.vocabulary).summary()

    def dialogues(self, persona: str | None = None) -> list[Dialogue]:
        """The dialogues, open or not, in which a persona takes part. With no persona and no `inbox`, everyone's."""
        if not (persona or self._inbox):
            tree = self._tree()
            return Letters(tree.root).dialogues(
                self.config.vocabulary, tree.given_actor.name if tree.given_actor else ""
            )
        owner = self._owner(self._inbox_path(persona, WRONG_USAGE))
        dialogues = Letters(owner.root).dialogues(self.config.vocabulary, owner.actor)
        return [it for it in dialogues if is_among(owner.persona, (it.author, *it.others))]

    def sent(self, persona: str | None) -> Sent:
        """A persona's own dings and dialogues, with their answers. It need have no folder of its own."""
        tree, sender = self._tree(), self._persona(persona)
        actor = tree.actor_of(sender).name
        inboxes = Inboxes(tree.root, actor, settings=self._settings).inboxes()
        statuses = (InboxStatus(place.inbox, inbox, self.config.vocabulary) for place, inbox in inboxes if inbox)
        dings = [
            status.of(ding) for status in statuses for ding in status.inbox.dings if same_name(ding.sender, sender)
        ]
        took_over = {it.dialogue for it in dings}
        dialogues = [
            it
            for it in Letters(tree.root).dialogues(self.config.vocabulary, actor)
            if it.path in took_over or (same_name(it.author, sender) and not it.ding_ids)
        ]
        if not (dings or dialogues):
            tree.find(sender, WRONG_USAGE)
        return Sent(dings, dialogues, [shown(place.inbox) for place, inbox in inboxes if inbox is None])
