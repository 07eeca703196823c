"""`talklint init`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from conftest import FIXTURES, ROOT, commit, git, talklint
from samples import INBOX_PATH
from texts import tree

WORKFLOW = Path(".github/workflows/talklint.yml")
SOURCES = ["https://github.com/example/talklint@v1", "https://user:hunter2@git.example.org/talklint.git@abc123"]
DRIVER = "merge.talklint.driver"
SETTINGS = Path(".claude/settings.json")


def load(path):
    return YAML(typ="safe").load(Path(path))


@pytest.mark.parametrize("source", [[], *(["--source", it] for it in SOURCES)])
def test_init_sets_up_all_four_and_a_second_run_changes_nothing(passing, source):
    git("init")
    assert talklint("init", *source).code == 0
    first = tree(passing)
    assert {it["state"] for it in talklint("init", *source, "--format", "json").json}.isdisjoint({"written", "kept"})
    assert tree(passing) == first
    assert not any(b"hunter2" in data for data in first.values())
    assert load(WORKFLOW)["jobs"]["talklint"]["steps"][-1]["with"].keys() <= load(ROOT / "action.yml")["inputs"].keys()
    assert talklint("check", "--strict").code == 0
    assert "talklint" not in talklint("skills", "list").out
    if shutil.which("actionlint"):
        assert subprocess.run(["actionlint"]).returncode == 0


@pytest.mark.parametrize(
    "config",
    [
        "# mine\nrepos:\n-   repo: meta\n    hooks: [{id: identity}]\nfail_fast: true\n",
        "repos:  # mine\r\n    # first\r\n    - repo: meta\r\n      hooks: [{id: identity}]",
        "# mine\nrepos: []",
        "fail_fast: true # mine",
        "repos: [] # mine\nfail_fast: true\n",
        "repos: # mine\nfail_fast: true\n",
        "repos:\n  [] # mine\n",
        "repos: [ # mine\n]\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}] # mine\n",
        '{"repos": []} # mine',
        "# mine 好😀\n",
    ],
)
def test_init_keeps_a_pre_commit_configuration(config):
    path = Path(".pre-commit-config.yaml")
    path.write_bytes(config.encode())
    before = load(path) or {}
    assert talklint("init", "pre-commit", "--source", SOURCES[0]).code == 0
    ours = {"repo": "https://github.com/example/talklint", "rev": "v1", "hooks": [{"id": "talklint"}]}
    assert load(path) == before | {"repos": [ours, *(before.get("repos") or [])]}
    assert talklint("init", "pre-commit", "--source", SOURCES[0], "--format", "json").json[0]["state"] == "unchanged"
    assert "# mine" in path.read_text("utf-8")


def test_init_keeps_settings_attributes_and_workflows():
    git("init")
    own = {"hooks": [{"type": "command", "command": "say 好"}]}
    for path, text in {
        ".claude/settings.json": json.dumps({"env": {}, "hooks": {"Stop": [own]}}),
        ".gitattributes": "*.png binary",
        WORKFLOW: "mine",
    }.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    talklint("init")
    settings = json.loads(Path(".claude/settings.json").read_bytes())
    assert (list(settings), settings["hooks"]["Stop"][0]) == (["env", "hooks"], own)
    assert set(settings["hooks"]) == set(json.loads((ROOT / "plugin/hooks/hooks.json").read_bytes())["hooks"])
    assert Path(".gitattributes").read_text().startswith("*.png binary\n**/")
    assert WORKFLOW.read_text() == "mine"


@pytest.mark.parametrize(
    ("setup", "path", "text"),
    [
        ("claude", ".claude/settings.json", "{oops"),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("pre-commit", ".pre-commit-config.yaml", "repos: {repo: meta}"),
        ("pre-commit", ".pre-commit-config.yaml", "repos: [oops"),
        ("pre-commit", ".pre-commit-config.yaml", "- repo: meta"),
    ],
)
def test_init_leaves_what_it_cannot_edit(setup, path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    assert talklint("init", setup).code == 1
    assert Path(path).read_text() == text


def handlers():
    hooks = json.loads(SETTINGS.read_bytes())["hooks"]
    return {event: [it for group in groups for it in group["hooks"]] for event, groups in hooks.items()}


def test_init_upgrades_what_release_0_1_wrote(folder):
    git("init")
    talklint("init")
    fresh, driver = tree(folder), git("config", DRIVER).stdout
    shutil.copytree(FIXTURES / "init-0.1", folder, dirs_exist_ok=True)
    git("config", DRIVER, "talklint merge-driver %O %A %B")
    assert talklint("init").code == 0
    assert git("config", DRIVER).stdout == driver
    assert json.loads(SETTINGS.read_bytes()) == json.loads(fresh.pop(folder / SETTINGS))
    assert handlers()["SubagentStop"][0]["args"] == ["hook", "--reviewer", "claude"]
    for name in (".claude/skills/talklint/SKILL.md", ".pre-commit-config.yaml"):
        assert "talklint check --skip-unknown" not in Path(name).read_text("utf-8")
    assert Path(".claude/skills/talklint/SKILL.md").read_bytes() == fresh[folder / ".claude/skills/talklint/SKILL.md"]


@pytest.mark.parametrize("source", SOURCES)
def test_init_moves_the_pinned_revision(folder, source):
    talklint("init", "github", "pre-commit", "--source", source)
    talklint("init", "github", "pre-commit", "--source", source.rpartition("@")[0] + "@2.0")
    assert load(".pre-commit-config.yaml")["repos"][0]["rev"] == "2.0"
    assert "2.0" in WORKFLOW.read_text()


@pytest.mark.parametrize(
    ("command", "upgraded"),
    [
        (
            "talklint hook --config ci.toml",
            {"command": "talklint", "args": ["hook", "--config", "ci.toml", "--reviewer", "claude"]},
        ),
        ("talklint hook --reviewer none", {"command": "talklint", "args": ["hook", "--reviewer", "none"]}),
        ('"$HOME/bin/talklint" hook', {"command": '"$HOME/bin/talklint" hook --reviewer claude'}),
    ],
)
def test_init_keeps_the_users_own_hook_command_and_skill(command, upgraded):
    skill = Path(".claude/skills/talklint/SKILL.md")
    skill.parent.mkdir(parents=True)
    skill.write_text("mine")
    SETTINGS.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}))
    talklint("init", "claude")
    assert list(handlers().values()) == [[{"type": "command", "timeout": 600, **upgraded}]] * 6
    assert skill.read_text() == "mine"


def test_init_upgrades_the_hooks_of_release_0_2_and_leaves_a_neighbouring_hook_its_matcher(folder):
    talklint("init", "claude")
    fresh, old = json.loads(SETTINGS.read_bytes()), json.loads((FIXTURES / "init-0.2" / SETTINGS).read_bytes())
    own = {"type": "command", "command": "prettier"}
    old["hooks"]["PostToolUse"][0]["hooks"].append(own)
    SETTINGS.write_text(json.dumps(old))
    talklint("init", "claude")
    fresh["hooks"]["PostToolUse"].insert(0, {"matcher": "Write|Edit|MultiEdit", "hooks": [own]})
    assert json.loads(SETTINGS.read_bytes()) == fresh


@pytest.mark.parametrize(("agent", "path"), [("gemini", ".gemini/settings.json"), ("codex", ".codex/hooks.json")])
def test_init_sets_up_another_agent_and_mends_hooks_copied_from_claude_code(agent, path):
    Path(path).parent.mkdir()
    copied = {"type": "command", "command": "talklint", "args": ["hook"]}
    Path(path).write_text(json.dumps({"theme": "dark", "hooks": {"SessionStart": [{"hooks": [copied]}]}}))
    said = talklint("init", agent).out
    assert all(words in said for words in ("second reader", "TALKLINT_REVIEWER=none", "approve"))
    settings = json.loads(Path(path).read_bytes())
    assert list(settings) == ["theme", "hooks"]
    commands = [it["command"] for groups in settings["hooks"].values() for group in groups for it in group["hooks"]]
    assert commands == [f"talklint hook --reviewer {agent}"] * len(settings["hooks"])
    assert Path(".agents/skills/talklint/SKILL.md").is_file()
    assert "written" not in {it["state"] for it in talklint("init", agent, "--format", "json").json}


def test_the_plugin_holds_what_init_writes():
    talklint("init", "claude")
    plugin = ROOT / json.loads((ROOT / ".claude-plugin/marketplace.json").read_bytes())["plugins"][0]["source"]
    assert json.loads((plugin / "hooks/hooks.json").read_bytes()) == json.loads(SETTINGS.read_bytes())
    skill = "skills/talklint/SKILL.md"
    assert (plugin / skill).read_text("utf-8") == Path(".claude", skill).read_text("utf-8")
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_bytes())["version"] in talklint("--version").out


@pytest.fixture
def off_the_path(monkeypatch):
    folders = os.environ["PATH"].split(os.pathsep)
    monkeypatch.setenv("PATH", os.pathsep.join(it for it in folders if not shutil.which("talklint", path=it)))


def test_off_the_path_init_says_what_to_do_and_commits_no_path(off_the_path, folder):
    git("init")
    assert f"Add {os.path.dirname(sys.executable)} to the end of your PATH" in talklint("init").out
    assert not any(os.path.dirname(sys.executable).encode() in data for data in tree(folder).values())


def merge_two_dings():
    """Send a ding on each of two branches, and merge them. Return git's exit code and the inbox."""
    for branch, body in (("theirs", "Theirs?"), ("ours", "Ours?")):
        git("checkout", "-b", branch, "main")
        talklint("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", body)
        commit()
    return git("merge", "theirs", check=False).returncode, Path(INBOX_PATH).read_text("utf-8")


def test_the_merge_driver_runs_from_an_install_that_is_off_the_path(repository, off_the_path):
    code, text = merge_two_dings()
    assert (code, "Ours?" in text, "Theirs?" in text) == (0, True, True)


@pytest.mark.parametrize("command", ["no-such-talklint merge-driver %O %A %B", "false"])
def test_a_driver_that_cannot_run_leaves_both_sides(repository, command):
    git("config", DRIVER, command)
    talklint("init", "merge-driver")
    code, text = merge_two_dings()
    assert (code, text.count("Ours?"), text.count("Theirs?"), text.count("<<<<<<< ours")) == (1, 1, 1, 1)


def test_a_bad_configuration_leaves_both_sides(repository):
    git("config", DRIVER, git("config", DRIVER).stdout.strip().replace("merge-driver", "merge-driver --config gone"))
    _, text = merge_two_dings()
    assert (text.count("Ours?"), text.count("Theirs?")) == (1, 1)


def test_a_workflow_that_lacked_the_address_gets_it_and_then_needs_no_variable(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("talklint.cli.init.find_origin", lambda given: None)
        talklint("init", "github")
    assert "vars." in WORKFLOW.read_text()
    talklint("init", "github", "--source", SOURCES[1])
    assert "vars." not in WORKFLOW.read_text()
    workflow = load(WORKFLOW)
    assert "merge_group" in workflow["on"]
    assert "secrets.TALKLINT_TOKEN" in workflow["jobs"]["talklint"]["steps"][0]["with"]["token"]
