"""Findings, rules and self-checks, in the forms that people and programs read."""

from importlib import import_module

from talklint.engine.config import Config
from talklint.model.finding import Report

# Each format, and the module that has its `<format>_report`
_MODULES = {
    "text": "terminal",
    "concise": "terminal",
    "json": "data",
    "github": "github",
    "markdown": "github",
    "sarif": "sarif",
}
# Those besides `text`, which is the default, and is coloured
OUTPUTS = tuple(name for name in _MODULES if name != "text")


def render(output: str, report: Report, config: Config) -> str:
    text: str = getattr(import_module(f"{__name__}.{_MODULES[output]}"), f"{output}_report")(report, config)
    return text
