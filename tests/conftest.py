import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from talklint.cli import cli

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
COMMAND = [sys.executable, "-m", "talklint"]
# On 2026-03-07, no ding of the samples has waited long enough for `unanswered-ding`.
os.environ["SOURCE_DATE_EPOCH"] = "1772841600"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rules(self):
        """The rules that fired, under `--format json`."""
        return [finding["rule"] for finding in self.json["findings"]]


def talklint(*arguments, stdin=None):
    """Run the command line in this process."""
    result = CliRunner().invoke(cli, [str(it) for it in arguments], input=stdin, catch_exceptions=False)
    return Result(result.exit_code, result.stdout, result.stderr)


def spawn(*arguments, stdin=b"", env=None, line_end=os.linesep, **options):
    """Run the command line as a process of its own. Each `line_end` that it prints is read as LF."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | (env or {}), **options)
    return Result(done.returncode, *(it.decode().replace(line_end, "\n") for it in (done.stdout, done.stderr)))


def git(*arguments, check=True):
    if not shutil.which("git"):
        pytest.skip("needs git")
    return subprocess.run(["git", *map(str, arguments)], capture_output=True, check=check, encoding="utf-8")


@pytest.fixture(scope="session")
def no_agents(tmp_path_factory):
    """A folder of commands that only fail. First on the PATH, it keeps every test from an agent that is installed."""
    folder = tmp_path_factory.mktemp("no-agents")
    for name in ("claude", "gemini", "codex"):
        (folder / name).write_text("#!/bin/sh\nexit 97\n")
        (folder / name).chmod(0o755)
        (folder / f"{name}.cmd").write_text("@exit /b 97\n")
    return folder


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch, no_agents):
    """Every test starts in an empty folder, with a home and a git identity of its own."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    monkeypatch.setenv("PATH", os.pathsep.join((str(no_agents), os.path.dirname(sys.executable), os.environ["PATH"])))
    for name in ("GITHUB_ACTIONS", "XDG_CACHE_HOME", "TALKLINT_REVIEWER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def passing(folder):
    """A copy of the sample repository that passes, as the current folder."""
    shutil.copytree(FIXTURES / "passing", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def failing(folder):
    shutil.copytree(FIXTURES / "failing", folder, dirs_exist_ok=True)
    return folder


def commit():
    git("add", "-A")
    git("commit", "--allow-empty", "-m", "work")


@pytest.fixture
def repository(passing):
    git("init", "-b", "main")
    talklint("init", "merge-driver")
    commit()
