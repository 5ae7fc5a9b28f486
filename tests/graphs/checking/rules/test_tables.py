import pytest

import reread
from reread.graphs.checking import Checker
from tests.posts import ENGLISH


def check(text, language="en"):
    return Checker(reread.read(ENGLISH), language).check(text, ["b17"])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Retry budget: peak 6,400, recovery 4 minutes", "en"),
        ("The retry budget had a peak of 6,400 and recovered in 4 minutes.", "en"),
        ("Retry budget의 최대 부하는 6,400입니다.", "ko"),
    ],
)
def test_a_figure_from_another_row_is_doubted(text, language):
    claim = check(text, language)
    assert claim.verdict == "doubtful"
    assert ("changed", "6,400", "1,060") in [(one.kind, *one.about) for one in claim.findings]


@pytest.mark.parametrize(
    "text",
    [
        "The retry budget had a peak of 1,060 and recovered in 12 seconds.",
        "The retry budget peaked at 1,060, and backoff with jitter at 6,400.",
        "The retry budget cut the peak from 6,400 to 1,060.",
        "Unlike the retry budget, jitter still let the peak reach 6,400.",
    ],
)
def test_a_figure_with_its_own_row_is_not(text):
    assert not check(text).has("changed")
