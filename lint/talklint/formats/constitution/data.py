"""A version or a log as the JSON that `talklint parse` prints, and the way back to the file."""

from collections.abc import Sequence
from typing import Any

from talklint.formats.constitution.model import AmendmentLog, Block, Constitution
from talklint.formats.constitution.places import version_file
from talklint.model.span import Located


def constitution_data(document: Constitution | AmendmentLog) -> dict[str, Any]:
    if isinstance(document, AmendmentLog):
        return {"kind": "amendment-log", "entries": [entry.value for entry in document.entries]}
    return {
        "kind": "constitution",
        "version": document.version,
        "link": version_file(document.link) if document.link else None,
        "title": document.title.text if document.title else None,
        "front_matter": document.front_matter.value if document.front_matter else {},
        "immutable_core": _items(document.core),
        "periphery": _items(document.periphery),
        "listed_versions": [listed.version for listed in document.listed_versions],
    }


def _items(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    return [{"kind": block.kind, "text": block.text, "items": _items(block.children)} for block in blocks]


def locate(document: Constitution | AmendmentLog, path: Sequence[Any]) -> Located | None:
    if isinstance(document, AmendmentLog):
        return document.entries[path[1]] if len(path) > 1 else None
    if document.front_matter and len(path) > 1:
        return document.front_matter.places.get(path[1])
    return document.front_matter
