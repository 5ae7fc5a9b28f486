import pytest

from reread.graphs.agent.attribution import spoken_for
from tests.posts import article

POSTS = {"p1": article("Latency was flat."), "p2": article("Costs went up.")}


@pytest.mark.parametrize(
    ("sentence", "keys"),
    [
        ("The first post says that errors fell last year.", ("p1",)),
        ("The first post agrees with the second on errors.", ("p1", "p2")),
    ],
)
def test_a_sentence_speaks_for_the_one_post_that_it_names(sentence, keys):
    assert spoken_for(sentence, POSTS, "en") == keys
