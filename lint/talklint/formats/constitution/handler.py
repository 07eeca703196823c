"""The constitution format, as the engine uses it."""

from collections.abc import Sequence
from typing import Any

from talklint.engine.format import Data, Handler, Item
from talklint.engine.schema import Violation, dotted
from talklint.formats.constitution.amendments import amendments_since
from talklint.formats.constitution.checks import content, files, history
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.log import read_log
from talklint.formats.constitution.model import AmendmentLog, Block, Constitution, flattened
from talklint.formats.constitution.places import is_log, is_our_name, version_file
from talklint.formats.constitution.reader import read_constitution
from talklint.model.finding import ERROR, WARNING, Problem
from talklint.model.rule import Rule
from talklint.model.span import Located
from talklint.text.vocabulary import Vocabulary

_Document = Constitution | AmendmentLog


class ConstitutionHandler(Handler[_Document, ConstitutionContext]):
    context = ConstitutionContext
    check_modules = (content, files, history)
    amendments = staticmethod(amendments_since)

    def read(self, text: str, path: str, vocabulary: Vocabulary) -> _Document:
        return read_log(text, vocabulary) if is_log(path) else read_constitution(text, path, vocabulary)

    def to_data(self, document: _Document) -> Data:
        if isinstance(document, AmendmentLog):
            return {"kind": "amendment-log", "entries": [entry.value for entry in document.entries]}
        front_matter: Data = {} if document.form == "persona" else {"front_matter": {}}
        if document.front_matter:
            front_matter = {"front_matter": document.front_matter.value}
        return {
            "kind": "constitution",
            "version": document.version,
            "link": version_file(document.link) if document.link else None,
            "title": document.title.text if document.title else None,
            **front_matter,
            "immutable_core": _items(document.core),
            "periphery": _items(document.periphery),
            "listed_versions": [listed.version for listed in document.listed_versions],
        }

    def schema(self, document: _Document) -> str:
        if isinstance(document, AmendmentLog):
            return "amendment-log"
        return "persona-constitution" if document.form == "persona" else "constitution"

    def locate(self, document: _Document, path: Sequence[Any]) -> Located | None:
        if isinstance(document, AmendmentLog):
            return document.entries[path[1]] if len(path) > 1 else None
        if document.front_matter and len(path) > 1:
            return document.front_matter.places.get(path[1], document.front_matter)
        return document.front_matter

    def problem(self, context: ConstitutionContext, violation: Violation) -> Problem | None:
        path = violation.path
        if context.single and context.single.form == "configured":
            return None
        if not context.entries:
            # In a folder, front matter is optional, and an old version's can't be mended.
            level = ERROR if context.single else WARNING
            place, field = self.locate(context.document, path) or context.top, dotted(path)
            return Problem(place, field, case=violation.case, at_most=level, field=f"`{field}`", **violation.values)
        entry = context.entries[path[1]]
        if not path[2:]:
            return Problem(entry, entry.identity, case="not-json" if entry.fault else "not-object", detail=entry.fault)
        case = violation.case if violation.case in ("missing", "unlike") else ""
        return Problem(entry, f"{entry.identity}.{path[2]}", case=case, field=path[2], **violation.values)

    def has_shape(self, document: _Document, path: str) -> bool:
        return is_our_name(path) and (isinstance(document, AmendmentLog) or bool(document.core))

    def may_be_empty(self, path: str) -> bool:
        return is_log(path)

    def compares_versions(self, rule: Rule, path: str) -> bool:
        return super().compares_versions(rule, path) or (rule.name == "changed-core" and not is_our_name(path))

    def items(self, document: _Document) -> list[Item]:
        blocks = flattened(document.blocks if isinstance(document, Constitution) else ())
        return [Item(block.start, block.end, block.start) for block in blocks]


def _items(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    return [{"kind": block.kind, "text": block.text, "items": _items(block.children)} for block in blocks]


HANDLER = ConstitutionHandler()
