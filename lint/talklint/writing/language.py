"""The language in which a writer's own words go into a file."""

from talklint.engine.config import Config
from talklint.text.fold import is_han, is_traditional


def script_of(text: str) -> str:
    if not any(map(is_han, text)):
        return "en"
    return "zh-Hant" if is_traditional(text) else "zh-Hans"


def language_for(text: str, config: Config) -> str:
    """The language that was asked for, or else that of the user's `text`."""
    return config.chosen_lang or script_of(text)
