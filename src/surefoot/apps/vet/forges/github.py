"""GitHub and GitHub Enterprise."""

from contextlib import suppress
from datetime import date
from typing import ClassVar
from urllib.parse import parse_qs, urlencode, urlsplit

from surefoot.apps.vet.facts import Document, Unavailable, utc_day
from surefoot.apps.vet.forges.base import (
    Forge,
    Json,
    Listing,
    NotFound,
    Repository,
    Thread,
    document,
    link,
    moment,
    timestamp,
)

_PAGE = 100
_KEYLESS_BUDGET = 8  # Seven verdicts then fit in the hourly quota of 60.


class GitHub(Forge):
    token_variable = "GITHUB_TOKEN"
    page_size: ClassVar = {"per_page": _PAGE}
    headers: ClassVar = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
    _open_items = 0

    @property
    def budget(self) -> int:
        return super().budget if self._token else _KEYLESS_BUDGET

    def repository(self) -> Repository:
        item = self._json("")
        if item.get("disabled"):
            raise Unavailable(f"The repository {self.name} is blocked: GitHub has disabled it.")
        self.name = item["full_name"]  # After a rename, the old name costs a redirect each time.
        self._open_items = item.get("open_issues_count", 0)
        return Repository(
            name=self.name,
            url=item["html_url"],
            created=utc_day(moment(item["created_at"])),
            pushed=utc_day(moment(item["pushed_at"])) if item.get("pushed_at") else None,
            archived=item.get("archived", False),
            fork_of=item.get("parent", {}).get("full_name", "") if item.get("fork") else None,
            mirror_of=item.get("mirror_url"),
            has_issues=item.get("has_issues", True),
            open_items=self._open_items,
        )

    def threads(self, since: date) -> Listing[Thread]:
        query = {"state": "all"}
        if self._open_items > _PAGE:
            # The newest page of a busy tracker is too young to judge, so the sample comes from the other end.
            query |= {"since": timestamp(since), "sort": "updated", "direction": "asc"}
        return self._list("/issues", query, self._thread)

    def open_issue_count(self) -> int:
        # `open_issues_count` includes pull requests, and the list of issues has no last page to count by.
        with suppress(Unavailable):
            query = urlencode({"q": f"repo:{self.name} is:issue is:open", "per_page": 1})
            found = self._get(f"{self._api}/search/issues?{query}", quota="search").json()
            if not found.get("incomplete_results"):
                return int(found["total_count"])
        pulls = self._get(self._url("/pulls", {"state": "open", "per_page": 1}))
        last = link(pulls, "last")
        count = int(parse_qs(urlsplit(last).query)["page"][0]) if last else len(pulls.json())
        return max(self._open_items - count, 0)

    def by_maintainer(self, post: Json) -> bool:
        return post.get("author_association") in ("OWNER", "MEMBER", "COLLABORATOR")

    def readme(self) -> Document | None:
        try:
            return document(self._json("/readme"))
        except NotFound:
            return None

    def inherited_documents(self) -> list[Document]:
        with suppress(NotFound):  # A fork has no profile.
            guide = self._json("/community/profile")["files"].get("contributing")
            if guide and guide["url"].startswith(f"{self._api}/"):
                return [document(self._get(guide["url"]).json())]
        return []
