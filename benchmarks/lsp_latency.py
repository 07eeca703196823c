"""The time from a change to its diagnostics in `talklint lsp`, and the server's memory over 1,000 edits.

Exits 1 if a target is missed. Memory is read with `ps`, so this needs Linux or macOS.
"""

import json
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SAMPLE = Path(__file__).parent.parent / "fixtures" / "passing"
EDITS = 1000
WARM_UP = 50
TARGET_MS = 15
FLAT_MB = 0.5
RECORD_BYTES = 7000
DINGS = 50
# Each edit types over this mark, so that no two versions are the same.
CURSOR = "\0"
# **名**：what is said
TURN = re.compile(r"^\*\*[^*\n]+\*\*：.+\n\n", re.MULTILINE)


class Client:
    """Plain JSON-RPC, so that the time is the server's and not a client library's."""

    def __init__(self, folder: Path) -> None:
        command = [sys.executable, "-m", "talklint", "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder)
        assert self.process.stdin and self.process.stdout
        self._in, self._out = self.process.stdin, self.process.stdout
        self.send("initialize", {"processId": os.getpid(), "rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})

    def send(self, method: str, params: object = None, **more: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        body = json.dumps(message, ensure_ascii=False).encode()
        self._in.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._in.flush()

    def receive(self) -> Any:
        headers = dict(line.split(b":", 1) for line in iter(lambda: self._out.readline().strip(), b""))
        return json.loads(self._out.read(int(headers[b"Content-Length"])))

    def diagnostics(self, version: int) -> list[Any]:
        while (message := self.receive()).get("params", {}).get("version") != version:
            if message.get("method") == "window/showMessage":
                sys.exit(message["params"]["message"])
        return list(message["params"]["diagnostics"])

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024

    def close(self) -> None:
        self._in.close()
        self.process.wait()


def record(folder: Path) -> tuple[Path, str]:
    """A sample record, with its turns said again until it has the usual size."""
    path = folder / "output" / "discussions" / "2026-03-17-hut-booking.md"
    text = path.read_text(encoding="utf-8")
    turns = list(TURN.finditer(text, text.index("### "), text.index("## 結論")))
    more = ""
    for turn in turns * 10:
        if len((text + more).encode()) < RECORD_BYTES:
            more += turn[0]
    end = turns[-1].end()
    return path, f"{text[:end]}{more.rstrip()}{CURSOR}\n\n{text[end:]}"


def ding(number: int) -> str:
    """The last three are unread, and three others have a fake reply."""
    at, unread = f"2026-03-01T08:{number:02}:00Z", number >= DINGS - 3
    reply = f"### reply by ridge-001 @ {at}\n\n放在共用资料夹的第 {number} 格。\n\n— ridge-001 @ {at}\n\n"
    return (
        f"<!-- ding-a0c0{number:02} -->\n---\nfrom_persona: basecamp\nto_persona: ridge-001\n"
        f'ding_id: a0c0{number:02}\nding_at: {at}\nsession_context: "整理本周笔记"\nexpects_reply: true\n'
        f"replied: {'false' if unread else 'true'}\n---\n\n"
        f"请问第 {number} 次会议的笔记放在哪个资料夹？{CURSOR * (number == DINGS - 1)}\n\n— basecamp @ {at}\n\n"
        f"{'' if unread or number % 20 == 0 else reply}---\n\n"
    )


def inbox(folder: Path) -> tuple[Path, str]:
    path = folder / "constitution" / "demo" / "personas" / "ridge-001" / "inbox.md"
    return path, "# Persona Inbox: ridge-001\n\n" + "".join(map(ding, range(DINGS)))


def measure(name: str, folder: Path, path: Path, text: str) -> bool:
    client, uri = Client(folder), path.as_uri()
    opened = {"uri": uri, "languageId": "markdown", "version": 0, "text": text.replace(CURSOR, "")}
    client.send("textDocument/didOpen", {"textDocument": opened})
    findings = len(client.diagnostics(0))
    times, memory = [], []
    for version in range(1, WARM_UP + EDITS + 1):
        typed = text.replace(CURSOR, f"还有第{version}点。")
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": typed}]}
        started = time.perf_counter()
        client.send("textDocument/didChange", change)
        client.diagnostics(version)
        times.append((time.perf_counter() - started) * 1000)
        if version >= WARM_UP and (version - WARM_UP) % (EDITS // 4) == 0:
            memory.append(client.megabytes())
    client.close()
    times = times[WARM_UP:]
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{name}: {len(text.encode()) / 1000:.1f} KB, {findings} findings")
    print(f"  median {statistics.median(times):.1f} ms, 95th percentile {p95:.1f} ms (target {TARGET_MS})")
    print(f"  MB at every {EDITS // 4} edits: {', '.join(f'{it:.1f}' for it in memory)}")
    # The caches, which are bounded, take the first edits to fill.
    return p95 <= TARGET_MS and memory[-1] - memory[len(memory) // 2] <= FLAT_MB


def main() -> None:
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(SAMPLE, Path(temporary, "sample")))
        (folder / "talklint.toml").write_text("strict = true\n", encoding="utf-8")
        met = [measure("record", folder, *record(folder)), measure(f"inbox of {DINGS} dings", folder, *inbox(folder))]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
