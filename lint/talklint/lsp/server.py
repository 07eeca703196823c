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

# Whole texts: these files are small, and pygls misplaces a ranged change after a U+2028 or a form feed.
server = LanguageServer(SOURCE, version("talklint"), types.TextDocumentSyncKind.Full)
# pygls's own handlers keep a second copy of each text, and a future for every change they have ever seen.
for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
    del server.protocol.fm.builtin_features[method]
buffers = Buffers(server)
shut_down = asyncio.Event()


@server.feature(types.INITIALIZED)
def _look_around(params: types.InitializedParams | None = None) -> None:
    if not shut_down.is_set():
        asyncio.get_running_loop().call_later(_LOOK_AROUND_SECONDS, _look_around)
        buffers.refresh()


@server.feature(types.SHUTDOWN)
def _shutdown(params: None) -> None:
    shut_down.set()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    buffers.change(document.uri, document.text, document.version)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _did_change(params: types.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        buffers.change(params.text_document.uri, params.content_changes[-1].text, params.text_document.version)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _did_save(params: types.DidSaveTextDocumentParams) -> None:
    buffers.refresh(buffers.by_uri.get(params.text_document.uri))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _did_close(params: types.DidCloseTextDocumentParams) -> None:
    buffers.close(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    verdict = buffers.current(params.text_document.uri)
    return hover(verdict, params.position) if verdict else None


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
def _code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if (verdict := buffers.current(uri)) is None:
        return []
    client = server.client_capabilities.workspace
    versioned = client and client.workspace_edit and client.workspace_edit.document_changes
    document = types.OptionalVersionedTextDocumentIdentifier(uri, buffers.by_uri[uri].version)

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
    sys.exit(0 if shut_down.is_set() else 1)
