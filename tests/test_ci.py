"""The CI formats, `init`, the action and the pre-commit hook."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from conftest import FIXTURES, ROOT, git, talklint
from samples import FAILING_RECORD, ding, inbox
from texts import tree

WORKFLOW = Path(".github/workflows/talklint.yml")
SOURCES = ["https://github.com/example/talklint@v1", "https://user:secret@git.example.org/talklint.git@abc123"]
SARIF_SCHEMA = ROOT.parent / "shared" / "sarif-schema-2.1.0.json"


def load(path):
    return YAML(typ="safe").load(Path(path))


def test_annotations_are_escaped_and_have_columns_only_on_one_line():
    Path("a,b%.md").write_text(
        inbox(ding("字" * 200 + "\n" + "字" * 200, to_persona='"x\\n::stop-commands::100%"')), "utf-8"
    )
    error, warning, _ = talklint("check", "--format", "github").out.splitlines()
    assert error.startswith("::error title=talklint (wrong-inbox),file=a%2Cb%25.md,line=10,endLine=10,col=1,endColumn=")
    assert "x%0A::stop-commands::100%25" in error
    assert warning.startswith("::warning ")
    assert ",col=" not in warning


def test_the_job_summary_keeps_users_text_as_text():
    Path("a.md").write_text(inbox(ding(to_persona='"<img>|[x](y)"')), "utf-8")
    assert r"\<img\>\|\[x\](y)" in talklint("check", "--format", "markdown").out


def test_sarif_has_what_code_scanning_needs(folder, monkeypatch):
    git("init")
    Path("讨论 1").mkdir()
    monkeypatch.chdir("讨论 1")
    Path("a.md").write_text(FAILING_RECORD, "utf-8")
    [run] = talklint("check", "--format", "sarif", Path("a.md").absolute()).json["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert {it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for it in run["results"]} == {
        "%E8%AE%A8%E8%AE%BA%201/a.md"
    }
    helped = {rule["id"] for rule in run["tool"]["driver"]["rules"] if rule["help"]["markdown"]}
    assert {it["ruleId"] for it in run["results"]} <= helped
    Path("a.md").write_text("\n\n" + FAILING_RECORD, "utf-8")
    [moved] = talklint("check", "--format", "sarif").json["runs"]
    assert [it["partialFingerprints"] for it in moved["results"]] == [
        it["partialFingerprints"] for it in run["results"]
    ]


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="needs OASIS's schema")
def test_sarif_is_valid(failing):
    jsonschema.validate(talklint("check", "--format", "sarif").json, json.loads(SARIF_SCHEMA.read_bytes()))


@pytest.mark.parametrize("source", [[], *(["--source", it] for it in SOURCES)])
def test_init_sets_up_all_four_and_a_second_run_changes_nothing(passing, source):
    git("init")
    assert talklint("init", *source).code == 0
    first = tree(passing)
    assert {it["state"] for it in talklint("init", *source, "--format", "json").json}.isdisjoint({"written", "kept"})
    assert tree(passing) == first
    assert not any(b"secret" in data for data in first.values())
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
    ],
)
def test_init_keeps_a_pre_commit_configuration(config):
    path = Path(".pre-commit-config.yaml")
    path.write_bytes(config.encode())
    before = load(path)
    assert talklint("init", "pre-commit", "--source", SOURCES[0]).code == 0
    ours = {"repo": "https://github.com/example/talklint", "rev": "v1", "hooks": [{"id": "talklint"}]}
    assert load(path) == before | {"repos": [ours, *before.get("repos", [])]}
    assert "# mine" in path.read_text()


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
    assert set(settings["hooks"]) == {"PostToolUse", "Stop", "SessionStart"}
    assert Path(".gitattributes").read_text().startswith("*.png binary\n**/")
    assert WORKFLOW.read_text() == "mine"


@pytest.mark.parametrize(
    ("setup", "path", "text"),
    [
        ("claude", ".claude/settings.json", "{oops"),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("pre-commit", ".pre-commit-config.yaml", "repos: [{repo: meta}]"),
    ],
)
def test_init_leaves_what_it_cannot_edit(setup, path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    assert talklint("init", setup).code == 1
    assert Path(path).read_text() == text


@pytest.mark.skipif(os.name != "posix", reason="needs bash and links")
@pytest.mark.parametrize(("sample", "errors"), [("passing", 0), ("failing", 5)])
def test_the_actions_script(folder, sample, errors):
    (folder / "talklint").symlink_to(sys.prefix)
    outputs = {"GITHUB_STEP_SUMMARY": str(folder / "summary"), "INPUT_SARIF": str(folder / "sarif")}
    env = os.environ | outputs | {"RUNNER_TEMP": str(folder), "INPUT_PATHS": "constitution\noutput\n"}
    done = subprocess.run(["bash", ROOT / "action/check.sh"], cwd=FIXTURES / sample, env=env, capture_output=True)
    assert (done.returncode, done.stdout.count(b"::error ")) == (min(errors, 1), errors)
    assert (folder / "summary").read_text("utf-8").count("| error |") == errors
    assert len(json.loads((folder / "sarif").read_bytes())["runs"][0]["results"]) == errors


@pytest.mark.installs
def test_pre_commit_installs_the_hook_from_the_repository(failing, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    Path("README.md").write_text("# Not ours")
    git("init")
    git("add", ".")
    done = subprocess.run([sys.executable, "-m", "pre_commit", "try-repo", ROOT, "--all-files"], capture_output=True)
    assert (done.returncode, b"Found 5 errors in 2 files" in done.stdout) == (1, True), done.stdout.decode()
