"""The CI formats and the action."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from conftest import FIXTURES, ROOT, commit, git, talklint
from samples import FAILING_RECORD, ding, inbox

SARIF_SCHEMA = ROOT.parent / "shared" / "sarif-schema-2.1.0.json"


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


@pytest.fixture
def runner(tmp_path_factory):
    """The runner's temporary folder, with talklint installed in it."""
    if os.name != "posix":
        pytest.skip("needs bash and links")
    folder = tmp_path_factory.mktemp("runner")
    (folder / "talklint").symlink_to(sys.prefix)
    return folder


def action(runner, cwd=None, event=None, **inputs):
    env = {"RUNNER_TEMP": runner, "GITHUB_STEP_SUMMARY": runner / "summary"} | (event or {})
    env |= {f"INPUT_{name.upper()}": value for name, value in inputs.items()}
    return subprocess.run(["bash", ROOT / "action/check.sh"], cwd=cwd, env=os.environ | env, capture_output=True)


@pytest.mark.parametrize(("sample", "fails"), [("passing", False), ("failing", True)])
def test_the_action_annotates_and_writes_a_summary_and_sarif(runner, sample, fails):
    findings = talklint("check", FIXTURES / sample, "--format", "json").json["findings"]
    errors = sum(it["severity"] == "error" for it in findings)
    done = action(runner, FIXTURES / sample, paths="constitution\noutput\n", sarif=runner / "sarif")
    assert (done.returncode, done.stdout.count(b"::error ")) == (fails, errors)
    assert (runner / "summary").read_text("utf-8").count("| error |") == errors
    assert len(json.loads((runner / "sarif").read_bytes())["runs"][0]["results"]) == len(findings)


def test_the_action_passes_a_repository_with_no_inbox_yet_but_no_wrong_path(runner):
    git("init")
    Path("README.md").write_text("# Not ours")
    commit()
    assert action(runner).returncode == 0
    assert action(runner, since="HEAD").returncode == 0
    assert action(runner, paths="README.md").returncode == 1
    assert action(runner, paths="constituton").returncode == 2


def test_the_action_writes_the_report_when_the_check_fails(runner):
    assert action(runner, FIXTURES / "failing", report="talklint", no_suppress="true").returncode == 1
    assert "fake-reply" in (runner / "talklint-report.html").read_text("utf-8")


def test_the_action_runs_nothing_from_the_repository(runner, passing):
    for module in ("venv", "pip", "sitecustomize", "talklint", "click"):
        Path(f"{module}.py").write_text("raise SystemExit('the repository ran')")
    done = action(runner, event={"PYTHONPATH": passing})
    assert (done.returncode, done.stderr) == (0, b"")
    install = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][1]
    assert install["working-directory"] == "${{ runner.temp }}"
    assert install["run"].count('"$PYTHON" -I ') == install["run"].count('"$PYTHON"')


def head():
    return git("rev-parse", "HEAD").stdout.strip()


def add_fault(name):
    Path(f"output/discussions/2026-03-24-{name}.md").write_text(FAILING_RECORD, "utf-8")
    commit()


def run_on(runner, revision, ref="refs/heads/main", **event):
    """The action in a fresh clone, which holds only what the branches hold."""
    git("clone", "--no-local", ".", runner / "clone")
    git("-C", runner / "clone", "checkout", "--detach", revision)
    event |= {"DEFAULT_BRANCH": "main", "GITHUB_REF": ref, "GITHUB_SERVER_URL": "https://github.invalid"}
    return action(runner, runner / "clone", event, since="auto")


@pytest.mark.parametrize("kind", ["pull request", "its own head", "queue", "branch", "tag"])
def test_a_change_is_blamed_for_all_its_faults_and_none_of_the_base(runner, repository, kind):
    git("checkout", "-b", "topic")
    add_fault("ours")
    before = head()
    commit()
    topic = head()
    git("tag", "origin/main")
    git("checkout", "main")
    add_fault("theirs")
    base = head()
    git("checkout", "-b", "merged")
    git("merge", "--no-edit", "topic")
    pull_request = {"PULL_REQUEST_BRANCH": "main", "PULL_REQUEST_HEAD": topic, "BEFORE_PUSH": before}
    event = {
        "pull request": pull_request,
        "its own head": pull_request,
        "queue": {"QUEUE_BASE": base},
        "branch": {"ref": "refs/heads/merged", "BEFORE_PUSH": before},
        "tag": {"ref": "refs/tags/main", "BEFORE_PUSH": before},
    }[kind]
    done = run_on(runner, topic if kind == "its own head" else head(), **event)
    assert (done.returncode, b"-ours.md" in done.stdout, b"-theirs.md" in done.stdout) == (1, True, False)


def test_a_force_push_is_compared_with_what_it_replaced(runner, repository):
    send = talklint("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", "Is the cache still local?")
    assert send.code == 0
    commit()
    before = head()
    git("reset", "--hard", "HEAD~")
    commit()
    done = run_on(runner, head(), BEFORE_PUSH=before)
    assert (done.returncode, b"rewritten-ding" in done.stdout) == (1, True)


@pytest.mark.parametrize(("before", "code"), [("1" * 40, 2), ("0" * 40, 1), ("", 1), (None, 0)])
def test_a_push_to_the_default_branch_passes_old_faults_only_if_it_has_a_base(runner, repository, before, code):
    add_fault("old")
    before = head() if before is None else before
    commit()
    assert run_on(runner, head(), BEFORE_PUSH=before).returncode == code
