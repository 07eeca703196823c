"""The open buffers, and keeping their diagnostics true."""

import asyncio
import os
import time
from dataclasses import dataclass

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from talklint.engine.linter import Linter
from talklint.engine.memo import WatchedWorkspace
from talklint.formats import FORMATS
from talklint.lsp.positions import Positions
from talklint.lsp.verdict import Fault, Verdict, judge

# A buffer that takes longer to check is checked when typing pauses, or the changes would queue up.
_SLOW_SECONDS = 0.1


@dataclass
class Buffer:
    uri: str
    path: str
    text: str = ""
    version: int = 0
    result: Verdict | Fault | None = None
    seconds: float = 0
    is_waiting: bool = False
    """Whether the text is yet to be checked."""


def _is_ours(result: Verdict | Fault | None) -> bool:
    return bool(result and (isinstance(result, Verdict) or result.diagnostics))


class Buffers:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.by_uri: dict[str, Buffer] = {}
        self._told: set[str] = set()
        self._disk = WatchedWorkspace()
        self._linter = Linter(FORMATS, workspace=self._disk)

    def change(self, uri: str, text: str, version: int) -> None:
        """The first change opens the buffer."""
        # A buffer with no file is known by its title, and takes the configuration of the workspace.
        path = to_fs_path(uri) or os.path.join(self._server.workspace.root_path or "", "untitled")
        buffer = self.by_uri.setdefault(uri, Buffer(uri, os.path.abspath(path)))
        buffer.text, buffer.version, buffer.is_waiting = text, version, True
        if buffer.seconds > _SLOW_SECONDS:
            asyncio.get_running_loop().call_later(_SLOW_SECONDS * 2, self._after_pause, buffer, version)
        else:
            self.refresh(buffer)

    def _after_pause(self, buffer: Buffer, version: int) -> None:
        if buffer.version == version:
            self.current(buffer.uri)

    def close(self, uri: str) -> None:
        if (buffer := self.by_uri.pop(uri, None)) and _is_ours(buffer.result):
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def current(self, uri: str) -> Verdict | None:
        """The verdict on the buffer's present text."""
        buffer = self.by_uri.get(uri)
        if buffer and buffer.is_waiting:
            self.refresh(buffer)
        return buffer.result if buffer and isinstance(buffer.result, Verdict) else None

    def refresh(self, asked: Buffer | None = None) -> None:
        """Check the buffer that is `asked` about, and all the others if a file that was looked at has changed.

        Looking again works in every client, and also for a configuration above the folder that one watches.
        """
        self._disk.looks = list(set(self._disk.looks))
        if is_outdated := not all(map(self._disk.still_shows, self._disk.looks.copy())):
            self._disk = WatchedWorkspace()
            self._linter = Linter(FORMATS, workspace=self._disk)
        for buffer in self.by_uri.values():
            if buffer is asked or is_outdated:
                self._check(buffer, asked=buffer is asked)
        # A fault that has been mended is news if it comes back.
        self._told &= {it.result.message for it in self.by_uri.values() if isinstance(it.result, Fault)}

    def _check(self, buffer: Buffer, asked: bool) -> None:
        asked, buffer.is_waiting = asked or buffer.is_waiting, False
        started = time.thread_time()
        positions = Positions(buffer.text, self._server.workspace.position_codec)
        result = judge(self._linter, buffer.path, buffer.text, positions)
        # The first check also pays for imports.
        buffer.seconds = time.thread_time() - started if isinstance(buffer.result, Verdict) else 0
        before, buffer.result = buffer.result, result
        if isinstance(result, Fault) and result.message not in self._told:
            self._told.add(result.message)
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, result.message))
        diagnostics = result.diagnostics if result else []
        if diagnostics != (before.diagnostics if before else []) or (asked and _is_ours(result)):
            params = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
            self._server.text_document_publish_diagnostics(params)
