"""Dings that are not in the protocol's form. Unseen, they would pass any check.

Wherever the text between the proper dings has enough cues close together, it holds a ding.
"""

from collections.abc import Iterator, Sequence

from talklint.formats.inbox.block import JOINED_KEYS, salvage
from talklint.formats.inbox.cues import LITERAL_NEWLINE, MESSAGE, TITLE, Cue, cues_for
from talklint.formats.inbox.model import Block, BlockFault, Ding
from talklint.formats.inbox.names import name_key
from talklint.model.span import Located, Span, gaps
from talklint.text.markdown import closed_fences, comments, covering
from talklint.text.vocabulary import Vocabulary

# A ding's message may stand between two of its cues.
_MOST_CHARACTERS_APART = 400
# So many doubtful dings are passed over. More are a backlog.
_MOST_DOUBTFUL = 2


def hand_made_dings(text: str, dings: Sequence[Ding], owner: str, vocabulary: Vocabulary) -> list[Block]:
    """The block of each, which runs from its first cue to its last."""
    proper = [ding for ding in dings if ding.fault is None or ding.fault.cause != "no-block"]
    senders = set(map(name_key, {ding.sender for ding in proper}))
    found: list[tuple[Block, bool]] = []
    for start, end in gaps(0, len(text), (span for ding in proper for span in _own_text(ding))):
        gap = text[start:end]
        if gap.strip("-\n "):
            found += _dings_in(gap, start, cues_for(vocabulary).find(gap, owner, senders))
    # A table of contents, or the rest of a broken block, names a ding that is read already.
    ids = {ding.id.lower() for ding in proper}
    found = [(block, is_doubtful) for block, is_doubtful in found if block.fields.get("ding_id", "").lower() not in ids]
    is_backlog = sum(is_doubtful for _, is_doubtful in found) > _MOST_DOUBTFUL
    return [block for block, is_doubtful in found if is_backlog or not is_doubtful]


def _own_text(ding: Ding) -> Iterator[Located]:
    """What surely belongs to `ding`. A message without its own signature may have swallowed what follows it."""
    is_signed = ding.signature is not None and ding.signature.at == ding.at
    yield Span(ding.start, ding.signature.end if ding.signature and is_signed else ding.block.end)
    for reply in ding.replies:
        if reply.heading and reply.signature and reply.signature.at == reply.at:
            yield reply


def _dings_in(gap: str, offset: int, all_cues: list[Cue]) -> Iterator[tuple[Block, bool]]:
    """Each with whether it is doubtful: in a fence or a comment it may be an example, and `From memory: …` prose."""
    groups = [group for group in _groups(gap, all_cues) if _is_ding(group)]
    fences = closed_fences(gap) if groups else []
    hidden = comments(gap, fences) if groups else []
    previous_end = 0
    for group in groups:
        cues = list(group.values())
        start = max(gap.rfind("\n", previous_end, cues[0].start) + 1, previous_end)
        end = previous_end = max(cue.end for cue in cues)
        fields = {cue.key: gap[cue.end - len(cue.value) : cue.end] for cue in cues if cue.value}
        fault = BlockFault(offset + cues[0].start, offset + cues[0].end, _cause(gap[start:end]))
        is_quoted = any(covering(spans, cues[-1].start) for spans in (fences, hidden))
        is_doubtful = is_quoted or group.keys() == {"from_persona", MESSAGE}
        yield Block(Span(offset + start, offset + end), fields, {}, fault), is_doubtful


def _groups(gap: str, cues: list[Cue]) -> list[dict[str, Cue]]:
    """The cues of each possible ding, by key."""
    groups: list[dict[str, Cue]] = []
    end = 0
    for cue in cues:
        between = gap[end : cue.start]
        is_apart = len(between) > _MOST_CHARACTERS_APART or "\n---" in between
        if not groups or is_apart or _starts_another(gap, groups[-1], cue):
            groups.append({})
        groups[-1].setdefault(cue.key, cue)
        end = max(end, cue.end)
    return groups


def _starts_another(gap: str, group: dict[str, Cue], cue: Cue) -> bool:
    """A second value of a key does, but not an id that is given twice, or two cues for the same words."""
    earlier = group.get(cue.key)
    if earlier is None:
        return cue.key == TITLE and "\n" in gap[max(it.end for it in group.values()) : cue.start]
    is_same_id = cue.key == "ding_id" and cue.value == earlier.value
    return cue.start >= earlier.end and not is_same_id


def _is_ding(group: dict[str, Cue]) -> bool:
    needed = 2 if "from_persona" in group or {"ding_id", "replied"} <= group.keys() else 3
    return len(group) >= needed


def _cause(written: str) -> str:
    if JOINED_KEYS.search(written):
        return "reformatted"
    if LITERAL_NEWLINE.search(written):
        return "literal-newlines"
    # A marker above the protocol's own keys is a ding that has only lost its `---`.
    return "no-block" if written.startswith("<!--") and salvage(written) else "loose-keys"
