"""Schema violations, as problems in a document or as a refusal of other input."""

from collections.abc import Iterator
from typing import Any

from talklint.catalogue import DISCUSSION, INBOX, built_in_rules, fill
from talklint.errors import UsageError
from talklint.formats import schema
from talklint.formats.data import document_data, locate
from talklint.model.discussion import Discussion
from talklint.model.finding import Problem, Term
from talklint.model.inbox import Inbox

_HEADER_PARTS = ("date", "topic", "participants", "hosts", "persona")


def schema_problems(document: Inbox | Discussion) -> Iterator[Problem]:
    if isinstance(document, Inbox):
        document = document._replace(dings=tuple(ding for ding in document.dings if ding.fault is None))
    else:
        # Of these the reader's types leave nothing for the schema to reject, and they are most of a record.
        document = document._replace(phases=(), encores=())
    for path, case, values in schema.violations(
        INBOX if isinstance(document, Inbox) else DISCUSSION, document_data(document)
    ):
        subject = schema.dotted(path)
        field: object = subject
        if isinstance(document, Inbox) and len(path) > 2:
            ding = document.dings[path[1]]
            subject = f"{ding.id}.{path[2]}"
            field = f"ding {ding.id}: `{path[2].removesuffix(':')}`"
        elif len(path) == 1 and path[0] in _HEADER_PARTS:
            field = Term(f"field.{path[0]}")
        yield Problem(locate(document, path), subject, case=case, field=field, **values)


def require_valid(name: str, data: Any, source: str, lang: str = "en", whole: bool = False) -> None:
    """Raise a usage error that names each bad field of `data`."""
    rule = built_in_rules()["schema-violation"]
    problems = [
        fill(rule.wording("message", case), lang, {"field": f"`{schema.dotted(path)}`", **values})
        for path, case, values in schema.violations(name, data, whole)
    ]
    if problems:
        raise UsageError("config.invalid", path=source, problem="; ".join(problems[:10]))
