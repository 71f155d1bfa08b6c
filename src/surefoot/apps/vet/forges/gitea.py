"""Gitea, and Forgejo (Codeberg), which shares its API."""

from contextlib import suppress
from datetime import date
from typing import ClassVar

from surefoot.apps.vet.docs import find_readme
from surefoot.apps.vet.facts import Document, Unavailable, utc_day
from surefoot.apps.vet.forges.base import (
    Forge,
    Json,
    Listing,
    Repository,
    Thread,
    account,
    link,
    moment,
    next_page,
)
from surefoot.apps.vet.parallel import cached
from surefoot.apps.vet.web import Reply

_PAGE = 50
_THREADS = 200


class Gitea(Forge):
    token_variable = "GITEA_TOKEN"
    page_size: ClassVar = {"limit": _PAGE}
    commit_options: ClassVar = {"stat": "false", "verification": "false", "files": "false"}
    _open_issues = 0

    def repository(self) -> Repository:
        item = self._json("")
        self.name = item["full_name"]
        self._open_issues = item["open_issues_count"]
        return Repository(
            name=self.name,
            url=item["html_url"],
            created=utc_day(moment(item["created_at"])),
            pushed=None,
            archived=item["archived"],
            fork_of=(item.get("parent") or {}).get("full_name", "") if item["fork"] else None,
            mirror_of=item.get("original_url", "") if item["mirror"] else None,
            has_issues=item["has_issues"] and not item.get("external_tracker"),
            open_items=self._open_issues + item["open_pr_counter"],
            description=item.get("description") or "",
            licence=" AND ".join(item.get("licenses") or ()),
        )

    def threads(self, since: date) -> Listing[Thread]:
        def enough(threads: list[Thread]) -> bool:
            return len(threads) >= _THREADS or threads[-1].post.created.date() < since

        return self._list("/issues", {"state": "all"}, self._thread, enough)

    def open_issue_count(self) -> int:
        return self._open_issues

    def by_maintainer(self, post: Json) -> bool:
        return account(post.get("user")) in self._maintainers

    @cached
    def _maintainers(self) -> set[str]:
        """Posts do not say what their author is to the project, and only a token may list who has access."""
        owner = self.name.partition("/")[0]
        with_access = self._url("/assignees") if self._token else f"{self._api}/orgs/{owner}/public_members"
        people = {owner}
        with suppress(Unavailable):
            people |= {account(user) for user in self._get(with_access).json()}
        with suppress(Unavailable):
            people |= {account(release.get("author")) for release in self._json("/releases", self.page_size)}
        return people - {""}

    def readme(self) -> Document | None:
        path = find_readme(path for path, is_folder in self.listing("").items() if not is_folder)
        return self.read(path) if path else None

    def _next_page(self, url: str, page: Reply) -> str | None:
        # Comments come with no Link header, and the other lists' Link may name another host than ours.
        if not (link(page, "next") if "link" in page.headers else len(page.json()) == _PAGE):
            return None
        return next_page(url)
