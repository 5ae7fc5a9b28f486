import pytest

from reread.graphs.checking import Checker
from tests import posts

POST = posts.article(
    "The team rewrote the billing service, moved nightly reports into a queue and retired old servers.",
    "## Looking back",
    "Gardeners water their tomatoes early on warm summer mornings.",
    "## The bill",
    "The migration took 37 weeks.",
    "The migration was approved by Ferreira.",
)


@pytest.mark.parametrize(
    ("ending", "block"), [("in a migration of 37 weeks", "b5"), ("in Ferreira's migration", "b6")]
)
def test_a_citation_that_lacks_only_a_figure_or_a_name_gains_its_passage(ending, block):
    claim = Checker(POST, "en").check(f"{POST.blocks[0].text[:-1]} {ending}.", ["b1"])
    assert (claim.verdict, claim.evidence) == ("supported", ["b1", block])
