"""A verdict as JSON values, with its evidence in words. Every view and tool result is made from this."""

from datetime import date
from statistics import median
from typing import NotRequired, TypedDict

from surefoot.apps.vet.facts import Activity, Facts, Tracker, ago, counted, today
from surefoot.apps.vet.rubric import Verdict


class Evidence(TypedDict):
    topic: str
    text: str
    url: str


class Assessment(TypedDict):
    """None stands for unknown."""

    target: str
    name: str
    url: str
    as_of: str
    level: str
    reason: str
    confidence: str
    days_since_commit: int | None
    commits_last_year: int | None
    commits_capped: bool
    commits_by_month: dict[str, int | None]
    release: str | None
    days_since_release: int | None
    open_issues: int | None
    evidence: list[Evidence]
    flags: list[str]
    unknown: dict[str, str]
    moved: str | None
    version: NotRequired[str | None]


def assessment_of(verdict: Verdict) -> Assessment:
    facts, activity = verdict.facts, verdict.facts.activity
    return Assessment(
        target=facts.target,
        name=facts.name,
        url=facts.url,
        as_of=facts.as_of.isoformat(),
        level=verdict.level.value,
        reason=verdict.reason,
        confidence=verdict.confidence,
        days_since_commit=facts.days_since_commit,
        commits_last_year=activity.count if activity else None,
        commits_capped=bool(activity and activity.capped),
        commits_by_month=_twelve_months(activity, facts.as_of) if activity else {},
        release=facts.release.name if facts.release else None,
        days_since_release=facts.days_since_release,
        open_issues=facts.tracker.open_issues if facts.tracker else None,
        evidence=[*commit_evidence(facts), *release_evidence(facts), *issue_evidence(facts)],
        flags=facts.flags,
        unknown=facts.unknown,
        moved=facts.moved or None,
    )


def commit_evidence(facts: Facts) -> list[Evidence]:
    activity = facts.activity
    if activity is None:
        return []
    latest = _dated(activity.latest, facts) if activity.latest else f"none by a person since {activity.first}"
    year = f"{activity.count:,}{' or more' if activity.capped else ''}"
    if activity.count:
        year += f", by {counted(len(activity.by_author), 'person', 'people')}"
    history = "/commits/".join(activity.latest_url.rsplit("/commit/", 1))
    return [
        Evidence(topic="Last commit", text=latest, url=activity.latest_url),
        Evidence(topic="Commits in the last year", text=year, url=history),
    ]


def release_evidence(facts: Facts) -> list[Evidence]:
    release = facts.release
    if release is None:
        known = facts.activity and "releases" not in facts.unknown
        return [Evidence(topic="Last release", text="none, and no version tag", url="")] if known else []
    text = f"{release.name}{' (a tag)' if release.tag_only else ''}, on {_dated(release.day, facts)}"
    return [Evidence(topic="Last release", text=text, url=release.url)]


def issue_evidence(facts: Facts) -> list[Evidence]:
    tracker = facts.tracker
    if tracker is None:
        return []
    replies = Evidence(
        topic="Replies to outsiders", text=_replies(tracker), url=f"{tracker.url}?state=all&q="
    )
    if tracker.open_issues is None:
        return [replies]
    topic = "Open issues" if facts.as_of >= today() else "Open issues now"  # A forge cannot count back.
    return [Evidence(topic=topic, text=f"{tracker.open_issues:,}", url=tracker.url), replies]


def _replies(tracker: Tracker) -> str:
    if not tracker.outsiders:
        text = "no recent issues or pull requests to judge by"
    else:
        text = f"{len(tracker.reply_days)} of {tracker.outsiders} recent issues and pull requests"
        text += " in a sample" * tracker.sampled + " got a reply or a merge"
    if tracker.reply_days:
        days = median(tracker.reply_days)
        wait = counted(max(round(days * 24), 1), "hour") if days < 2 else counted(round(days), "day")
        text += f", typically in {wait}"
    if tracker.unread:
        text += f"; the comments on {tracker.unread} were not read"
    if tracker.long_ignored:
        text += f"; {tracker.long_ignored} left open and unanswered for over 90 days"
    return text


def _dated(day: date, facts: Facts) -> str:
    return f"{day}, {ago((facts.as_of - day).days)}"


def _twelve_months(activity: Activity, as_of: date) -> dict[str, int | None]:
    last = as_of.year * 12 + as_of.month - 1
    months = [date(index // 12, index % 12 + 1, 1) for index in range(last - 11, last + 1)]
    first_read = activity.first.replace(day=1) if activity.capped else date.min
    return {
        f"{month:%Y-%m}": activity.by_month.get(month, 0) if month >= first_read else None for month in months
    }


HEADINGS = ("Target", "Level", "Last commit", "Commits in a year", "Last release", "Open issues")


def label_of(assessment: Assessment) -> str:
    return " ".join(filter(None, [assessment["target"], assessment.get("version")]))


def row_of(assessment: Assessment) -> tuple[str, ...]:
    """The cells under `HEADINGS`."""

    def cell(number: int | None, unit: str = "") -> str:
        return "?" if number is None else f"{number:,}{unit}"

    never = assessment["release"] is None and any(
        each["topic"] == "Last release" for each in assessment["evidence"]
    )
    return (
        label_of(assessment),
        assessment["level"],
        cell(assessment["days_since_commit"], "d"),
        cell(assessment["commits_last_year"], "+" * assessment["commits_capped"]),
        "never" if never else cell(assessment["days_since_release"], "d"),
        cell(assessment["open_issues"]),
    )


def chart_of(assessment: Assessment, width: int) -> list[tuple[str, str, str]]:
    """For each month, its name, its count and a bar of at most `width` characters."""
    months = assessment["commits_by_month"]
    most = max((count or 0 for count in months.values()), default=0)
    scale = min(width / max(most, 1), 1)
    return [
        (month, "?" if count is None else f"{count:,}", "█" * max(round(count * scale), 1) if count else "")
        for month, count in months.items()
    ]
