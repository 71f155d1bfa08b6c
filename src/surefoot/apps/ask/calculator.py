"""`calculate`: rewrite an expression from the way people write it, and evaluate it with simpleeval."""

import ast
import decimal
import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from functools import partial
from typing import Any

import simpleeval

from surefoot import ToolError, tool
from surefoot.apps.ask import quantities
from surefoot.apps.ask.quantities import Clock, Months

MAX_CHARACTERS = 1000

_UNITS: dict[str, timedelta | Months] = {
    **dict.fromkeys(["seconds", "second", "secs", "sec"], timedelta(seconds=1)),
    **dict.fromkeys(["minutes", "minute", "mins", "min"], timedelta(minutes=1)),
    **dict.fromkeys(["hours", "hour", "hrs", "hr", "h"], timedelta(hours=1)),
    **dict.fromkeys(["days", "day"], timedelta(days=1)),
    **dict.fromkeys(["weeks", "week"], timedelta(weeks=1)),
    **dict.fromkeys(["months", "month"], Months(Fraction(1))),
    **dict.fromkeys(["years", "year"], Months(Fraction(12))),
}
_UNIT = rf"(?:{'|'.join(_UNITS)})\b"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_SPAN = re.compile(rf"((?:{_NUMBER}\s*/\s*)?{_NUMBER})\s*({_UNIT})")
_TIME = r"\d\d?(?::\d\d){0,2}\s*[ap]\.?m\b\.?|\d\d?(?::\d\d){1,2}"
_LITERAL = re.compile(
    rf"""(?P<date>\d{{4}}-\d\d-\d\d)(?:(?:t|\s+(?:at\s+)?)(?P<at>{_TIME}))?
    | (?P<time>{_TIME})
    | (?P<spans>(?:{_SPAN.pattern}\s*)+)
    | (?P<number>{_NUMBER})(?P<percent>\s*%(?!\s*[\d(]))?""",
    re.VERBOSE,
)
_SPELLINGS = [
    (r"""[$€£"']|=\s*\??\s*$|\bmath\.""", ""),
    (r"×|(?<=[\d)\s])x(?=\s*[\d(])|\bof\b", "*"),
    ("÷", "/"),
    ("[−–]", "-"),
    (r"\^", "**"),
    (rf"\)\s*(?={_UNIT})", ") * "),
    (r"\s+", " "),
]
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
_LIST_CALL = re.compile(r"\b(?:min|max|sum)\s*\(")


def _exactly(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: quantities.bounded(function(*values))


_OPERATORS = {
    ast.Add: _exactly(quantities.add),
    ast.Sub: _exactly(quantities.subtract),
    ast.Mult: _exactly(quantities.multiply),
    ast.Div: _exactly(quantities.divide),
    ast.FloorDiv: _exactly(operator.floordiv),
    ast.Mod: _exactly(operator.mod),
    ast.Pow: _exactly(quantities.power),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "sum": lambda *numbers: sum(numbers),
    "round": quantities.round_half_up,
    "floor": math.floor,
    "ceil": math.ceil,
    "sqrt": lambda number: quantities.power(number, Fraction(1, 2)),
    "log": math.log,
    "log10": math.log10,
    "exp": math.exp,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
}
_NODES = (ast.Name, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Call)


@tool(effect="read", evidence="computed")
def calculate(expression: str) -> str:
    """Do arithmetic on numbers, times (9:30 am + 2 hours) and dates (YYYY-MM-DD + 3 days)."""
    if len(expression) > MAX_CHARACTERS:
        raise ToolError(f"The expression is over {MAX_CHARACTERS} characters. Calculate it in parts.")
    try:
        return f"{expression.strip()} = {quantities.spell(_evaluate(expression))}"
    except (ArithmeticError, ValueError, TypeError, SyntaxError, RecursionError) as error:
        raise ToolError(f"Cannot calculate this: {_explain(error)}.") from None
    except simpleeval.InvalidExpression as error:
        name = getattr(error, "name", None) or getattr(error, "func_name", None)
        cause = f'"{name}" is not known' if name else "it is not arithmetic"
        advice = f"Write out the numbers, with + - * / ** and {', '.join(_FUNCTIONS)}"
        raise ToolError(f"Cannot calculate this: {cause}. {advice}.") from None


def _explain(error: Exception) -> str:
    match error:
        case ZeroDivisionError():
            return "it divides by zero"
        case decimal.Overflow():
            return quantities.TOO_BIG
        case decimal.InvalidOperation():
            return "it has no real value"
        case OverflowError():
            return "the result is out of range"
        case TypeError():
            return (
                "these kinds of value do not go together. Add to a time or date only a number with its unit "
                "(minutes, hours, days), and elsewhere use plain numbers"
            )
        case SyntaxError() | RecursionError():
            return (
                'it is not one expression. Write only numbers and operators, with no words, units or "=", '
                "and dates as YYYY-MM-DD"
            )
    return str(error)


def _evaluate(expression: str) -> object:
    today = datetime.combine(date.today(), time())
    names: dict[str, object] = {**_UNITS, "today": today, "pi": quantities.bounded(math.pi)}

    def name_literal(match: re.Match[str]) -> str:
        # Values go in by name, because Python would read 0.1 as a float and 09:30 not at all.
        names[name := f"_{len(names)}"] = _read_literal(match)
        return f" {name} "

    source = _LITERAL.sub(name_literal, _normalize(expression)).strip()
    functions = {name: _exactly(function) for name, function in _FUNCTIONS.items()}
    functions |= {
        name: partial(quantities.multiply, _UNITS[name]) for name in _UNITS if name not in functions
    }
    functions |= dict.fromkeys(["date", "time"], lambda moment: moment)
    evaluator = simpleeval.SimpleEval(_OPERATORS, functions, names)
    evaluator.nodes = {kind: evaluator.nodes[kind] for kind in _NODES}
    return evaluator.eval(source, ast.parse(source, mode="eval").body)


def _normalize(expression: str) -> str:
    text = expression.lower()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    if slashed := re.search(r"(?<![\d./])\d\d?/\d\d?/(?:19|20)\d\d\b", text):
        raise ValueError(f"{slashed[0]} looks like a date. Write dates as YYYY-MM-DD")
    if _LIST_CALL.search(text) and not re.search(r", ", text) and (grouped := _GROUPED.search(text)):
        raise ValueError(
            f"{grouped[0]} could be one number or several. Put a space after each comma in a list"
        )
    return _GROUPED.sub(lambda match: match[0].replace(",", ""), text)


def _read_literal(match: re.Match[str]) -> object:
    if match["date"]:
        return datetime.combine(date.fromisoformat(match["date"]), _read_time(match["at"] or "0:00"))
    if match["time"]:
        return Clock.at(_read_time(match["time"]))
    if match["spans"]:
        first, *others = (_read_span(*parts) for parts in _SPAN.findall(match["spans"]))
        return sum(others, first)
    return _read_number(match["number"]) / (100 if match["percent"] else 1)


def _read_span(amount: str, unit: str) -> Any:
    top, _, bottom = amount.partition("/")
    return quantities.multiply(_UNITS[unit], _read_number(top) / _read_number(bottom or "1"))


def _read_number(text: str) -> Fraction:
    number = decimal.Decimal(text)
    if abs(number.adjusted()) >= quantities.MAX_DIGITS:
        raise ValueError(quantities.TOO_BIG)
    return Fraction(number)


def _read_time(text: str) -> time:
    hour, minute, second, *_ = [*map(int, re.findall(r"\d+", text)), 0, 0]
    if "m" in text and hour <= 12:
        hour = hour % 12 + (12 if "p" in text else 0)
    return time(hour, minute, second)
