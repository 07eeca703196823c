"""The parts of a record that ignore comments and rules refer to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from talklint.engine.format import Item
from talklint.formats.discussion.model import CONSENSUS, Conclusion, Discussion, Turn
from talklint.model.span import Located, Passage, Span


def items(record: Discussion) -> list[Item]:
    """Header lines, roster entries, titles, turns and conclusion items."""
    parts: list[Located] = [*record.header.lines.values(), *record.header.participants]
    for phase in (*record.phases, *record.encores):
        parts += [phase.title, *phase.turns, *phase.notes, *([phase.summary] if phase.summary else [])]
    for conclusion in record.conclusions:
        parts += [conclusion.title, *conclusion.views, *conclusion.disagreements]
        for kind, layer in conclusion.layers.items():
            parts += [Span(layer.title.start, layer.content.end), *([layer.content] if kind == CONSENSUS else [])]
    return sorted({Item(it.start, it.end, it.start) for it in parts}, key=lambda item: (item.start, -item.end))


def turns(record: Discussion) -> list[Turn]:
    return [turn for phase in (*record.phases, *record.encores) for turn in phase.turns]


def by_speaker(some_turns: Iterable[Turn]) -> defaultdict[str, list[Turn]]:
    said = defaultdict(list)
    for turn in some_turns:
        said[turn.speaker.name].append(turn)
    return said


def summing_up(record: Discussion) -> list[Passage]:
    """The layers of the conclusions, and the encores' summaries."""
    return passages(record, "conclusion") + passages(record, "summary")


def statements(record: Discussion) -> list[tuple[Passage, str]]:
    """What the conclusions and the encores' summaries state, each with its kind. A note beside it states nothing."""
    stated = [(encore.summary, "summary") for encore in record.encores]
    for each in record.conclusions:
        stated += [(each.consensus, "no-consensus" if each.no_consensus else "consensus"), *listed_parts(each)]
    return [(passage, kind) for passage, kind in stated if passage]


def listed_parts(conclusion: Conclusion) -> Iterator[tuple[Passage | None, str]]:
    """The cells of a conclusion's table, and the parts of its disagreements."""
    for row in conclusion.views:
        yield from ((row.view, "view"), (row.dissent, "dissent"))
    for item in conclusion.disagreements:
        yield from ((item.topic, "topic"), *((it.claim, "position") for it in item.positions), (item.reason, "reason"))


def passages(record: Discussion, scope: str) -> list[Passage]:
    match scope:
        case "consensus":
            return [each.consensus for each in record.conclusions if each.consensus]
        case "conclusion":
            return [layer.content for each in record.conclusions for layer in each.layers.values()]
        case "summary":
            return [encore.summary for encore in record.encores if encore.summary]
    return [turn.speech for turn in turns(record) if scope == ("host" if turn.by_host else "participants")]
