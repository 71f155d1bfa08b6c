"""Facts as JSON, for the cache."""

import json
from dataclasses import asdict
from datetime import date

from surefoot.apps.vet.facts import Activity, Facts, Release, Tracker

FORMAT = "facts 1"


def dump(facts: Facts) -> bytes:
    fields = asdict(facts)
    if activity := facts.activity:
        fields["activity"] |= {
            "by_month": list(activity.by_month.items()),
            "regulars": list(activity.regulars),
        }
    return json.dumps(fields, default=date.isoformat).encode()


def load(data: bytes) -> Facts | None:
    """None if the entry is damaged."""
    day = date.fromisoformat
    try:
        fields = json.loads(data)
        if activity := fields["activity"]:
            activity["latest"] = activity["latest"] and day(activity["latest"])
            activity["by_month"] = {day(month): count for month, count in activity["by_month"]}
            activity |= {"first": day(activity["first"]), "regulars": frozenset(activity["regulars"])}
            fields["activity"] = Activity(**activity)
        if release := fields["release"]:
            fields["release"] = Release(**release | {"day": day(release["day"])})
        if tracker := fields["tracker"]:
            fields["tracker"] = Tracker(**tracker | {"reply_days": tuple(tracker["reply_days"])})
        return Facts(**fields | {"as_of": day(fields["as_of"])})
    except (ValueError, TypeError, LookupError):
        return None
