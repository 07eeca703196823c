"""An inbox in its surroundings, as its checks see it."""

import os
from functools import cache, cached_property
from typing import NamedTuple

from talklint.formats.ding_block import field_span
from talklint.formats.replies import is_from_recipient, real_replies
from talklint.formats.vocabulary import Vocabulary
from talklint.model.finding import Finding
from talklint.model.inbox import Ding, Inbox, Reply
from talklint.model.span import Span
from talklint.text.words import shell_word
from talklint.workspace.layout import place_of, shown, usual_root
from talklint.workspace.neighbours import Workspace

_usual_root = cache(usual_root)


class Earlier(NamedTuple):
    """The same inbox at the commit given to `--since`."""

    inbox: Inbox
    findings: list[Finding]


class Mailbox:
    def __init__(
        self,
        inbox: Inbox,
        path: str,
        vocabulary: Vocabulary,
        workspace: Workspace,
        earlier: Earlier | None = None,
    ) -> None:
        self.inbox = inbox
        self.path = path
        self.vocabulary = vocabulary
        self.workspace = workspace
        self.earlier = earlier
        self.place = place_of(path)
        self.owner = self.place.persona if self.place else inbox.persona
        # A ding that doesn't parse is not also judged.
        self.dings = [ding for ding in inbox.dings if ding.fault is None]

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
        return self.place is not None and self.workspace.is_constitution(self.place.root, self.place.actor)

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
