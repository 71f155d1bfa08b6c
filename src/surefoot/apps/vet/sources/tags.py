"""The newest version tag by date, on a forge whose list of tags may have no dates and no useful order."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from surefoot.apps.vet.facts import YEAR, Release, Unavailable
from surefoot.apps.vet.forges.base import Forge, Tag
from surefoot.apps.vet.versions import series_of, version_of

_MAX_DATES = 6
_MAX_TAGS = 500


@dataclass(frozen=True, slots=True)
class Newest:
    """`certain` is false if a tag that was not read, or not dated, could well be newer."""

    name: str
    day: date | None
    certain: bool


def newest_tag(forge: Forge, as_of: date, published: Release | None, days: Mapping[str, date]) -> Newest:
    """`days` are those of the commits that have been read, by hash."""
    if (dated := forge.dated_tags()) is not None:
        found = [(tag.day, tag.name) for tag in dated.items if tag.day and tag.day <= as_of]
        if (best := _best(found)) or dated.whole:
            return Newest(best[1], best[0], True) if best else Newest("", None, True)
    recent = published is not None and (as_of - published.day).days <= YEAR
    listing = forge.tags(lambda tags: recent or len(tags) >= _MAX_TAGS)
    dates = _Dates(forge, as_of, days)
    tags = [
        tag
        for tag in listing.items
        if version_of(tag.name) and not (published and tag.name == published.name)
    ]
    if published and version_of(published.name):
        tags.append(Tag(published.name, "", published.day))
    tags.sort(key=lambda tag: version_of(tag.name) or (), reverse=True)
    for tag in tags:
        dates.note(tag)
    undated = [run for run in _runs(tags) if not dates.highest(run)]
    certain = listing.whole and not undated
    best = _best(dates.found)
    if best and (as_of - best[0]).days > YEAR:
        # The level may hang on it, so a fix to an older version is looked for too.
        heads = {series_of(tag.name): tag for tag in reversed(tags)}
        with suppress(Unavailable):
            for tag in [*reversed(heads.values()), *tags]:
                dates.ask(tag)
        best = _best(dates.found)
    return Newest(best[1], best[0], certain or recent) if best else Newest("", None, certain or recent)


def _best(found: list[tuple[date, str]]) -> tuple[date, str] | None:
    versions = [(day, version, name) for day, name in found if (version := version_of(name))]
    return max(versions)[::2] if versions else None


def _runs(tags: list[Tag]) -> list[list[Tag]]:
    """Tags whose numbers say which is later: the same prefix, and no major version skipped."""
    runs: dict[tuple[str, int], list[Tag]] = {}
    found: list[list[Tag]] = []
    for tag in tags:
        prefix, major = series_of(tag.name)
        run = runs.get((prefix, major)) or runs.get((prefix, major + 1))
        if run is None:
            found.append(run := [])
        runs[prefix, major] = run
        run.append(tag)
    return found


class _Dates:
    def __init__(self, forge: Forge, as_of: date, days: Mapping[str, date]) -> None:
        self.found: list[tuple[date, str]] = []
        self._forge = forge
        self._as_of = as_of
        self._days = dict(days)
        self._asked = 0

    def note(self, tag: Tag) -> date | None:
        day = tag.day or self._days.get(tag.commit_hash)
        if day and day <= self._as_of:
            self.found.append((day, tag.name))
        return day

    def ask(self, tag: Tag) -> date | None:
        """None once the requests for dates have run out."""
        if not (tag.day or tag.commit_hash in self._days) and self._asked < _MAX_DATES:
            self._asked += 1
            self._days[tag.commit_hash] = self._forge.commit_day(tag.commit_hash)
        return self.note(tag)

    def highest(self, run: list[Tag]) -> bool:
        """Date the highest version that was out by then, and say whether that could be done."""
        for tag in run:
            day = self.ask(tag)
            if day is None or day <= self._as_of:
                return day is not None
        return True
