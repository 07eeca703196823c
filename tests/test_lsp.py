import asyncio
import contextlib
import json
import os
import re
import shutil
import subprocess
import tomllib
from collections import Counter

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from conftest import COMMAND, FIXTURES, ROOT, spawn, talklint
from samples import CITED_ENGLISH, ENGLISH, swap

INBOX = "constitution/demo/personas/ridge-001/inbox.md"
RECORD = "output/discussions/2026-03-24-friday-deploys.md"
CHINESE_RECORD = "output/discussions/2026-03-17-hut-booking.md"
FAILING_INBOX = (FIXTURES / "failing" / INBOX).read_text(encoding="utf-8")
FAILING_RECORD = (FIXTURES / "failing" / RECORD).read_text(encoding="utf-8")
GUIDE = (ROOT / "docs" / "editor.md").read_text(encoding="utf-8")
SERVER = ClientServerConfig(server_command=[*COMMAND, "lsp"])
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TOP = types.Range(types.Position(0, 0), types.Position(0, 0))

# Starting a server is most of a test's time, so they share one.
shared_loop = pytest.mark.asyncio(loop_scope="module")


@contextlib.asynccontextmanager
async def session(client, capabilities):
    client.encoding = (
        await client.initialize_session(types.InitializeParams(capabilities))
    ).capabilities.position_encoding
    yield
    await client.shutdown_session()


@pytest_lsp.fixture(config=SERVER, scope="module")
async def client(lsp_client: LanguageClient):
    """A client that states no capabilities: it counts in UTF-16 and watches no files."""
    async with session(lsp_client, types.ClientCapabilities()):
        yield


@pytest_lsp.fixture(config=SERVER, scope="module", params=["utf-8", "utf-32"])
async def modern_client(request, lsp_client: LanguageClient):
    capabilities = pytest_lsp.client_capabilities("neovim@v0.11.0")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[request.param, "utf-16"])
    capabilities.workspace.workspace_edit.document_changes = True
    async with session(lsp_client, capabilities):
        assert lsp_client.encoding == request.param
        yield


class Buffer:
    """An editor's side of one buffer. It finds places as the specification says, with none of the server's code."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 0
        self.id = types.TextDocumentIdentifier(uri)

    def offset(self, position):
        lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", self.text)
        codec, size = CODECS[self.client.encoding]
        before = lines[position.line].encode(codec)[: position.character * size].decode(codec)
        return sum(map(len, lines[: position.line])) + len(before)

    def under(self, diagnostic):
        return self.text[self.offset(diagnostic.range.start) : self.offset(diagnostic.range.end)]

    async def hover(self, position):
        return await self.client.text_document_hover_async(types.HoverParams(self.id, position))

    async def diagnostics(self):
        """None if the server has never published any. It answers in order, so a request waits for them."""
        await self.hover(TOP.start)
        published = self.client.diagnostics.get(self.uri)
        return published if published is None else list(published)

    async def rules(self):
        return [diagnostic.code for diagnostic in await self.diagnostics()]

    async def unasked(self, rules):
        """Wait for these rules, with no request that might prompt the server."""
        async with asyncio.timeout(60):
            while self.uri not in (known := self.client.diagnostics) or [it.code for it in known[self.uri]] != rules:
                await asyncio.sleep(0.01)

    async def find(self, rule):
        return next(diagnostic for diagnostic in await self.diagnostics() if diagnostic.code == rule)

    def change(self, text):
        self.text, self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    async def actions(self, place, only=None):
        params = types.CodeActionParams(self.id, place, types.CodeActionContext([], only))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    def apply(self, action):
        if changes := action.edit.document_changes:
            assert changes[0].text_document.version == self.version
        [edit] = changes[0].edits if changes else action.edit.changes[self.uri]
        start, end = self.offset(edit.range.start), self.offset(edit.range.end)
        self.change(self.text[:start] + edit.new_text + self.text[end:])

    async def choose(self, rule, title):
        self.apply((await self.actions((await self.find(rule)).range))[title])


@contextlib.contextmanager
def opened(client, place, text=None):
    """`place` is a path or a URI."""
    uri = place if isinstance(place, str) else place.as_uri()
    buffer = Buffer(client, uri, place.read_text(encoding="utf-8") if text is None else text)
    client.diagnostics.pop(uri, None)
    client.messages.clear()
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, buffer.text))
    )
    try:
        yield buffer
    finally:
        client.text_document_did_close(types.DidCloseTextDocumentParams(buffer.id))


def configure(folder, text):
    (folder / "talklint.toml").write_text(text, encoding="utf-8")


@shared_loop
async def test_a_constitution_and_its_log_are_checked_as_they_are_typed(client, passing):
    core = passing / "constitution/demo/core"
    with opened(client, core / "amendment_log.jsonl") as buffer:
        assert await buffer.rules() == []
        buffer.change(buffer.text + "{oops\n")
        assert buffer.under(await buffer.find("invalid-log-line")) == "{oops"
        assert await buffer.actions((await buffer.find("invalid-log-line")).range) == {}
    with opened(client, core / "_v2.md") as buffer:
        buffer.change(buffer.text.replace("Never push", "Seldom push"))
        assert buffer.under(await buffer.find("changed-core")).startswith("- Seldom push")
        (core / "_v1.md").write_text(buffer.text, encoding="utf-8")
        await buffer.unasked([])


@shared_loop
async def test_single_file_constitutions_are_checked_as_they_are_typed(client, passing):
    with opened(client, passing / "_constitution.md", "# Mine\n\nMeasure first.\n") as buffer:
        assert sorted(await buffer.rules()) == ["missing-blind-spots", "schema-violation"]
    configure(passing, 'constitutions = ["SOUL.md"]')
    with opened(client, passing / "SOUL.md", "# Soul\n\n## Tone\n\nBe brief.\n") as buffer:
        assert await buffer.rules() == ["missing-core"]
        buffer.change(buffer.text.replace("Tone", "Tone (non-negotiable)"))
        assert await buffer.rules() == []


@shared_loop
@pytest.mark.parametrize("path", [INBOX, RECORD])
async def test_diagnostics_are_the_findings_of_check(client, failing, path):
    findings = talklint("check", "--format", "json", path).json["findings"]
    with opened(client, failing / path) as buffer:
        diagnostics = await buffer.diagnostics()
    assert findings
    for diagnostic, finding in zip(diagnostics, findings, strict=True):
        assert (diagnostic.code, diagnostic.source) == (finding["rule"], "talklint")
        assert diagnostic.severity == {"error": 1, "warning": 2, "info": 3}[finding["severity"]]
        assert diagnostic.range.start == types.Position(finding["line"] - 1, finding["column"] - 1)
        assert diagnostic.message.startswith(f"{finding['message']}\nhelp: {finding['help'][:15]}")


@shared_loop
async def test_diagnostics_follow_the_buffer_until_it_closes(client, passing):
    good = (passing / INBOX).read_text(encoding="utf-8")
    with opened(client, passing / INBOX, FAILING_INBOX) as buffer:
        assert await buffer.rules() == ["fake-reply", "unread-backlog"]
        buffer.change(good)
        assert await buffer.rules() == []
        buffer.change(FAILING_INBOX)
        assert await buffer.rules() == ["fake-reply", "unread-backlog"]
        del client.diagnostics[buffer.uri]
        client.text_document_did_save(types.DidSaveTextDocumentParams(buffer.id))
        assert await buffer.rules() == ["fake-reply", "unread-backlog"]
    assert await buffer.rules() == []


async def assert_right_places(client, folder):
    configure(folder, '[custom-rules.mine]\nmessage = "no"\nscope = ["participants"]\nphrases = ["全面預約"]')
    text = (folder / CHINESE_RECORD).read_text(encoding="utf-8")
    text = text.replace("我支持全面", "👩‍👩‍👧𠮷\u2028é\f\x85\x1c我支持全面")
    for start, line_end in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
        with opened(client, folder / CHINESE_RECORD, start + text.replace("\n", line_end)) as buffer:
            assert [buffer.under(it) for it in await buffer.diagnostics() if it.code == "mine"] == ["全面預約"] * 2
            before = buffer.text
            await buffer.choose("mine", "Ignore mine here")
            comment = f"<!-- talklint-ignore mine: reason -->{line_end}"
            assert buffer.text == before.replace("**羅石**：👩", f"{comment}**羅石**：👩")
            assert (await buffer.rules()).count("mine") == 1
    # A finding on the first line, and an edit on a last line that has no end
    stale = "<!-- talklint-ignore-file long-ding: 😀 old -->"
    with opened(client, folder / INBOX, f"\ufeff{stale}\n# Persona Inbox: ridge-001\n\n😀 {stale}") as buffer:
        assert [buffer.under(it) for it in await buffer.diagnostics()] == [stale] * 2
        for _ in range(2):
            await buffer.choose("unused-suppression", "Fix unused-suppression")
        assert buffer.text == "\ufeff# Persona Inbox: ridge-001\n\n😀 "


@shared_loop
async def test_places_in_utf_16(client, passing):
    await assert_right_places(client, passing)


@shared_loop
async def test_places_in_a_negotiated_encoding(modern_client, passing):
    await assert_right_places(modern_client, passing)


@shared_loop
@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://", "file:///c%3A/Users/me/notes.md"])
async def test_a_buffer_with_no_file_is_known_by_its_title(client, uri):
    with opened(client, uri, FAILING_INBOX) as buffer:
        assert await buffer.rules() == ["fake-reply", "unread-backlog"]


@shared_loop
async def test_a_uri_is_decoded_once(client, folder):
    inside = folder / "夢 蝶 #1 %41"
    inside.mkdir()
    configure(inside, 'ignore = ["fake-reply"]')
    with opened(client, inside / "inbox.md", FAILING_INBOX) as buffer:
        assert await buffer.rules() == ["unread-backlog"]


@shared_loop
async def test_other_markdown_and_excluded_files_get_nothing(client, failing):
    configure(failing, 'exclude = ["output/"]')
    for path, text in (("notes.md", "# Notes\n\n各有道理\n"), ("empty.md", ""), (RECORD, None)):
        with opened(client, failing / path, text) as buffer:
            buffer.change(buffer.text + "\n")
            assert await buffer.actions(TOP) == {}
            assert await buffer.hover(TOP.start) is None
        assert await buffer.diagnostics() is None
        assert not client.messages


@shared_loop
async def test_a_buffer_that_stops_being_ours_is_cleared(client, folder):
    with opened(client, folder / "notes.md", FAILING_RECORD) as buffer:
        assert await buffer.rules()
        buffer.change("# Notes\n")
        assert await buffer.rules() == []


@shared_loop
async def test_a_large_buffer_ends_with_the_findings_of_its_last_version(client, passing):
    large = FAILING_INBOX + FAILING_INBOX[FAILING_INBOX.index("<!-- ding-d0e4a0") :] * 600
    configure(passing, 'select = ["fake-reply"]')
    with opened(client, passing / INBOX, large) as buffer:
        buffer.change(large + "\n")
        buffer.change(large.replace("replied: true", "replied: false"))
        await buffer.unasked([])
        buffer.change(large)
        assert await buffer.rules() == ["fake-reply"]


@shared_loop
async def test_hover_explains_the_rule(client, failing):
    with opened(client, failing / INBOX) as buffer:
        diagnostic = await buffer.find("fake-reply")
        hover = await buffer.hover(diagnostic.range.start)
        assert hover.range == diagnostic.range
        assert hover.contents.value.lstrip("#") == talklint("explain", "fake-reply").out.lstrip("#").rstrip()
        assert await buffer.hover(TOP.start) is None


def cursor_at(text, words):
    """The place of the last `words` in an English text."""
    *lines, before = text[: text.rindex(words)].split("\n")
    position = types.Position(len(lines), len(before))
    return types.Range(position, position)


@shared_loop
async def test_hover_shows_a_claims_quotes_as_text(client, passing):
    text = swap(CITED_ENGLISH, "lost data cannot", "lost \\*data\\* cannot")
    with opened(client, passing / RECORD, text) as buffer:
        for words in ("says migrations must", "^3];"):
            hover = await buffer.hover(cursor_at(text, words).start)
            assert hover.contents.value.endswith("until Monday, because lost \\*data\\* cannot be rolled back.”")


@shared_loop
async def test_an_uncited_claim_is_offered_the_nearest_sentences(client, passing):
    with opened(client, passing / RECORD, ENGLISH.replace("\n", "\r\n")) as buffer:
        for claim in ("Friday deploys are allowed", "Friday deploys are allowed", "says migrations must", "says migr"):
            assert await buffer.rules() == ["uncited-claim"]
            actions = await buffer.actions(cursor_at(buffer.text, claim))
            buffer.apply(next(it for title, it in actions.items() if title.startswith("Cite") and "Mara" not in title))
        assert await buffer.rules() == []
    assert "[^2]: Nell, Round 2: “Friday deploys until noon with a tested rollback work for me.”\r\n" in buffer.text


@shared_loop
async def test_a_sentence_is_offered_to_its_speakers_uncited_claims(client, passing):
    text = swap(CITED_ENGLISH, "Monday[^3]", "Monday")
    with opened(client, passing / RECORD, text) as buffer:
        assert await buffer.actions(cursor_at(text, "harder to roll back")) == {}
        [action] = (await buffer.actions(cursor_at(text, "real danger"))).values()
        buffer.apply(action)
        assert await buffer.rules() == []
    assert (
        buffer.text == swap(CITED_ENGLISH, "[^3];", "[^5];") + "[^5]: Ivo, Round 2: “The evening is the real danger.”\n"
    )


@shared_loop
async def test_a_quick_fix_changes_only_its_own_text(client, failing):
    text = "\ufeff" + FAILING_INBOX.replace("\n", "\r\n")
    with opened(client, failing / INBOX, text) as buffer:
        await buffer.choose("fake-reply", "Fix fake-reply")
        assert buffer.text == text.replace("replied: true", "replied: false")


@shared_loop
async def test_fix_all_is_what_check_fix_does(client, failing):
    text = FAILING_INBOX.replace("<!-- ding-d3e4a3 -->\n", "")
    with opened(client, failing / INBOX, text) as buffer:
        [action] = (await buffer.actions(TOP, ["source.fixAll"])).values()
        buffer.apply(action)
        assert buffer.text == FAILING_INBOX.replace("replied: true", "replied: false")
        assert await buffer.actions(TOP, ["source.fixAll"]) == {}


@shared_loop
@pytest.mark.parametrize("path", [INBOX, RECORD])
async def test_every_finding_can_be_ignored_alone(client, failing, path):
    with opened(client, failing / path) as buffer:
        while rules := await buffer.rules():
            actions = await buffer.actions((await buffer.find(rules[0])).range, ["quickfix"])
            buffer.apply(next(it for title, it in actions.items() if title.startswith(f"Ignore {rules[0]} ")))
            assert Counter(await buffer.rules()) == Counter(rules[1:])
    assert talklint("check", "--strict", "--stdin-filename", path, stdin=buffer.text).code == 0


@shared_loop
async def test_an_ignore_comment_keeps_a_table_whole(client, failing):
    text = FAILING_RECORD.replace("| Ivo | Weekend", "| Zed | Weekend").replace("| Nell | A", "| Yan | A")
    with opened(client, failing / RECORD, text) as buffer:
        for left in (1, 0):
            await buffer.choose("unknown-speaker", "Ignore unknown-speaker here")
            assert (await buffer.rules()).count("unknown-speaker") == left
    assert re.search(r"-->\n\| Participant .*\n\|---.*\n\| Zed .* -->\n\| Yan ", buffer.text)


@shared_loop
async def test_a_finding_in_no_item_is_ignored_for_the_file(client, passing):
    (passing / INBOX).with_name("_v1.md").unlink()
    text = (passing / INBOX).read_text(encoding="utf-8")
    comment = "<!-- talklint-ignore-file unspawned-persona: reason -->\n"
    for front_matter in ("", "---\ntags: notes\n---\n"):
        with opened(client, passing / INBOX, front_matter + text) as buffer:
            await buffer.choose("unspawned-persona", "Ignore unspawned-persona in this file")
            assert buffer.text == front_matter + comment + text
            assert await buffer.rules() == []


@shared_loop
@pytest.mark.parametrize(("rule", "text"), [("merge-conflict", "<<<<<<< a\n"), ("unreadable-file", "\0")])
async def test_what_no_comment_hides_has_no_action(client, passing, rule, text):
    with opened(client, passing / INBOX, FAILING_INBOX + text) as buffer:
        assert await buffer.actions((await buffer.find(rule)).range) == {}


@shared_loop
async def test_a_new_configuration_is_picked_up_with_no_word_from_the_client(client, failing):
    with opened(client, failing / INBOX) as buffer:
        assert await buffer.rules() == ["fake-reply", "unread-backlog"]
        configure(failing, 'lang = "zh-Hant"\nignore = ["unread-backlog"]')
        await buffer.unasked(["fake-reply"])
        [diagnostic] = await buffer.diagnostics()
        assert "\n建議：" in diagnostic.message
        assert "在此處忽略 fake-reply" in await buffer.actions(diagnostic.range, ["quickfix"])


@shared_loop
async def test_changed_neighbours_are_picked_up(client, passing):
    overlay = (passing / INBOX).with_name("_v1.md")
    overlay.unlink()
    skill = passing / ".claude/skills/character-bai-lu/SKILL.md"
    kept = skill.rename(passing / "kept")
    with opened(client, passing / INBOX) as inbox, opened(client, passing / CHINESE_RECORD) as record:
        assert (await inbox.rules(), await record.rules()) == (["unspawned-persona"], ["unknown-skill"])
        overlay.touch()
        inbox.change(inbox.text)
        assert await inbox.rules() == []
        kept.rename(skill)
        inbox.change(inbox.text)
        assert await record.rules() == []


@shared_loop
@pytest.mark.parametrize("bad", ["lang = ", 'ignore = ["fake-repyl"]', "strcit = true"])
async def test_a_bad_configuration_is_told_once(client, failing, bad):
    configure(failing, bad)
    with opened(client, failing / INBOX) as inbox, opened(client, failing / RECORD):
        inbox.change(inbox.text + "\n")
        client.text_document_did_save(types.DidSaveTextDocumentParams(inbox.id))
        [diagnostic] = await inbox.diagnostics()
        assert [message.message for message in client.messages] == [diagnostic.message]
        assert "talklint.toml" in diagnostic.message
        configure(failing, "")
        inbox.change(inbox.text)
        assert await inbox.rules() == ["fake-reply", "unread-backlog"]
        configure(failing, bad)
        inbox.change(inbox.text)
        assert await inbox.rules() == [None]
        assert len(client.messages) == 2


def test_standard_output_holds_only_the_protocol():
    # A lone surrogate, which an editor that counts in UTF-16 may hold
    document = {"uri": "untitled:1", "languageId": "markdown", "version": 0, "text": FAILING_INBOX + "\ud83d"}
    messages = (
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "no/such/method", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {"method": "exit"},
    )
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    stdin = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    result = spawn("lsp", "--stdio", stdin=stdin, line_end="\n", timeout=60)
    before, *answers = re.split(r"Content-Length: \d+\r\n(?:.+\r\n)*\r\n", result.out)
    _, published = map(json.loads, answers)
    assert before == ""
    assert [it["code"] for it in published["params"]["diagnostics"]] == ["unreadable-file"]
    assert result.code == 1, "an exit with no shutdown before it"


NEOVIM_STEPS = """
local function wait_for(rule, wanted)
  local found
  assert(vim.wait(60000, function()
    found = vim.iter(vim.diagnostic.get(0)):find(function(it) return it.code == rule end)
    return (found ~= nil) == wanted
  end), rule)
  return found
end

assert(vim.wait(60000, function() return vim.lsp.get_clients({ bufnr = 0 })[1] end), "no server")
vim.cmd([[%s/^山屋床位改成預約，/😀山屋床位或許改成預約，/]])
vim.cmd.write()
local found = wait_for("hedged-consensus", true)
io.stdout:write(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1])

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.title == "Ignore hedged-consensus here" end })
wait_for("hedged-consensus", false)
vim.cmd.write()
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_neovim_with_the_documented_set_up(passing):
    if subprocess.run(["nvim", "--clean", "--headless", "+if has('nvim-0.11') | q | else | cq | endif"]).returncode:
        pytest.skip("needs Neovim 0.11")
    (passing / "init.lua").write_text(re.search(r"```lua\n(.*?)```", GUIDE, re.DOTALL)[1], encoding="utf-8")
    (passing / "steps.lua").write_text(NEOVIM_STEPS, encoding="utf-8")
    command = ["nvim", "--headless", "-i", "NONE", "-n", "-u", "init.lua", CHINESE_RECORD, "-l", "steps.lua"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=200)
    assert (done.returncode, done.stdout) == (0, "或許"), done.stderr
    assert "<!-- talklint-ignore hedged-consensus: reason -->" in (passing / CHINESE_RECORD).read_text(encoding="utf-8")


def test_the_extension_has_our_version_and_a_path_that_needs_trust():
    manifest = json.loads((ROOT / "editors" / "vscode" / "package.json").read_text(encoding="utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert manifest["version"] == project["version"]
    restricted = manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert restricted == list(manifest["contributes"]["configuration"]["properties"]) == ["talklint.path"]


@shared_loop
async def test_hover_shows_the_whole_sentence_of_a_quote(client, passing):
    text = swap(CITED_ENGLISH, "“Migrations must wait until Monday”", "“lock a large table”")
    with opened(client, passing / RECORD, text) as buffer:
        hover = await buffer.hover(cursor_at(text, "says migrations must").start)
        assert hover.contents.value.endswith("“Even a new column can lock a large table for hours.”")
