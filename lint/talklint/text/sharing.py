"""Waiting for a file that another process is using.

Windows denies access to a file while it is being replaced, and won't replace one that a reader has open.
"""

import os
import time
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")
DENIAL_MAY_PASS = os.name == "nt"
_PAUSE_SECONDS = 0.005


def when_free(use_file: Callable[[], _Result], seconds: float) -> _Result:
    """Call `use_file`. On Windows, call it again for up to `seconds` while it is denied access."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return use_file()
        except PermissionError:
            if not DENIAL_MAY_PASS or time.monotonic() >= deadline:
                raise
        time.sleep(_PAUSE_SECONDS)
