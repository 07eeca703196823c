"""What a release wrote, with every escape in it, reads the same in each later one. Never regenerate these files."""

import json

import pytest

from conftest import FIXTURES, talklint


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("written/*/*.md")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_file_of_an_earlier_release_opens_whole(path):
    assert talklint("parse", path).json == json.loads(path.with_suffix(".json").read_bytes())
