"""The protocol's methods, and the process that serves them."""

import asyncio
import gc
import os
import sys
from importlib.metadata import version

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from talklint.lsp.actions import FIX_ALL, QUICK_FIX, code_actions, hover
from talklint.lsp.buffers import Buffers
from talklint.lsp.verdict import SOURCE

_LOOK_AROUND_SECONDS = 1.0


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: these files are small, and pygls misplaces a ranged change after a U+2028 or a form feed.
        super().__init__(SOURCE, version("talklint"), types.TextDocumentSyncKind.Full)
        # pygls's own handlers keep a second copy of each text, and a future for every change they have ever seen.
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
            del self.protocol.fm.builtin_features[method]
        self.buffers = Buffers(self)
        self.shut_down = False


server = Server()


@server.feature(types.INITIALIZED)
def _look_around(ls: Server, params: object = None) -> None:
    if not ls.shut_down:
        asyncio.get_running_loop().call_later(_LOOK_AROUND_SECONDS, _look_around, ls)
        ls.buffers.look_around()


@server.feature(types.SHUTDOWN)
def _shutdown(ls: Server, params: None) -> None:
    ls.shut_down = True


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.buffers.open(document.uri, document.text, document.version)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        ls.buffers.change(params.text_document.uri, params.content_changes[-1].text, params.text_document.version)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    # Whatever the stamps say: some file systems keep times to the second.
    ls.buffers.start_afresh(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.buffers.close(params.text_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def _did_change_outside(ls: Server, params: object) -> None:
    ls.buffers.look_around()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    verdict = ls.buffers.current(params.text_document.uri)
    return hover(verdict, params.position) if verdict else None


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
def _code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if (verdict := ls.buffers.current(uri)) is None:
        return []
    client = ls.client_capabilities.workspace
    versioned = client and client.workspace_edit and client.workspace_edit.document_changes
    document = types.OptionalVersionedTextDocumentIdentifier(uri, ls.buffers.version(uri))

    def rewrite(data: bytes) -> types.WorkspaceEdit:
        edit = verdict.positions.edit_to(data.decode())
        # With the version, a client refuses the edit once the text has moved on.
        if versioned:
            return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [edit])])
        return types.WorkspaceEdit(changes={uri: [edit]})

    return list(code_actions(verdict, params.range, params.context.only, rewrite))


def serve() -> None:
    # The protocol gets standard output to itself; whatever else is printed goes to standard error.
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # The command line all but turns the collector off, which suits only a short run.
    gc.freeze()
    gc.set_threshold(5_000)
    server.start_io(sys.stdin.buffer, protocol)
    sys.exit(0 if server.shut_down else 1)
