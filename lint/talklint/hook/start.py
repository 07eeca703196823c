"""SessionStart: note when the run began, and show what waits for the persona."""

import os

from talklint.engine.config import Configs, Settings
from talklint.formats.inbox.listing import waking_lines
from talklint.hook import Event
from talklint.hook.journal import Journal


def respond(event: Event, settings: Settings) -> list[str]:
    Journal(event).add_start()
    config = Configs(settings).for_folder(os.curdir)
    persona = os.environ.get("TALKLINT_PERSONA") or config.data.get("persona")
    return waking_lines(persona, settings) if persona else []
