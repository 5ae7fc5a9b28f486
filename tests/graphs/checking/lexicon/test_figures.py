import pytest
from hypothesis import given, strategies as st

from reread.graphs.checking.lexicon.figures import figures


def agree(claimed, given, language="en"):
    stated = [figure for figure in figures(claimed, language) if not figure.is_implied]
    found = figures(given, "en")
    return bool(stated) and all(any(one.equals(f) or one.rounds(f) for f in found) for one in stated)


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("1.2k", "1,200"), ("3", "three"), ("twenty-one", "21st"), ("two hundred and five", "205"),
        ("12억", "1.2 billion"), ("1조 6,300억 달러", "$1.63 trillion"), ("4만 4,290", "44290"),
        ("50퍼센트", "50%"), ("50 per cent", "half"), ("열다섯 명", "15 users"), ("천 개", "1,000"),
        ("2배", "doubled"), ("3x", "three times"), ("24 hours", "a day"), ("3 cents", "$0.03"),
        ("5 million", "5M"), ("3 million", "3–5 million"), ("2008", "2007–08"), ("0.0001", "1e-4"),
        ("300,000", r"$3 \times 10^{5}$"), ("2024년 3월 5일", "March 5, 2024"), ("5월", "the end of May"),
        ("in March 2024", "2024-03-05"), ("version 0.13", "v0.13.0"), ("Python 3만 지원", "Python 3"),
        ("30%", "30.26%"), ("about 22,000", "21,600"), ("over 100", "130"), ("nearly 70%", "68%"),
        ("10명 중 6명", "59%"), ("85%", "0.85"), ("12亿", "1.2 billion"),
    ],
)  # fmt: skip
def test_equal_values_agree(claimed, given):
    assert agree(claimed, given)


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("1.2 million", "1.2 billion"), ("120억", "1.2 billion"), ("5 GB", "5 MB"), ("10분", "10 seconds"),
        ("$40", "40%"), ("€5", "$5"), ("Python 3.1", "Python 3.10"), ("1.2.4", "1.2.3"), ("200", "1,200"),
        ("30%", "34%"), ("22,000", "21,600"), ("over 40%", "38%"), ("2 seconds", "1.5 seconds"),
        ("in April", "in March"), ("3월", "3 servers"), ("9만 스텝", "9 days"), ("around 2020", "2018"),
    ],
)  # fmt: skip
def test_different_values_do_not(claimed, given):
    assert not agree(claimed, given)


def test_a_comma_is_a_decimal_point_where_the_language_says_so():
    assert agree("1.200 Anfragen und 3,5 Millionen", "1,200 queries and 3.5 million", "de")


@pytest.mark.parametrize("text", ["one of the best", "it may march on", "만일 세대가 바뀌면", "한국의 세계"])
def test_idioms_claim_no_figure(text):
    assert all(figure.is_implied for figure in figures(text, "en"))


@given(st.integers(1, 10**12 - 1))
def test_a_number_equals_its_korean_grouping_and_no_other(number):
    groups = [(number // 10**8, "억"), (number // 10**4 % 10**4, "만"), (number % 10**4, "")]
    korean = " ".join(f"{value:,}{scale}" for value, scale in groups if value)
    [written] = figures(f"{korean}원", "ko")
    assert written.equals(figures(f"{number:,}", "en")[0])
    assert not written.equals(figures(f"{number + 1:,}", "en")[0])


@given(
    st.text("0123456789.,-–~$%^{}e kKmMxİſ만억천월분의중세두 ٣²", max_size=40), st.sampled_from(["en", "de"])
)
def test_any_text_can_be_read(text, language):
    for figure in figures(text, language):
        assert 0 <= figure.start < figure.end <= len(text)
        assert figure.equals(figure)
