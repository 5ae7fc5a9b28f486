import pytest

from reread.graphs.checking import Checker
from tests import posts

POST = posts.article(
    "The installer is at https://get-kestrel.example/setup, or write to support@kestrel.example."
)


@pytest.mark.parametrize(
    ("address", "is_new"),
    [
        ("https://get-kestrel.example/setup", False),
        ("https://kestrel.example/setup", True),
        ("https://et-kestrel.example/setup", True),
        ("https://get-kestrel.example/set", True),
        ("support@kestrel.example", False),
        ("port@kestrel.example", True),
        ("support@kestrel.ex", True),
    ],
)
def test_an_address_of_the_post_does_not_vouch_for_a_piece_of_itself(address, is_new):
    claim = Checker(POST, "en").check(f"The installer is at {address}.")
    assert (claim.has("new_address"), claim.verdict == "unsupported") == (is_new, is_new)
