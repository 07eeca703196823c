"""What a release wrote, with every escape in it, reads the same in each later one. Never regenerate these files."""

import json

import pytest

from conftest import FIXTURES, talklint

WRITTEN = FIXTURES / "written"
SAMPLES = sorted([*WRITTEN.rglob("*.md"), *WRITTEN.rglob("*.jsonl")])


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.relative_to(WRITTEN).as_posix())
def test_a_file_of_an_earlier_release_opens_whole(path):
    assert talklint("parse", path).json == json.loads(path.with_suffix(".json").read_bytes())
