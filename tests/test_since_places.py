"""`--since` where a file is not simply in the repository: in a submodule, behind a link, or known by its title."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from conftest import commit, git, talklint
from constitutions import CORE, V1, save
from samples import ENGLISH, FAILING_RECORD, INBOX_PATH

pytestmark = pytest.mark.usefixtures("repository")


def since(*paths):
    return talklint("check", "--since", "main", "--format", "json", *paths)


def edit_first_version():
    save(CORE / "_v1.md", V1 + "\nOne more line.\n")


def make_submodule(store):
    shutil.move("constitution", store / "tree")
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "first"]):
        git("-C", store / "tree", *arguments)
    git("rm", "-r", "constitution")
    git("-c", "protocol.file.allow=always", "submodule", "add", store / "tree", "constitution")


@pytest.fixture
def submodule(tmp_path_factory):
    make_submodule(tmp_path_factory.mktemp("store"))
    commit()


def test_a_named_submodule_is_compared_with_the_commit_that_was_recorded(submodule):
    edit_first_version()
    git("-C", "constitution", "commit", "-am", "edit")
    assert since("constitution").rules == since(CORE).rules == ["rewritten-version"]


def test_files_that_move_into_a_submodule_keep_their_past(tmp_path_factory):
    make_submodule(tmp_path_factory.mktemp("store"))
    assert since().rules == []
    edit_first_version()
    assert since().rules == ["rewritten-version"]


def test_removing_a_submodule_deletes_its_files(submodule):
    git("rm", "constitution")
    assert {"rewritten-version", "rewritten-ding"} <= set(since().rules)


def test_a_submodule_that_is_not_checked_out_has_lost_nothing(submodule):
    git("submodule", "deinit", "constitution")
    assert since().rules == []


def test_files_that_move_out_of_a_submodule_keep_their_past(submodule):
    git("rm", "--cached", "constitution")
    os.remove("constitution/.git")
    assert since().rules == []
    edit_first_version()
    assert since().rules == ["rewritten-version"]
    os.rename(".git/modules", ".git/elsewhere")
    result = since()
    assert (result.code, "it was a submodule" in result.err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_folder_may_be_named_through_a_link(folder, tmp_path_factory):
    edit_first_version()
    for link in (Path("shortcut"), tmp_path_factory.mktemp("outside") / "shortcut"):
        link.symlink_to(folder / "constitution")
        assert since(link).rules == since(link / "demo/core/_v1.md").rules == ["rewritten-version"]


def test_a_new_title_takes_no_record_out_of_the_gate():
    save("talk.md", ENGLISH)
    commit()
    save("talk.md", "# Notes\n\n" + FAILING_RECORD.partition("\n")[2])
    assert "mud-mixing" in since().rules
    git("add", "talk.md")
    assert "mud-mixing" in talklint("pre-commit", "--format", "json", "talk.md").rules
    os.remove("talk.md")
    assert since().rules == []


def test_an_inbox_may_move_with_its_tree_but_not_out_of_it():
    git("mv", "constitution", "attic")
    assert "rewritten-ding" not in since().rules
    git("mv", "attic", "constitution")
    os.renames(INBOX_PATH, INBOX_PATH.replace("constitution", "attic"))
    assert "rewritten-ding" in since().rules


def test_a_moved_copy_is_not_taken_for_the_version_that_it_copies():
    os.rename(CORE, CORE.parent.with_name("other"))
    moved = [it["path"] for it in since().json["findings"] if it["rule"] == "rewritten-version"]
    assert {Path(path).name for path in moved} == {"_v1.md", "_v2.md"}
