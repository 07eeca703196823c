"""`talklint merge-driver`, which git runs."""

import sys

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.formats.inbox.merge import merge_inboxes, merge_lines
from talklint.model.errors import Unreadable

_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@in_session()
def merge_driver(session: Session, base: str, ours: str, theirs: str) -> None:
    """Merge two branches' inboxes into OURS. Git runs this.

    Exit 1 means that conflict markers are left in OURS. If this command fails, OURS still holds both sides.
    """
    try:
        is_clean = merge_inboxes((base, ours, theirs), session.config.vocabulary)
    except Unreadable:
        is_clean = merge_lines(base, ours, theirs)
    except BaseException:
        # Git keeps OURS as it finds it, and that would silently drop their dings.
        merge_lines(base, ours, theirs)
        raise
    sys.exit(0 if is_clean else 1)
