"""The Game of 24: reach 24 from four numbers. The model chooses each step; code only does the bookkeeping."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated, NamedTuple

from pydantic import Field

from reread.graphs.runtime import Run
from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.prompts import prompt

_OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_TYPOGRAPHY = str.maketrans("×xX·÷−–≈", "****/--=", "`$")
_NUMBER = r"\(?(-?\d{1,12}(?:\.\d{1,20}|/[1-9]\d{0,11})?)\)?"
_STEP = re.compile(rf"(?:\d+[.)]\s+|[-*]\s+)?{_NUMBER}\s*([-+*/])\s*{_NUMBER}\s*=\s*~?{_NUMBER}")


class _Term(NamedTuple):
    value: Fraction
    expression: str


class Game24(Task):
    name = "game24"
    frugal = Preset(breadth=1, max_depth=3, proposals=12, spare_expansions=3)
    paper = Preset(breadth=5, max_depth=3, proposals=12, evaluations=3, together=1)
    shape = Annotated[
        str, Field(json_schema_extra={"pattern": "^-?[0-9./]{1,6} [-+*/] -?[0-9./]{1,6} = -?[0-9./]{1,6}$"})
    ]

    def prepare(self, problem: str, run: Run) -> str:
        numbers = re.split(r"[\s,]+", problem.strip(" \n[]()"))
        if len(numbers) != 4 or not all(re.fullmatch("[0-9]{1,3}", number) for number in numbers):
            raise ValueError('give four whole numbers below 1000, such as "4 9 10 13"')
        return " ".join(str(int(number)) for number in numbers)

    def goal(self, problem: str) -> str:
        return prompt("search/game24", "goal", numbers=problem)

    def ask(self, problem: str, path: Sequence[Step]) -> str:
        return prompt("search/game24", "ask", numbers=path[-1].state if path else problem)

    def step(self, problem: str, path: Sequence[Step], proposal: str) -> Step:
        terms = [_Term(Fraction(number), number) for number in problem.split()]
        for earlier in path:
            _, terms = _apply(earlier.text, terms)
        text, terms = _apply(proposal, terms)
        left = " ".join(str(value) for value in sorted(term.value for term in terms))
        answer = f"{terms[0].expression[1:-1]} = {left}" if len(terms) == 1 else None
        return Step(text=f"{text} (left: {left})", state=left, answer=answer)

    def check(self, problem: str, answer: str) -> bool:
        expression = answer.translate(_TYPOGRAPHY).partition("=")[0].strip()
        if len(expression) > 200 or sorted(re.findall(r"\d+", expression)) != sorted(problem.split()):
            return False
        try:
            return _value(ast.parse(expression, mode="eval").body) == 24
        except (SyntaxError, ValueError, ZeroDivisionError):
            return False


def _apply(text: str, terms: list[_Term]) -> tuple[str, list[_Term]]:
    """The step with exact numbers, and the terms that it leaves."""
    if not (match := _STEP.match(text.replace("**", "").translate(_TYPOGRAPHY).strip())):
        raise ValueError("not of the form a + b = c")
    rest = list(terms)
    first, sign, second = _take(match[1], rest), match[2], _take(match[3], rest)
    if sign == "/" and not second.value:
        raise ValueError("divides by zero")
    value = _OPERATORS[sign](first.value, second.value)
    if not _denotes(match[4], value):
        raise ValueError(f"the result is {value}")
    made = _Term(value, f"({first.expression} {sign} {second.expression})")
    a, b = (f"({t.value})" if t.value < 0 or t.value.denominator > 1 else t.value for t in (first, second))
    return f"{a} {sign} {b} = {value}", [*rest, made]


def _take(written: str, terms: list[_Term]) -> _Term:
    closest = min(terms, key=lambda term: abs(term.value - Fraction(written)))
    if not _denotes(written, closest.value):
        raise ValueError(f"{written} is not among the numbers left")
    terms.remove(closest)
    return closest


def _denotes(written: str, value: Fraction) -> bool:
    """Models write 8/3 as 2.67 or 2.666, and carry the error into the next step."""
    tolerance = max(Fraction(1, 20), abs(value) / 100) if "." in written else 0
    return abs(Fraction(written) - value) <= tolerance


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            return Fraction(number)
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _OPERATORS[_SIGNS[type(sign)]](_value(left), _value(right))
    raise ValueError("not arithmetic")
