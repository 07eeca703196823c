"""An inbox in its surroundings, as its checks see it."""

import os
from functools import cache, cached_property

from talklint.engine.format import Context
from talklint.engine.paths import shown
from talklint.formats.inbox.block import field_span
from talklint.formats.inbox.letters import Letters
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.neighbours import Neighbours
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.replies import Exchange, exchange_of, owner_of
from talklint.formats.tree import Place, place_of, usual_root
from talklint.model.span import Span, first_line
from talklint.text.words import shell_word

_usual_root = cache(usual_root)


class InboxContext(Context[Inbox]):
    @property
    def inbox(self) -> Inbox:
        return self.document

    @cached_property
    def neighbours(self) -> Neighbours:
        return self.workspace.index(Neighbours)

    @cached_property
    def letters(self) -> Letters:
        return Letters(root_of(self.path), self.workspace)

    @cached_property
    def place(self) -> Place | None:
        return place_of(self.path)

    @cached_property
    def tree_place(self) -> Place | None:
        """The inbox's place, if that is in a constitution tree and not only in a folder named like one."""
        return self.place if self.place and self.neighbours.is_constitution(self.place) else None

    @cached_property
    def owner(self) -> str:
        return owner_of(self.path, self.inbox)

    @cached_property
    def dings(self) -> list[Ding]:
        """The readable dings. One that can't be read is not also judged."""
        return [ding for ding in self.inbox.dings if ding.fault is None]

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return [exchange_of(ding, self.owner, self.vocabulary) for ding in self.dings]

    @property
    def title(self) -> Span:
        return self.inbox.title or first_line(self.inbox.text)

    def field(self, ding: Ding, key: str) -> Span:
        return field_span(self.inbox, ding, key)

    @cached_property
    def options(self) -> str:
        return ding_options(self.path)

    def options_for(self, ding: Ding) -> str:
        return f"{self.options} --ding-id {shell_word(ding.id)}"


def ding_options(path: str) -> str:
    """The options by which a `talklint ding` command, run from here, finds this inbox."""
    place = place_of(path)
    if place is None or place.actor.startswith((".", "-")) or place.persona.startswith((".", "-")):
        return f"--inbox {shell_word(shown(path))}"
    root = "" if _usual_root(os.getcwd()) == place.root else f"--root {shell_word(shown(place.root))} "
    return f"{root}--actor {shell_word(place.actor)} --persona {shell_word(place.persona)}"
