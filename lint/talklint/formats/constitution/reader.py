"""The reader's second stage: each block under its heading, and which sections are the core and the periphery."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from talklint.formats.constitution.blocks import IGNORE_COMMENT, BlockReader
from talklint.formats.constitution.core import guarded
from talklint.formats.constitution.creed import is_unwritten
from talklint.formats.constitution.model import Block, Constitution, Form, Metadata, flattened
from talklint.formats.constitution.places import (
    folder_around,
    is_latest,
    is_our_name,
    is_personas_own,
    link_in,
    persona_of,
    version_of,
)
from talklint.model.span import Span
from talklint.text import yaml
from talklint.text.fold import fold
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import covering
from talklint.text.vocabulary import Vocabulary, built_in_words

# A section's role is the name of the word list that its heading matches first.
CORE = "immutable-core"
PERIPHERY = "periphery"
HISTORY = "amendment-history"

# A longer line is prose, whatever is bold in it.
_LONGEST_LABEL = 100
# A folded line that stands for a heading: `🔒 **Rules** (fixed)`, `Rules:`, `【Rules】`, `##Rules`, `<h2>Rules</h2>`
_LABEL = re.compile(r"[\W\d]*?(?:\*\*|__)(.+?)(?:\*\*|__)[^.。]*|(.+):|(?:#|[\[【]|<h\d>)([^。]+)(?<!\.)")


def read_constitution(text: str, path: str, vocabulary: Vocabulary) -> Constitution:
    if is_latest(path) and (link := link_in(text)):
        return Constitution(text, link=link)
    if not is_our_name(path):
        return _read_single(text, "persona" if is_personas_own(path) else "configured", vocabulary)
    return _read(text, not persona_of(folder_around(path)), vocabulary)._replace(version=version_of(path))


def _read_single(text: str, form: Form, vocabulary: Vocabulary) -> Constitution:
    document = _read(text, True, _with_roles_of(form, vocabulary))
    creeds = [it for it in document.core if form == "persona" and vocabulary.has("creed", fold(it.text))]
    best = min((_creed_rank(it, vocabulary) for it in creeds), default=None)
    mentions = {it.start for it in creeds if _creed_rank(it, vocabulary) != best}
    sections = [_without_stamp(it, vocabulary) for it in document.core if it.start not in mentions]
    core = {it.start: it for it in sections if not is_unwritten(it, vocabulary)}
    unwritten = tuple(it for it in sections if it.start not in core)
    body = document.title.children if document.title and len(document.blocks) == 1 else document.blocks
    periphery = _pruned(body, lambda block: block.level and block.start in core)
    return document._replace(
        form=form, core=tuple(core.values()), unwritten=unwritten, periphery=periphery, listed_versions=()
    )


@cache
def _with_roles_of(form: Form, vocabulary: Vocabulary) -> Vocabulary:
    """A single file has no headed periphery. A persona's core is its creed, and any heading that the user lists."""
    words, adapted = vocabulary.words, Vocabulary(())
    creed = words["creed"] + words[CORE][len(built_in_words()[CORE]) :]
    adapted.words = {**words, CORE: creed if form == "persona" else words[CORE], PERIPHERY: (), HISTORY: ()}
    adapted.sets = {name: frozenset(listed) for name, listed in adapted.words.items()}
    return adapted


def blind_spots(document: Constitution, vocabulary: Vocabulary) -> list[Block]:
    """The headings, and the lines that stand for one, which name a persona's blind spots."""
    return [
        block
        for block in flattened(document.blocks)
        if vocabulary.has("blind-spots", fold(block.text) if block.level else _label(block, document.text))
    ]


def _creed_rank(section: Block, vocabulary: Vocabulary) -> tuple[int, bool]:
    """Other headings may mention the creed, further down or in an aside: `Habits (not my creed)`."""
    return section.level, not vocabulary.has("creed", fold(section.text).partition("(")[0])


def _without_stamp(section: Block, vocabulary: Vocabulary) -> Block:
    """A line such as `Version: 1.2.0 | Last Amended: 2026-03-09` ends the file, and so its last section."""
    stamp = re.compile(rf"(?:\W*+(?:{vocabulary.either('stamp')})\W*+v?\d[\d.:tz-]*+)++\W*")
    return section._replace(children=_pruned(section.children, lambda block: stamp.fullmatch(fold(block.text))))


# A file is read for its own checks and for its folder's, and `_latest.md` is a copy of the newest version.
@lru_cache(maxsize=8)
def _read(text: str, has_core: bool, vocabulary: Vocabulary) -> Constitution:
    front_matter = _front_matter(text)
    flat, closing_note = BlockReader(text, front_matter.end if front_matter else 0, vocabulary).read()
    blocks = (*_under_headings(_with_labels_as_headings(flat, text, vocabulary) if has_core else flat), *closing_note)
    title = _title(blocks, vocabulary)
    body = [inner for block in blocks if block.level for inner in (block.children if block is title else [block])]
    core = tuple(_core(body, vocabulary)) if has_core else ()
    code = [Span(block.start, block.end) for block in flattened(blocks) if block.kind == "code"]
    return Constitution(
        text,
        front_matter=front_matter,
        title=title,
        blocks=blocks,
        core=core,
        periphery=_periphery(body or blocks, bool(core), vocabulary),
        listed_versions=tuple(block for block in flattened(blocks) if block.version),
        comments=tuple(Span(*it.span()) for it in IGNORE_COMMENT.finditer(text) if not covering(code, it.start())),
    )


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


def _role_of(block: Block, vocabulary: Vocabulary) -> str | None:
    found = vocabulary.find(fold(block.text), CORE, PERIPHERY, HISTORY) if block.level else None
    return found[0] if found else None


def _with_labels_as_headings(blocks: Sequence[Block], text: str, vocabulary: Vocabulary) -> Sequence[Block]:
    """Where no heading names the core, a bold line or the like may. The labels of all the roles then head sections."""
    roles = [_role_of(block._replace(text=_label(block, text), level=1), vocabulary) for block in blocks]
    if CORE not in roles or any(_role_of(block, vocabulary) == CORE for block in blocks):
        return blocks
    # A label is below the heading before it, and above one that follows it at once.
    at = roles.index(CORE)
    above = next((block.level for block in reversed(blocks[:at]) if block.level), 1)
    level = min([above + 1, *(max(1, block.level - 1) for block in blocks[at + 1 : at + 2] if block.level)])
    return [block._replace(level=level) if role else block for block, role in zip(blocks, roles, strict=True)]


def _label(block: Block, text: str) -> str:
    is_short_line = block.kind in ("text", "html") and block.end - block.start <= _LONGEST_LABEL
    label = _LABEL.fullmatch(fold(text[block.start : block.end])) if is_short_line else None
    return label[label.lastindex or 0] if label else ""


def _under_headings(blocks: Sequence[Block]) -> list[Block]:
    """Make what follows a heading its children, up to the next heading of its level or a higher one."""
    sections: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        level = sections[-1][0].level if sections else 0
        if level and not 0 < block.level <= level:
            sections[-1][1].append(block)
        else:
            sections.append((block, []))
    return [first._replace(children=(*first.children, *_under_headings(rest))) for first, rest in sections]


def _title(blocks: Sequence[Block], vocabulary: Vocabulary) -> Block | None:
    """The first heading, if it names the document. `# Immutable Core` names a section, unless it holds one."""
    headings = [block for block in blocks if block.level]
    if not headings or (headings[0].level > 1 and len(headings) > 1):
        return None
    title = headings[0]
    holds_core = any(_role_of(block, vocabulary) == CORE for block in title.children)
    return title if holds_core or not _role_of(title, vocabulary) else None


def _sections(blocks: Sequence[Block], role: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Block]]:
    """The sections with this role, each with the wordings of the headings above it. None lies inside another."""
    for block in blocks:
        found = _role_of(block, vocabulary)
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
        own = tuple(block for block in section.children if _role_of(block, vocabulary) not in left_out)
        section = guarded(section._replace(children=own), vocabulary)
        yield section._replace(wording=f"{above}{'#' * section.level}{section.wording}")


def _periphery(body: Sequence[Block], has_core: bool, vocabulary: Vocabulary) -> tuple[Block, ...]:
    """The sections that are headed so. In an overlay, or where none is, all but the core and the history."""
    in_core = [block for _, section in _sections(body, CORE, vocabulary) for block in section.children]
    found = [*_sections(body, PERIPHERY, vocabulary)] or _sections(in_core, PERIPHERY, vocabulary)
    headed = [section for _, section in found] if has_core else []
    left_out = (CORE, HISTORY) if has_core and not headed else (HISTORY,)
    return _pruned(headed or body, lambda block: block.kind == "history" or _role_of(block, vocabulary) in left_out)


def _pruned(blocks: Sequence[Block], is_left_out: Callable[[Block], object]) -> tuple[Block, ...]:
    return tuple(it._replace(children=_pruned(it.children, is_left_out)) for it in blocks if not is_left_out(it))
