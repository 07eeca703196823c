"""The inbox's checks, each named after its rule, and the context that they are given."""

from functools import cached_property

from talklint.engine.format import Context
from talklint.formats.inbox.actors import Actor, Actors
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.places import ding_options
from talklint.formats.inbox.status import DingStatus, InboxStatus
from talklint.formats.tree import place_of
from talklint.model.span import Span, first_line
from talklint.text.words import shell_word


class InboxContext(Context[Inbox]):
    @cached_property
    def status(self) -> InboxStatus:
        return InboxStatus(self.path, self.document, self.vocabulary, self.workspace)

    @cached_property
    def actor(self) -> Actor | None:
        place = place_of(self.path)
        return self.workspace.index(Actors).named(place.root, place.actor) if place else None

    @cached_property
    def dings(self) -> list[Ding]:
        """The readable dings. One that can't be read is not also judged."""
        return [ding for ding in self.document.dings if ding.fault is None]

    @cached_property
    def statuses(self) -> list[DingStatus]:
        return [self.status.of(ding) for ding in self.dings]

    @property
    def title(self) -> Span:
        return self.document.title or first_line(self.document.text)

    @cached_property
    def options(self) -> str:
        return ding_options(self.path)

    def options_for(self, ding: Ding) -> str:
        return f"{self.options} --ding-id {shell_word(ding.id)}"
