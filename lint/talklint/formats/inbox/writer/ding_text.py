"""An inbox, a ding and a reply, as they are written."""

import os
import re
from collections.abc import Container
from datetime import UTC, datetime
from typing import Any

from talklint.catalogue import say
from talklint.formats.inbox.block import quoted_context
from talklint.formats.inbox.lines import marker_line, signature_line, structure_lines
from talklint.text import yaml
from talklint.text.escape import escape
from talklint.text.markdown import FENCE_LINE, conflict_marker
from talklint.text.vocabulary import Vocabulary

# A name that every YAML reader takes for text without quotes: ridge-001, but not 007 or no
_PLAIN_NAME = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d][\w.-]*")
# Hex digits that some YAML reader takes for a number: 007350, 53e237, 0b1101
_NUMBER = re.compile(r"\d*e?\d*|0b[01]+")


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def new_id(taken: Container[str]) -> str:
    """Six hex digits that are not taken, and that no YAML reader takes for a number."""
    while True:
        ding_id = os.urandom(3).hex()
        if ding_id not in taken and not _NUMBER.fullmatch(ding_id):
            return ding_id


def yaml_name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else yaml.quoted(name)


def _signed(body: str, persona: str, at: str, vocabulary: Vocabulary) -> str:
    def is_structure(line: str) -> bool:
        return bool(structure_lines(line, vocabulary) or FENCE_LINE.match(line) or conflict_marker(line))

    return f"{escape(body, is_structure)}\n\n{signature_line(persona, at)}"


def inbox_text(persona: str, lang: str) -> str:
    return f"# Persona Inbox: {persona}\n\n> {say('written.preamble', lang)}\n\n---\n"


def ding_text(ding: dict[str, Any], vocabulary: Vocabulary) -> str:
    """`ding` has the keys of its schema."""
    context = [f"session_context: {quoted_context(ding['session_context'])}"] if "session_context" in ding else []
    lines = (
        marker_line(ding["ding_id"]),
        "---",
        f"from_persona: {yaml_name(ding['from_persona'])}",
        f"to_persona: {yaml_name(ding['to_persona'])}",
        f"ding_id: {ding['ding_id']}",
        f"ding_at: {ding['ding_at']}",
        *context,
        f"expects_reply: {str(ding['expects_reply']).lower()}",
        "replied: false",
        "---",
        "",
        _signed(ding["body"], ding["from_persona"], ding["ding_at"], vocabulary),
    )
    return "\n" + "\n".join(lines) + "\n\n---\n"


def reply_text(by: str, at: str, body: str, vocabulary: Vocabulary) -> str:
    return f"\n\n### reply by {by} @ {at}\n\n{_signed(body, by, at, vocabulary)}"
