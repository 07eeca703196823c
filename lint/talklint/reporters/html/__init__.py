"""`talklint report`: one self-contained page, for the person who reads the results. Here its templates are set up."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from talklint.catalogue import data_path, say
from talklint.formats.inbox.listing import age_text
from talklint.text.terminal import printable

_TEMPLATES = data_path("reporters", "html", "templates")


def _without_controls(value: object) -> object:
    """Escaping leaves the characters that reverse the direction of the text around them."""
    return printable(value, keep="\n\t") if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> dict[str, Markup]:
    """A style sheet or a script, and the hash by which the page's content policy allows it and nothing else."""
    with open(f"{_TEMPLATES}/{name}", encoding="utf-8") as file:
        text = file.read()
    return {"text": Markup(text), "hash": Markup(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'")}


@cache
def environment(lang: str) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        lang=lang,
        say=lambda key, **values: say(key if "." in key else f"html.{key}", lang, **values),
        age=lambda seconds: age_text(seconds, lang),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )
    return templates
