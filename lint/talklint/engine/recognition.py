"""Telling which format a file is: by its place, by the configuration or by its title."""

from collections.abc import Sequence

from talklint.engine.config import Config, Configs
from talklint.engine.format import Format
from talklint.engine.paths import is_documentation, is_template
from talklint.engine.workspace import DISK, Workspace
from talklint.model.errors import Unreadable
from talklint.text.source import BOM, with_lf
from talklint.text.titles import MARKDOWN_SUFFIXES, first_title
from talklint.text.vocabulary import Vocabulary


def format_by_place(formats: Sequence[Format], path: str, config: Config) -> Format | None:
    by_place = (format for format in formats if format.claims_path(path))
    configured = (format for format in formats if config.matches(format.config_key, path))
    return next(by_place, None) or next(configured, None)


def format_by_text(formats: Sequence[Format], path: str, data: bytes, vocabulary: Vocabulary) -> Format | None:
    """`data` need not be UTF-8: a damaged file of ours is still ours."""
    if is_documentation(path) or is_template(path):
        return None
    text = with_lf(data.decode(errors="ignore").removeprefix(BOM))
    title = first_title(text)
    return next((format for format in formats if format.claims_text(path, title, text, vocabulary)), None)


def may_be_ours(formats: Sequence[Format], path: str) -> bool:
    """Whether a walk would look at this file at all."""
    is_markdown = path.lower().endswith(MARKDOWN_SUFFIXES)
    return is_markdown or any(format.claims_path(path) or format.worth_opening(path) for format in formats)


def claimed_as(formats: Sequence[Format], path: str, configs: Configs, files: Workspace = DISK) -> Format | None:
    """The format as which a walk claims this file."""
    config = configs.for_file(path)
    if config.matches("exclude", path):
        return None
    if format := format_by_place(formats, path, config):
        return format
    if not may_be_ours(formats, path) or not files.is_file(path):
        return None
    try:
        return format_by_text(formats, path, files.head(path), config.vocabulary)
    except (OSError, Unreadable):
        return None
