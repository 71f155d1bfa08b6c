"""The level, computed from the facts. The first rule that matches wins."""

import re
from dataclasses import dataclass
from enum import StrEnum

from surefoot.apps.vet.facts import QUARTER, YEAR, Activity, Facts, Tracker, ago, counted
from surefoot.apps.vet.versions import is_mature

STEADY_COMMITS = 12
STEADY_MONTHS = 4
FEW_OPEN_ITEMS = 5
ENOUGH_OUTSIDERS = 5
YOUNGEST_DAYS = 14
OLDEST_DAYS = 180


def slug(text: str) -> str:
    """`at-risk`, for that and for "At risk"."""
    return "-".join(re.findall(r"[a-z]+", text.lower()))


class Level(StrEnum):
    """From worst to best."""

    CANNOT_ASSESS = "Cannot assess"
    DISCONTINUED = "Discontinued"
    ABANDONED = "Likely abandoned"
    AT_RISK = "At risk"
    TOO_NEW = "Too new"
    STABLE = "Quiet but stable"
    SLOW = "Maintained, slowly"
    WELL = "Well maintained"

    @property
    def rank(self) -> int:
        return list(Level).index(self)

    @property
    def slug(self) -> str:
        return slug(self)

    @property
    def is_grade(self) -> bool:
        return self not in (Level.CANNOT_ASSESS, Level.TOO_NEW)

    def passes(self, threshold: "Level") -> bool:
        return self.is_grade and self.rank >= threshold.rank


THRESHOLDS = [level for level in reversed(Level) if level.is_grade]


@dataclass(frozen=True, slots=True)
class Verdict:
    """A level, the rule that gave it as a sentence, and the facts behind it."""

    level: Level
    reason: str
    facts: Facts

    @property
    def confidence(self) -> str:
        if self.level is Level.CANNOT_ASSESS:
            return "none"
        return ("high", "medium", "low")[min(len(self.facts.unknown), 2)]


def judge(facts: Facts) -> Verdict:
    activity = facts.activity
    if facts.obstacle:
        return Verdict(Level.CANNOT_ASSESS, facts.obstacle, facts)
    if facts.discontinued:
        return Verdict(Level.DISCONTINUED, facts.discontinued, facts)
    assert activity is not None
    if activity.whole and (facts.as_of - activity.first).days < QUARTER:
        began = ago((facts.as_of - activity.first).days)
        return Verdict(
            Level.TOO_NEW, f"Its history is too short to judge: the first commit was {began}.", facts
        )
    level, rule = _grade(facts, activity)
    lower = {Level.WELL: Level.SLOW, Level.SLOW: Level.AT_RISK}.get(level)
    if lower and (tracker := facts.tracker) and _ignores_outsiders(tracker):
        ignored = f"{tracker.unanswered} of {tracker.outsiders} recent issues and pull requests"
        return Verdict(lower, f"Outsiders are left waiting: {ignored} got no reply.", facts)
    return Verdict(level, f"{rule}: {_figures(facts, activity)}.", facts)


def _grade(facts: Facts, activity: Activity) -> tuple[Level, str]:
    def committed(days: int) -> bool:
        return facts.days_since_commit is not None and facts.days_since_commit <= days

    def released(days: int) -> bool:
        return facts.days_since_release is not None and facts.days_since_release <= days

    # With no release, or none that could be read, the conditions on releases are skipped.
    skipped = facts.release is None
    if committed(QUARTER) and _is_steady(activity) and (skipped or released(YEAR)):
        return Level.WELL, "It is in steady development"
    if committed(YEAR) and (skipped or released(2 * YEAR)):
        if not committed(QUARTER):
            return Level.SLOW, "It has had no commit in the last 90 days"
        if not _is_steady(activity):
            return Level.SLOW, "Its commits are few or irregular"
        return Level.SLOW, "It has had no release for over a year"
    if facts.release and is_mature(facts.release.name) and facts.tracker and _is_calm(facts.tracker):
        return Level.STABLE, "It rarely changes, but it is mature and nobody is left waiting"
    if committed(YEAR):
        return Level.AT_RISK, "It has had no release for over two years"
    if committed(2 * YEAR) or released(2 * YEAR):
        return Level.AT_RISK, "Nobody has worked on it for over a year"
    return Level.ABANDONED, "Nobody has worked on it for over two years"


def _figures(facts: Facts, activity: Activity) -> str:
    """Those that the rules look at. A small model repeats figures more surely than it picks them."""
    said = []
    if activity.count:
        said.append(
            f"it had {counted(activity.count, 'commit')}{' or more' * activity.capped} in the last year"
        )
    if facts.days_since_commit is not None:
        said.append(f"the last commit was {ago(facts.days_since_commit)}")
    if facts.days_since_release is not None:
        said.append(f"the last release was {ago(facts.days_since_release)}")
    return ", ".join([*said[:-2], " and ".join(said[-2:])]) or "no commit by a person was found"


def _is_steady(activity: Activity) -> bool:
    # Months that were not read are unknown, not empty.
    return activity.count >= STEADY_COMMITS and (len(activity.by_month) >= STEADY_MONTHS or activity.capped)


def _is_calm(tracker: Tracker) -> bool:
    return tracker.open_items <= FEW_OPEN_ITEMS and not tracker.long_ignored


def _ignores_outsiders(tracker: Tracker) -> bool:
    return tracker.outsiders >= ENOUGH_OUTSIDERS and 2 * tracker.unanswered > tracker.outsiders
