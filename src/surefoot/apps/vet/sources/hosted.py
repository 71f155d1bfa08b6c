"""A repository read through its forge's API, in as few requests as the verdict allows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from urllib.parse import quote

from surefoot.apps.vet.docs import may_hold_documents
from surefoot.apps.vet.facts import QUARTER, Activity, Document, Release, Unavailable
from surefoot.apps.vet.forges.base import Forge, NotFound, Repository
from surefoot.apps.vet.history import Commit, day_of, summarise
from surefoot.apps.vet.rubric import STEADY_COMMITS
from surefoot.apps.vet.versions import version_of

_MAX_COMMITS = 1000  # How far to dig, past the budget, when the level still hangs on what was not read.
_MAX_TAG_DATES = 6
_MAX_FOLDERS = 5


class Hosted:
    def __init__(self, forge: Forge, repository: Repository) -> None:
        self._forge = forge
        self._repository = repository
        self._commit_days: dict[str, date] = {}

    def activity(self, as_of: date, folder: str, *, thorough: bool = False) -> Activity | None:
        """Read until the level is settled or, if `thorough`, on through the year while requests are left."""

        def read(commits: list[Commit], whole: bool) -> Activity | None:
            return summarise(commits, as_of, whole=whole, link=f"{self._repository.url}/commit/")

        def enough(commits: list[Commit]) -> bool:
            found = read(commits, whole=False)
            if found is None or not self._settles(found, as_of):
                return len(commits) >= _MAX_COMMITS
            return not (thorough and found.capped and self._forge.spare > 0)

        listing = self._forge.commits(as_of, folder, enough)
        self._commit_days = {commit[1]: day_of(commit[0]) for commit in listing.items}
        return read(listing.items, listing.whole)

    def _settles(self, activity: Activity, as_of: date) -> bool:
        if activity.latest is None or (activity.capped and activity.count < STEADY_COMMITS):
            return False
        return (as_of - min(activity.first, self._repository.created)).days >= QUARTER

    def release(self, as_of: date) -> Release | None:
        published = self._forge.latest_release(as_of)
        try:
            tagged = self._newest_tag(as_of, published)
        except Unavailable:
            if published is None:
                raise
            return published
        return newer(published, tagged)

    def _newest_tag(self, as_of: date, published: Release | None) -> Release | None:
        floor = version_of(published.name) if published else None
        tags = [(version, tag) for tag in self._forge.tags() if (version := version_of(tag.name))]
        found: list[tuple[date, str]] = []
        asked, settled = 0, False
        # GitHub's tags have no dates, and each costs a request: only the highest version is worth one.
        for version, tag in sorted(tags, key=lambda pair: pair[0], reverse=True):
            day = tag.day or self._commit_days.get(tag.commit_hash)
            if day is None and not settled and (floor is None or version > floor):
                if (asked := asked + 1) > _MAX_TAG_DATES:
                    raise Unavailable(
                        f"Dating the tags back to {as_of} takes too many requests. Vet a clone."
                    )
                day = self._forge.commit_day(tag.commit_hash)
            if day and day <= as_of:
                found.append((day, tag.name))
                settled = True
        if not found:
            return None
        day, name = max(found, key=lambda pair: pair[0])
        return Release(name, day, f"{self._repository.url}/releases/tag/{quote(name)}", tag_only=True)

    def readme(self) -> Document | None:
        return self._forge.readme()

    def documents(self, choose: Callable[[list[str], int], list[str]]) -> list[Document]:
        paths: list[str] = []
        folders, listed = [""], 0
        while folders and listed < _MAX_FOLDERS:
            listed += 1
            with suppress(NotFound):
                entries = self._forge.listing(folders.pop(0))
                paths += [path for path, is_folder in entries.items() if not is_folder]
                folders += [
                    path for path, is_folder in entries.items() if is_folder and may_hold_documents(path)
                ]
        documents = [self._forge.read(path) for path in choose(paths, self._forge.budget)]
        if not documents and (readme := self.readme()):
            documents.append(readme)
        if not any("contributing" in path.lower() for path in paths):
            inherited = self._forge.inherited_documents()
            documents += [replace(each, path=f"{each.path} (the owner's default)") for each in inherited]
        return documents


def newer(published: Release | None, tagged: Release | None) -> Release | None:
    """The later of a forge's release and a version tag. Where they are one version, the release."""
    if published and tagged and tagged.name != published.name and tagged.day > published.day:
        return tagged
    return published or tagged
