"""The workflow that runs the action."""

import os
from collections.abc import Iterator

from talklint.setup.files import Note, template, update
from talklint.setup.origin import Origin

_FROM_VARIABLES = Origin("${{ vars.TALKLINT_REPOSITORY }}", "${{ vars.TALKLINT_REVISION || 'HEAD' }}")


def _workflow(origin: Origin) -> str:
    if origin.on_github:
        steps = f"      - uses: {origin.on_github}@{origin.revision}"
    else:
        steps = template("fetch-action.yml", url=origin.url, revision=origin.revision).rstrip("\n")
    return template("workflow.yml", steps=steps)


def set_up(top: str, origin: Origin | None) -> Iterator[Note]:
    workflow = _workflow(origin or _FROM_VARIABLES)

    def edit(text: str) -> str | None:
        if text in ("", workflow, _workflow(_FROM_VARIABLES)):
            return workflow
        repinned = origin.pinned_in(text) if origin else text
        return None if repinned == text else repinned

    note = update(os.path.join(top, ".github", "workflows", "talklint.yml"), edit)
    yield note
    if origin is None and note.state != "kept":
        yield Note("needs-variable", note.path)
