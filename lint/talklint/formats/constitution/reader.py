"""The reader's last stage: which blocks are the Immutable Core, and which the periphery."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from talklint.formats.constitution.blocks import BlockReader
from talklint.formats.constitution.marks import unmarked_wording
from talklint.formats.constitution.model import (
    CODE,
    HISTORY_ROW,
    Block,
    Constitution,
    ListedVersion,
    Metadata,
    flattened,
)
from talklint.formats.constitution.places import is_latest, link_in, owner_of, version_of
from talklint.formats.constitution.sections import (
    CORE,
    HISTORY,
    PERIPHERY,
    role_of,
    under_headings,
    with_labels_as_headings,
)
from talklint.formats.constitution.wording import IGNORE_COMMENT
from talklint.model.span import Span
from talklint.text import yaml
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import covering
from talklint.text.vocabulary import Vocabulary


def read_constitution(text: str, path: str, vocabulary: Vocabulary) -> Constitution:
    if is_latest(path) and (link := link_in(text)):
        return Constitution(text, link=link)
    front_matter = _front_matter(text)
    flat, closing_note, listed_versions = _blocks(text, front_matter.end if front_matter else 0, vocabulary)
    is_overlay = owner_of(os.path.dirname(os.path.abspath(path))).persona is not None
    blocks = (*under_headings(flat if is_overlay else with_labels_as_headings(flat, text, vocabulary)), *closing_note)
    title = _title(blocks, vocabulary)
    body = [inner for block in blocks if block.level for inner in (block.children if block is title else [block])]
    core = () if is_overlay else tuple(_core(body, vocabulary))
    return Constitution(
        text,
        version_of(path),
        front_matter=front_matter,
        title=title,
        blocks=blocks,
        core=core,
        periphery=_periphery(body or blocks, bool(core), vocabulary),
        listed_versions=listed_versions,
        comments=_ignore_comments(text, blocks),
    )


# A file is read for its own checks and for its folder's, and `_latest.md` is a copy of the newest version.
@lru_cache(maxsize=8)
def _blocks(
    text: str, start: int, vocabulary: Vocabulary
) -> tuple[Sequence[Block], Sequence[Block], tuple[ListedVersion, ...]]:
    reader = BlockReader(text, start, vocabulary)
    return *reader.read(), tuple(reader.listed_versions)


def _front_matter(text: str) -> Metadata | None:
    found = find_front_matter(text)
    if found is None:
        return None
    offset = found.yaml.start
    source = text[offset : found.yaml.end]
    try:
        value, offsets = yaml.load_mapping(source)
    except yaml.YamlError:
        return Metadata(0, found.end, " ".join(source.split()), {})
    places = {key: Span(offset + start, offset + end) for key, (start, _, end) in offsets.items()}
    return Metadata(0, found.end, value, places)


def _title(blocks: Sequence[Block], vocabulary: Vocabulary) -> Block | None:
    """The first heading, if it names the document. `# Immutable Core` names a section, unless it holds one."""
    headings = [block for block in blocks if block.level]
    if not headings or (headings[0].level > 1 and len(headings) > 1):
        return None
    title = headings[0]
    role = role_of(title, vocabulary)
    roles_inside = {role_of(block, vocabulary) for block in title.children}
    return title if role is None or CORE in roles_inside else None


def _sections(blocks: Sequence[Block], role: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Block]]:
    """The sections with this role, each with the wordings of the headings above it. None lies inside another."""
    for block in blocks:
        found = role_of(block, vocabulary)
        if found == role:
            yield "", block
        elif found is None and block.level:
            for above, section in _sections(block.children, role, vocabulary):
                yield f"{block.wording}/{above}", section


def _core(body: Sequence[Block], vocabulary: Vocabulary) -> Iterator[Block]:
    # A periphery that is headed a level too deep is no part of the core.
    left_out = () if any(_sections(body, PERIPHERY, vocabulary)) else (PERIPHERY,)
    # To demote the heading, or to put another over it, changes what the section stands for.
    for above, section in _sections(body, CORE, vocabulary):
        own = tuple(block for block in section.children if role_of(block, vocabulary) not in left_out)
        section = _undisputed(section._replace(children=own), vocabulary)
        yield section._replace(wording=f"{above}{'#' * section.level}{section.wording}")


def _undisputed(block: Block, vocabulary: Vocabulary) -> Block:
    """`block` as it was before anyone marked it. A mark may also be a line of its own."""
    children = (_undisputed(child, vocabulary) for child in block.children)
    block = block._replace(children=tuple(child for child in children if child.wording or child.children))
    return block._replace(wording=unmarked_wording(block, vocabulary))


def _periphery(body: Sequence[Block], has_core: bool, vocabulary: Vocabulary) -> tuple[Block, ...]:
    """The sections that are headed so. In an overlay, or where none is, all but the core and the history."""
    in_core = [block for _, section in _sections(body, CORE, vocabulary) for block in section.children]
    found = [*_sections(body, PERIPHERY, vocabulary)] or _sections(in_core, PERIPHERY, vocabulary)
    headed = [section for _, section in found] if has_core else []
    left_out = (CORE, HISTORY) if has_core and not headed else (HISTORY,)
    return _pruned(headed or body, left_out, vocabulary)


def _pruned(blocks: Sequence[Block], roles: Sequence[str], vocabulary: Vocabulary) -> tuple[Block, ...]:
    return tuple(
        block._replace(children=_pruned(block.children, roles, vocabulary))
        for block in blocks
        if block.kind != HISTORY_ROW and role_of(block, vocabulary) not in roles
    )


def _ignore_comments(text: str, blocks: Sequence[Block]) -> tuple[Span, ...]:
    code = [Span(block.start, block.end) for _, block in flattened(blocks) if block.kind == CODE]
    return tuple(Span(*found.span()) for found in IGNORE_COMMENT.finditer(text) if not covering(code, found.start()))
