"""Totals over many scores, and what changed between two sets of them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from surefoot.evals.scoring import Score

_Z = 1.96


@dataclass(frozen=True, kw_only=True)
class Summary:
    """`success` and its 95% `interval` are fractions. The other figures are totals over the cases."""

    cases: int
    passed: int
    success: float
    interval: tuple[float, float]
    wrong_tools: int
    invalid_calls: int
    loops: int
    unsupported_figures: int
    unasked_actions: int
    steps: int
    tokens: int
    seconds: float
    seconds_per_solved: float | None
    cost_usd: float | None
    counts: dict[str, float]


@dataclass(frozen=True)
class Change:
    """A case whose result differs from the saved one."""

    case: str
    change: Literal["broke", "fixed", "new", "not run"]
    run_id: str | None
    problems: list[str]


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% interval of a success rate. Wilson's holds up for few cases, and at 0% and 100%."""
    centre = passed + _Z**2 / 2
    spread = _Z * math.sqrt(passed * (total - passed) / total + _Z**2 / 4)
    return abs(round((centre - spread) / (total + _Z**2), 4)), round((centre + spread) / (total + _Z**2), 4)


def rate(passed: int, total: int) -> str:
    """A success rate with its interval, in words."""
    low, high = wilson(passed, total)
    return f"{passed}/{total}, {passed / total:.0%} ({low * 100:.0f}-{high:.0%})"


def summarise(scores: Sequence[Score]) -> Summary:
    passed = sum(score.passed for score in scores)
    seconds = round(sum(score.seconds for score in scores), 3)
    costs = [score.cost_usd for score in scores if score.cost_usd is not None]
    counts: Counter[str] = Counter()
    for score in scores:
        counts.update(score.counts)
    return Summary(
        cases=len(scores),
        passed=passed,
        success=passed / len(scores),
        interval=wilson(passed, len(scores)),
        wrong_tools=sum(score.wrong_tools for score in scores),
        invalid_calls=sum(score.invalid_calls for score in scores),
        loops=sum(score.loops for score in scores),
        unsupported_figures=sum(score.unsupported_figures for score in scores),
        unasked_actions=sum(score.unasked_actions for score in scores),
        steps=sum(score.steps for score in scores),
        tokens=sum(score.tokens for score in scores),
        seconds=seconds,
        seconds_per_solved=round(seconds / passed, 3) if passed else None,
        cost_usd=round(sum(costs), 12) if len(costs) == len(scores) else None,
        counts=dict(counts),
    )


def by_part(scores: Sequence[Score]) -> dict[str, Summary]:
    """Empty when all the cases are of one part."""
    parts = dict.fromkeys(score.part for score in scores)
    return {
        part or "other": summarise([s for s in scores if s.part == part]) for part in parts if len(parts) > 1
    }


def by_tag(scores: Sequence[Score]) -> dict[str, Summary]:
    tags = sorted({tag for score in scores for tag in score.tags})
    return {tag: summarise([score for score in scores if tag in score.tags]) for tag in tags}


def changes(before: Sequence[Score], after: Sequence[Score]) -> list[Change]:
    """What broke comes first."""
    old = {score.case: score for score in before}
    found = []
    for now in after:
        then = old.pop(now.case, None)
        if then is None:
            found.append(Change(now.case, "new", now.run_id, now.problems))
        elif then.passed != now.passed:
            found.append(Change(now.case, "fixed" if now.passed else "broke", now.run_id, now.problems))
    found += [Change(case, "not run", None, []) for case in old]
    return sorted(found, key=lambda change: change.change)
