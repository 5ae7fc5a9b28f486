import pytest
from hypothesis import given, strategies as st

from reread.graphs.values import RereadError
from reread.tools.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(1889 - 1883) * 12", "72"),
        ("0.1 + 0.2 - 0.3", "0"),
        ("2^64 + 1", "18446744073709551617"),
        ("21,600 ÷ 1,200 =", "18"),
        ("max(1,200) + -7 // 2 % 5", "201"),
        ("round(sqrt(2) * pi, 2)", "4.44"),
        ("1 / 3", "0.333333333333"),
        ("1.05 ** 2000", "2.39110220461e+42"),
        ("round(5, 10**9) + 1 ** (10 ** 100)", "6"),
    ],
)
def test_works_out(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize(
    "expression",
    [
        *[
            "open('x')",
            "(1).real",
            "'a' * 9",
            "[1] * 9",
            "x",
            "1 << 99",
            "True + 1",
            "1j",
            "lambda: 1",
            "",
            "1 +",
        ],
        *["9 ** 9 ** 9", "1e999", "exp(1000)", "1 / 0", "sqrt(-1)", "(-8) ** 0.5", "max()", "1+" * 200 + "1"],
    ],
)
def test_refuses_what_is_not_bounded_arithmetic(expression):
    with pytest.raises(RereadError):
        calculate(expression)


@given(
    st.lists(st.sampled_from(["9", "99", "0", ".5", "**", "*", "/", "-", "%", "(", ")", "round(", ",", "e"]))
)
def test_any_expression_gives_a_bounded_number_or_one_error(pieces):
    try:
        value = calculate("".join(pieces))
    except RereadError as error:
        assert "\n" not in str(error)
    else:
        assert abs(float(value)) < float("inf")
