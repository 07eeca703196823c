"""Finding and reading the inboxes and dialogues that a command is about."""

import os
from typing import NamedTuple, cast

from talklint.engine.config import Settings
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats import FORMATS
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.exit_codes import NO_INBOX, WRONG_USAGE
from talklint.formats.inbox.letters import Dialogue, Letters
from talklint.formats.inbox.model import Inbox
from talklint.formats.inbox.names import same_name
from talklint.formats.inbox.personas import Tree, accessible, checked_name
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.status import DingStatus, InboxStatus, InboxSummary
from talklint.formats.tree import Place, place_of
from talklint.model.errors import Refused, UsageError
from talklint.text.source import BOM, encode
from talklint.writing.save import current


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
    return Inbox("", None, "", (), ()) if is_blank(data) else cast(Inbox, linter.read(path, data, INBOX).document)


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
        self.config = Linter(FORMATS, self._settings).configs.for_folder(os.curdir)
        self._root, self._actor, self._inbox = root, actor, inbox

    def _begin(self) -> tuple[Linter, Tree]:
        # Both remember what they read, and personas may be spawned between two calls.
        return Linter(FORMATS, self._settings), Tree(self._root, self._actor, self.config)

    def _persona(self, persona: str | None) -> str:
        if name := persona or self.config.data.get("persona"):
            return name
        raise UsageError("ding.no-persona")

    def _inbox_path(self, tree: Tree, persona: str | None, exit_code: int = NO_INBOX) -> str:
        """`exit_code` is for a persona or a named file that does not exist."""
        if self._inbox:
            if not os.path.exists(self._inbox):
                raise Refused("ding.no-inbox", exit_code=exit_code, path=shown(self._inbox))
            return self._inbox
        return tree.find(self._persona(persona), exit_code).inbox

    def _owner(self, linter: Linter, path: str) -> Place:
        """The inbox's place. One outside a constitution folder has its letters beside it, under its title's name."""
        if place := place_of(path):
            return place
        return Place(root_of(path), self._actor or "unknown", checked_name(load_inbox(linter, path).persona))

    def inbox(self, persona: str | None) -> tuple[str, Inbox]:
        """The path of a persona's inbox, and what it holds."""
        linter, tree = self._begin()
        path = self._inbox_path(tree, persona, WRONG_USAGE)
        return shown(path), load_inbox(linter, path)

    def inboxes(self) -> list[tuple[Place, Inbox | None]]:
        """Every inbox of the actor, or of all actors. One that can't be read is None."""
        linter, tree = self._begin()
        found: list[tuple[Place, Inbox | None]] = []
        for place in tree.places():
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
        linter, tree = self._begin()
        vocabulary = self.config.vocabulary
        if not (persona or self._inbox):
            return Letters(tree.root).dialogues(vocabulary, tree.given_actor.name if tree.given_actor else "")
        path = self._inbox_path(tree, persona, WRONG_USAGE)
        place = place_of(path)
        owner = place.persona if place else load_inbox(linter, path).persona
        dialogues = Letters(root_of(path)).dialogues(vocabulary, place.actor if place else "")
        return [it for it in dialogues if any(same_name(owner, name) for name in (it.author, *it.others))]

    def sent(self, persona: str | None) -> Sent:
        """A persona's own dings and dialogues, with their answers. It need have no folder of its own."""
        _, tree = self._begin()
        sender = self._persona(persona)
        actor = tree.actor_of(sender).name
        sent = Sent([], [], [])
        for place, inbox in Inboxes(tree.root, actor, settings=self._settings).inboxes():
            if inbox is None:
                sent.unreadable.append(shown(place.inbox))
                continue
            statuses = InboxStatus(place.inbox, inbox, self.config.vocabulary).dings
            sent.dings.extend(it for it in statuses if same_name(it.ding.sender, sender))
        took_over = {status.dialogue for status in sent.dings}
        for dialogue in Letters(tree.root).dialogues(self.config.vocabulary, actor):
            is_own = same_name(dialogue.author, sender) and not dialogue.ding_ids
            if is_own or dialogue.path in took_over:
                sent.dialogues.append(dialogue)
        if not (sent.dings or sent.dialogues):
            tree.find(sender, WRONG_USAGE)
        return sent
