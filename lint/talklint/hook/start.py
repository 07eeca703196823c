"""SessionStart: note when the run began, and show what waits for the persona."""

import os

from talklint.catalogue import say
from talklint.engine.config import Configs, Settings
from talklint.formats.inbox.context import ding_options
from talklint.formats.inbox.listing import inbox_lines, inbox_listing
from talklint.formats.inbox.writer.dings import Dings
from talklint.hook import Event
from talklint.hook.journal import Journal


def respond(event: Event, settings: Settings) -> list[str]:
    Journal(event).add_start()
    config = Configs(settings).for_folder(os.curdir)
    persona = os.environ.get("TALKLINT_PERSONA") or config.data.get("persona")
    if not persona:
        return []
    path, inbox = Dings(settings=settings).inbox(persona)
    listing = inbox_listing(path, inbox, config.vocabulary, unread_only=True)
    if not listing["dings"]:
        return []
    return [*inbox_lines(listing, config.lang), "", say("hook.answer", config.lang, options=ding_options(path))]
