import pytest
from pydantic import ValidationError

from reread import Options
from tests.posts import article


@pytest.mark.parametrize("change", [{"words": 1}, {"depth": "deepest"}, {"wrods": 50}])
def test_a_copy_is_validated(change):
    with pytest.raises(ValidationError):
        Options().but(**change)


def test_a_copy_carries_nothing_cached():
    post = article("One paragraph.", "Another paragraph.")
    assert len(post.by_id) == len(post.body) == 2
    shorter = post.but(blocks=post.blocks[:1])
    assert len(shorter.by_id) == len(shorter.body) == 1
