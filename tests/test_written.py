"""What a release wrote, with every escape in it, reads the same in each later one. Never regenerate these files."""

import json

import pytest

from conftest import FIXTURES, talklint
from talklint import api

WRITTEN = FIXTURES / "written"
SAMPLES = sorted(it for it in (*WRITTEN.rglob("*.md"), *WRITTEN.rglob("*.jsonl")) if it.parent.name != "dialogues")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.relative_to(WRITTEN).as_posix())
def test_a_file_of_an_earlier_release_opens_whole(path):
    assert talklint("parse", path).json == json.loads(path.with_suffix(".json").read_bytes())


@pytest.mark.parametrize("path", sorted(WRITTEN.glob("*/letters.json")), ids=lambda path: path.parent.name)
def test_a_dialogue_of_an_earlier_release_opens_whole(path):
    expected = json.loads(path.read_bytes())
    dialogues = api.Dings(root=str(path.parent / "constitution"), actor="demo").dialogues()
    assert json.loads(json.dumps([{key: getattr(it, key) for key in expected[0]} for it in dialogues])) == expected
