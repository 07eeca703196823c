"""A Mengdie discussion record."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from talklint.model.span import Located, Passage, Span

if TYPE_CHECKING:
    from talklint.formats.discussion.names import Names

OPENING = "opening"
ROUND_1 = "round-1"
ROUND_2 = "round-2"
FREE = "free"
CLOSING = "closing"
OTHER = "other"
ENCORE = "encore"
ROUNDS = (OPENING, ROUND_1, ROUND_2)
REQUIRED_PHASES = (*ROUNDS, FREE)
PHASE_ORDER = (*REQUIRED_PHASES, CLOSING)

CONSENSUS = "consensus"
VIEWS = "views"
DISAGREEMENTS = "disagreements"
LAYERS = (CONSENSUS, VIEWS, DISAGREEMENTS)


class Participant(NamedTuple):
    start: int
    end: int
    name: str
    skill: str
    description: str


class Mention(NamedTuple):
    """A name as written, and whom it means.

    `name` is the roster's when `known`. Otherwise it is as written, and `candidates` holds the
    nearest roster name, or all those that it fits equally.
    """

    start: int
    end: int
    name: str
    known: bool
    candidates: tuple[str, ...] = ()


class Turn(NamedTuple):
    start: int
    end: int
    speaker: Mention
    speech: Passage
    by_host: bool
    spoken: bool
    """False for a skip note, a stage direction, an ellipsis or a placeholder."""
    follow_up: bool
    """Whether its label says that it is a follow-up question."""
    silence: str = ""
    """For a participant's turn that adds nothing, its kind of silence: an error, bare agreement, a repeat and so on."""


class Phase(NamedTuple):
    start: int
    end: int
    kind: str
    title: Passage
    turns: tuple[Turn, ...]
    skips: tuple[Mention, ...]
    follow_ups: tuple[Span, ...]
    """The parts under a follow-up heading."""
    notes: tuple[Passage, ...]
    """Text that nobody speaks."""
    question: Passage | None = None
    summary: Passage | None = None
    silent: bool = False
    """Whether the participants have turns in it, but say nothing."""


class View(NamedTuple):
    start: int
    end: int
    holder: Mention
    view: Passage
    dissent: Passage


class Position(NamedTuple):
    holder: Mention | None
    claim: Passage


class Disagreement(NamedTuple):
    start: int
    end: int
    topic: Passage
    positions: tuple[Position, ...]
    reason: Passage | None


class Layer(NamedTuple):
    title: Span
    content: Passage


class Conclusion(NamedTuple):
    start: int
    end: int
    title: Span
    layers: dict[str, Layer]
    views: tuple[View, ...]
    disagreements: tuple[Disagreement, ...]
    no_consensus: bool
    no_disagreement: bool

    @property
    def consensus(self) -> Passage | None:
        layer = self.layers.get(CONSENSUS)
        return layer.content if layer else None


class Citation(NamedTuple):
    """A footnote that quotes a speaker. Its span is that of its definition."""

    start: int
    end: int
    label: str
    speaker: str
    quote: str
    mark: Span = Span(0, 0)


class Unplaced(NamedTuple):
    """Text that the reader can't place, and whose speech it may be."""

    start: int
    end: int
    cause: str
    """A case of the rule `unplaced-text`."""
    name: str = ""


class Header(NamedTuple):
    end: int
    title: Passage | None
    fields: dict[str, Passage]
    """The values of date, topic, participants, host, status and continues, where given."""
    lines: dict[str, Span]
    date: str
    participants: tuple[Participant, ...]
    hosts: tuple[str, ...]
    in_progress: bool


class Discussion(NamedTuple):
    text: str
    folded: str
    header: Header
    discussion_title: Span | None
    phases: tuple[Phase, ...]
    conclusions: tuple[Conclusion, ...]
    encores: tuple[Phase, ...]
    encore_title: Span | None
    notes: tuple[Passage, ...]
    """Text after the discussion that belongs to no part."""
    comments: tuple[Span, ...]
    fences: tuple[Span, ...]
    names: "Names"
    """Resolves a written name, and lists a person's short forms."""
    unplaced: tuple[Unplaced, ...]
    citations: Mapping[int, Sequence[Citation]] = {}
    """Each claim's citations, by the offset at which the claim starts."""
    footnotes: tuple[Span, ...] = ()
    """The marks and definitions of the citations, in order."""
    ended_early: Span | None = None
    """The mark that the user stopped the discussion."""

    @property
    def draft(self) -> bool:
        return self.header.in_progress and not any(
            layer.content.text for conclusion in self.conclusions for layer in conclusion.layers.values()
        )

    @property
    def concluded(self) -> bool:
        return bool(self.conclusions) and not self.draft

    def has_unplaced(self, part: Located) -> bool:
        return any(part.start <= it.start < part.end for it in self.unplaced)

    @property
    def topic(self) -> str:
        topic = self.header.fields.get("topic")
        return topic.text if topic else ""

    @property
    def guests(self) -> tuple[Participant, ...]:
        """The participants besides the host; all of them where they host in turn."""
        people, hosts = self.header.participants, self.header.hosts
        return tuple(person for person in people if person.name not in hosts) or people
