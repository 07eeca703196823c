"""At the start of a session: list the files to watch, and show what waits for the persona."""

import os

from talklint.engine.config import Configs, Settings
from talklint.formats.inbox.listing import waking_lines
from talklint.hook.changes import watched_files
from talklint.hook.clients import Answer, Event
from talklint.hook.journal import Journal


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    journal.delete_old_ones()
    watched_files(journal)
    config = Configs(settings).for_folder(os.curdir)
    persona = os.environ.get("TALKLINT_PERSONA") or config.data.get("persona")
    return Answer("\n".join(waking_lines(persona, settings)) if persona else "")
