"""An inbox in its surroundings, as its checks see it."""

import os
from functools import cache, cached_property

from talklint.engine.format import Context
from talklint.engine.paths import shown
from talklint.formats.inbox.block import field_span
from talklint.formats.inbox.model import Ding, Inbox, Reply
from talklint.formats.inbox.neighbours import Neighbours
from talklint.formats.inbox.replies import is_from_recipient, real_replies
from talklint.formats.tree import Place, place_of, usual_root
from talklint.model.span import Span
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
    def place(self) -> Place | None:
        return place_of(self.path)

    @cached_property
    def owner(self) -> str:
        return self.place.persona if self.place else self.inbox.persona

    @cached_property
    def dings(self) -> list[Ding]:
        """A ding that doesn't parse is not also judged."""
        return [ding for ding in self.inbox.dings if ding.fault is None]

    @cached_property
    def replied_to(self) -> list[tuple[Ding, list[Reply]]]:
        """Each ding with its real replies."""
        return [(ding, real_replies(ding, self.vocabulary) if ding.replies else []) for ding in self.dings]

    @cached_property
    def answered(self) -> list[tuple[Ding, bool]]:
        # The owner's answer to a misaddressed ding is no second fault.
        return [
            (ding, any(is_from_recipient(it, ding) or it.by == self.owner for it in replies))
            for ding, replies in self.replied_to
        ]

    @cached_property
    def in_constitution(self) -> bool:
        return self.place is not None and self.neighbours.is_constitution(self.place.root, self.place.actor)

    def field(self, ding: Ding, key: str) -> Span:
        return field_span(self.inbox, ding, key)

    @cached_property
    def options(self) -> str:
        return ding_options(self.path)


def ding_options(path: str) -> str:
    """The options by which a `talklint ding` command, run from here, finds this inbox."""
    place = place_of(path)
    if place is None or place.actor.startswith((".", "-")) or place.persona.startswith((".", "-")):
        return f"--inbox {shell_word(shown(path))}"
    root = "" if _usual_root(os.getcwd()) == place.root else f"--root {shell_word(shown(place.root))} "
    return f"{root}--actor {shell_word(place.actor)} --persona {shell_word(place.persona)}"
