"""The header's status line, which marks a draft or a discussion that ended early."""

from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.remarks import Remarks
from talklint.formats.discussion.writer.record_text import RecordText, line_end
from talklint.model.span import Edit
from talklint.text.vocabulary import Vocabulary

DRAFT, CONCLUDED, ENDED_EARLY = "draft", "concluded", "ended-early"


def state_of(record: Discussion) -> str:
    if record.ended_early:
        return ENDED_EARLY
    return CONCLUDED if record.concluded else DRAFT


def status_edits(record: Discussion, state: str, text: RecordText, vocabulary: Vocabulary) -> list[Edit]:
    """Make the status say `state`. Other words on its line stay, and without any a concluded record needs no line."""
    header = record.header
    status = header.fields.get("status")
    if status is None:
        end = line_end(record.text, header.fields["host"].end) if "host" in header.fields else header.end
        return [Edit(end, end, f"\n{text.label('status')}{text.word(state)}")] if state == ENDED_EARLY else []
    found = vocabulary.find(status.folded, ENDED_EARLY, "ended-early-note", "in-progress")
    if found is None:
        marked = text.word("with-remark", text=text.word(state), remark=record.text[status.start : status.end])
        return [Edit(status.start, status.end, marked)] if state == ENDED_EARLY else []
    word_start, word_end = (status.start + at for at in found[1:])
    start, end = header.lines["status"].start, line_end(record.text, status.end)
    if state == CONCLUDED and not Remarks(record).within(start, end):
        return [Edit(max(start - 1, 0), end, "")]
    return [Edit(word_start, word_end, text.word(state))]
