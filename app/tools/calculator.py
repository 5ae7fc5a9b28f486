"""Arithmetic without `eval`. The length of an expression and the size of every value in it are bounded."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from langchain_core.tools import tool

from reread.graphs.agent.calls import Observation
from reread.graphs.values import RereadError, Source
from reread.tools.lookup import unquoted

Number = Fraction | float

_MAX_CHARACTERS = 300
_MAX_BITS = 1000
_CONSTANTS = {"pi": math.pi, "e": math.e}
_SYMBOLS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})


def _power(base: Number, exponent: Number) -> Number:
    """Exact while that is cheap. `math.pow` takes constant time, and refuses what is too large."""
    whole = int(exponent)
    if isinstance(base, Fraction) and whole == exponent and _bits(base) * abs(whole) < 4 * _MAX_BITS:
        return base**whole
    return math.pow(base, exponent)


def _round(value: Number, digits: Number = 0.0) -> Number:
    return round(Fraction(value), max(-300, min(300, int(digits))))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FROM_MATH = ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "floor", "ceil")
_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "min": min, "max": max, "round": _round}
_FUNCTIONS |= {name: getattr(math, name) for name in _FROM_MATH}


@tool("Calculate")
def calculator(expression: str) -> Observation:
    """Work out arithmetic, such as (1889 - 1883) * 12 or round(100 * 7 / 30, 1)."""
    expression = unquoted(expression)
    value = calculate(expression)
    source = Source(title=f"Calculate[{expression}]", text=f"{expression} = {value}")
    # A number that is merely repeated back would vouch for itself.
    return Observation(text=source.text, sources=[] if value == expression.replace(",", "") else [source])


def calculate(expression: str) -> str:
    if len(expression) > _MAX_CHARACTERS:
        raise RereadError(f"The expression is over {_MAX_CHARACTERS} characters. Work it out in parts.")
    expression = expression.translate(_SYMBOLS).strip(" =\n")
    if not re.search(r"min|max|round|log\b", expression):  # there, a comma separates arguments
        expression = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", expression)
    try:
        value = _evaluate(ast.parse(expression, mode="eval").body)
    except ZeroDivisionError:
        raise RereadError("That divides by zero.") from None
    except OverflowError:
        raise RereadError("A number is too large.") from None
    except (SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        allowed = ", ".join([*_FUNCTIONS, *_CONSTANTS])
        raise RereadError(
            f"That has no value. Use numbers, + - * / // % **, brackets and {allowed}."
        ) from None
    return str(value) if isinstance(value, Fraction) and value.denominator == 1 else f"{float(value):.12g}"


def _evaluate(node: ast.expr) -> Number:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            # As a fraction, so that 0.1 + 0.2 - 0.3 is 0.
            value: Any = Fraction(str(number)) if math.isfinite(number) else number
        case ast.Name(id=name) if name in _CONSTANTS:
            value = _CONSTANTS[name]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            value = _OPERATORS[type(op)](_evaluate(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            value = _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            value = _FUNCTIONS[name](*map(_evaluate, arguments))
        case _:
            raise ValueError
    if not math.isfinite(value):
        raise OverflowError
    if isinstance(value, float) or _bits(Fraction(value)) > _MAX_BITS:
        return float(value)
    return Fraction(value)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
