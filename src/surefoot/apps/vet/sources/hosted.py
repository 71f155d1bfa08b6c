"""A repository read through its forge's API, in as few requests as the verdict allows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from urllib.parse import quote

from surefoot.apps.vet.docs import may_hold_documents
from surefoot.apps.vet.facts import QUARTER, YEAR, Activity, Document, Release, Unavailable
from surefoot.apps.vet.forges.base import Forge, NotFound, Repository
from surefoot.apps.vet.history import Commit, day_of, summarise
from surefoot.apps.vet.rubric import STEADY_COMMITS
from surefoot.apps.vet.sources.tags import newest_tag

_MAX_COMMITS = 1000  # How far to dig, past the budget, when the level still hangs on what was not read.
_MAX_FOLDERS = 5


class Hosted:
    def __init__(self, forge: Forge, repository: Repository) -> None:
        self._forge = forge
        self._repository = repository
        self._commit_days: dict[str, date] = {}

    def activity(self, as_of: date, folder: str, *, thorough: bool = False) -> Activity | None:
        """Read until the level is settled or, if `thorough`, on through the year while requests are left."""

        def read(commits: list[Commit], whole: bool) -> Activity | None:
            link = f"{self._repository.url}{self._forge.pages}/commit/"
            return summarise(commits, as_of, whole=whole, link=link)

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
            tag = newest_tag(self._forge, as_of, published, self._commit_days)
        except Unavailable:
            if published is None:
                raise
            return replace(published, newest=(as_of - published.day).days <= YEAR)
        url = f"{self._repository.url}{self._forge.tag_pages}{quote(tag.name)}"
        found = newer(published, Release(tag.name, tag.day, url, tag_only=True) if tag.day else None)
        if tag.certain:
            return found
        # One within the year settles the level, whatever came after it.
        if found and (published or (as_of - found.day).days <= YEAR):
            return replace(found, newest=False)
        raise Unavailable("There are too many tags to find the newest by date. Vet a clone.")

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
