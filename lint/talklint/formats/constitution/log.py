"""Reading `amendment_log.jsonl`: one JSON object a line."""

import json
import re
from typing import Any

from talklint.formats.constitution.model import AmendmentLog, Entry
from talklint.formats.constitution.places import version_in
from talklint.text.fold import fold
from talklint.text.speech import MARKS, PLACEHOLDER, POINTER, silence
from talklint.text.vocabulary import Vocabulary

# The protocol's name for the reason, and the other one in use
REASON_KEYS = ("reason_source", "reason")
# A line without the white space around it
_LINE = re.compile(r"\S(?:.*\S)?")
# Nothing, or the `[]` with which some logs start
EMPTY_LOG = re.compile(r"\s*+(?:\[\s*+\]\s*+)?")


def read_log(text: str, vocabulary: Vocabulary) -> AmendmentLog:
    lines = () if EMPTY_LOG.fullmatch(text) else _LINE.finditer(text)
    return AmendmentLog(text, tuple(_entry(line, vocabulary) for line in lines if not EMPTY_LOG.fullmatch(line[0])))


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _entry(line: re.Match[str], vocabulary: Vocabulary) -> Entry:
    try:
        value = json.loads(line[0], parse_constant=_refuse_constant)
        identity = json.dumps(value, sort_keys=True, ensure_ascii=False)
        # Half of a surrogate pair is no text.
        identity.encode()
    except (ValueError, RecursionError) as error:
        fault = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
        return Entry(*line.span(), line[0], {}, line[0], fault)
    fields = value if isinstance(value, dict) else {}
    reason_key = next((key for key in REASON_KEYS if key in fields), "")
    has_reason = _is_reason(fields.get(reason_key), vocabulary)
    return Entry(
        *line.span(), value, fields, identity, "", reason_key, has_reason, _created_version(fields, vocabulary)
    )


def _is_reason(reason: object, vocabulary: Vocabulary) -> bool:
    folded = fold(reason) if isinstance(reason, str) else ""
    has_letters = len({character for character in folded if character.isalpha()}) > 1
    is_placeholder = silence(folded, vocabulary) in (PLACEHOLDER, POINTER)
    return has_letters and not is_placeholder and folded.strip(MARKS) not in vocabulary.sets["no-reason"]


def _created_version(fields: dict[str, Any], vocabulary: Vocabulary) -> str | None:
    """None for an entry that names no version, or that stays within one."""
    before, after = (version_in(str(fields.get(key))) for key in ("version_from", "version_to"))
    if after is None and fold(str(fields.get("amend_type"))) in vocabulary.sets["first-entry"]:
        return "1"
    return None if after == before else after
