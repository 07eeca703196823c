"""Time talklint beside Vale (one phrase rule) and rumdl (no cache), as whole processes, taking turns.

usage: python benchmarks/compare.py [--keep FOLDER] [WORDS OF A ROW'S NAME]

It needs `talklint`, `vale` and `rumdl` on the PATH, and Linux or macOS. Exits 1 if a row misses its limit.
"""

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inputs import git
from rows import Run, generate, rows

MOST_MEGABYTES = 200


def measure(run: Run, top: Path) -> tuple[float, float]:
    """Milliseconds, and the megabytes of the largest process."""
    env = os.environ | {"XDG_CACHE_HOME": str(top / "cache")}
    if run.edits:
        run.edits.write_bytes(run.edits.read_bytes() + b"\n")
    elif run.command[0] == "talklint":
        shutil.rmtree(top / "cache", ignore_errors=True)
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, run.command)),
        stdin=-1,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=env,
        cwd=run.folder,
    ) as process:
        assert process.stdin
        process.stdin.write(run.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - began
    # The hook exits 2 when it hands something back to the agent.
    if os.waitstatus_to_exitcode(status) not in ((0,) if run.writes else (0, 2) if "hook" in run.command else (0, 1)):
        sys.exit(f"failed: {run.command}")
    if run.writes:
        git(run.folder, "checkout", ".")
        git(run.folder, "clean", "-fd")
    return elapsed * 1000, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def compare(top: Path, words: str) -> bool:
    versions = (subprocess.check_output([it, "--version"], text=True).strip() for it in ("vale", "rumdl"))
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, {', '.join(versions)}\n")
    print("| Work | talklint | Memory | Beside | Its time | Ratio | Limit |\n|---|---|---|---|---|---|---|")
    all_met = True
    for row in (row for row in rows(top) if words in f"{row.name} {row.peer_name}"):
        pairs = [(measure(row.ours, top), measure(row.peer, top)) for _ in range(row.repeats + 1)][1:]
        ours, peer = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
        memory = max(pair[0][1] for pair in pairs)
        met = ours <= row.limit * peer and memory < MOST_MEGABYTES
        all_met &= met
        limit = "" if row.limit == float("inf") else f"{row.limit}{'' if met else ' MISSED'}"
        cells = (row.name, f"{ours:.0f} ms", f"{memory:.0f} MB", row.peer_name, f"{peer:.0f} ms", f"{ours / peer:.2f}")
        print(f"| {' | '.join(cells)} | {limit} |", flush=True)
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="")
    parser.add_argument("--keep", type=Path, help="make the inputs here, or use those that are here")
    arguments = parser.parse_args()
    if missing := [name for name in ("talklint", "vale", "rumdl") if not shutil.which(name)]:
        sys.exit(f"not on the PATH: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as scratch:
        top = (arguments.keep or Path(scratch)).resolve()
        if not (top / "repository").exists():
            generate(top)
        sys.exit(0 if compare(top, arguments.words) else 1)


if __name__ == "__main__":
    main()
