"""The open buffers, and keeping their diagnostics true."""

import asyncio
import os
import time
from dataclasses import dataclass, field

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from talklint.engine.linter import Linter
from talklint.formats import FORMATS
from talklint.lsp.positions import Positions
from talklint.lsp.surroundings import WatchedDisk
from talklint.lsp.verdict import Fault, Verdict, judge

# A buffer that takes longer to check is checked when typing pauses, or the changes would queue up.
_SLOW_SECONDS = 0.1


@dataclass
class Buffer:
    uri: str
    path: str
    text: str
    version: int
    result: Verdict | Fault | None = None
    shown: list[types.Diagnostic] = field(default_factory=list)
    seconds: float = 0
    timer: asyncio.TimerHandle | None = None

    def cancel_timer(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer = None


class Buffers:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._open: dict[str, Buffer] = {}
        self._told: set[str] = set()
        self._start_afresh()

    def open(self, uri: str, text: str, version: int) -> None:
        # A buffer with no file is known by its title, and takes the configuration of the workspace.
        path = to_fs_path(uri) or os.path.join(self._server.workspace.root_path or "", "untitled")
        self._open[uri] = Buffer(uri, os.path.abspath(path), text, version)
        self._update(self._open[uri])

    def change(self, uri: str, text: str, version: int) -> None:
        buffer = self._open[uri]
        buffer.text, buffer.version = text, version
        buffer.cancel_timer()
        if buffer.seconds > _SLOW_SECONDS:
            buffer.timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS * 2, self._update, buffer)
        else:
            self._update(buffer)

    def save(self, uri: str) -> None:
        # Whatever the stamps say: some file systems keep times to the second.
        self._start_afresh(self._open.get(uri))

    def close(self, uri: str) -> None:
        if buffer := self._open.pop(uri, None):
            buffer.cancel_timer()
            if buffer.shown or isinstance(buffer.result, Verdict):
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def look_around(self) -> None:
        if self._open and self._disk.changed():
            self._start_afresh()

    def current(self, uri: str) -> Buffer | None:
        """The buffer, with a result that is about its present text."""
        buffer = self._open.get(uri)
        if buffer and buffer.timer:
            self._update(buffer)
        return buffer

    def _update(self, buffer: Buffer) -> None:
        if self._disk.changed():
            self._start_afresh(buffer)
        else:
            self._check(buffer, asked=True)

    def _start_afresh(self, first: Buffer | None = None) -> None:
        self._disk: WatchedDisk = WatchedDisk()
        self._linter = Linter(FORMATS, workspace=self._disk)
        for buffer in sorted(self._open.values(), key=lambda it: it is not first):
            self._check(buffer, asked=buffer is first)
        # A fault that has been mended is news if it comes back.
        self._told &= {it.result.message for it in self._open.values() if isinstance(it.result, Fault)}

    def _check(self, buffer: Buffer, asked: bool) -> None:
        asked = asked or buffer.timer is not None
        buffer.cancel_timer()
        started = time.thread_time()
        positions = Positions(buffer.text, self._server.workspace.position_codec)
        result = judge(self._linter, buffer.path, buffer.text, positions)
        # The first check also pays for imports.
        buffer.seconds = time.thread_time() - started if isinstance(buffer.result, Verdict) else 0
        buffer.result = result
        if isinstance(result, Fault) and result.message not in self._told:
            self._told.add(result.message)
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, result.message))
        diagnostics = result.diagnostics if result else []
        if diagnostics != buffer.shown or (asked and (diagnostics or isinstance(result, Verdict))):
            buffer.shown = diagnostics
            params = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
            self._server.text_document_publish_diagnostics(params)
