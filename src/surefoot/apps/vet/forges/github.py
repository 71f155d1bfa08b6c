"""GitHub and GitHub Enterprise."""

import json
from contextlib import suppress
from datetime import date
from typing import ClassVar
from urllib.parse import parse_qs, urlencode, urlsplit

from surefoot.apps.vet.facts import Document, Unavailable, understood, utc_day
from surefoot.apps.vet.forges.base import (
    Forge,
    Json,
    Listing,
    NotFound,
    Repository,
    Tag,
    Thread,
    document,
    link,
    moment,
    timestamp,
)

_PAGE = 100
_KEYLESS_BUDGET = 8  # Seven verdicts then fit in the hourly quota of 60.
MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
TAGS = """refs(refPrefix: "refs/tags/", first: 30, orderBy: {field: TAG_COMMIT_DATE, direction: DESC}) {
  pageInfo { hasNextPage }
  nodes { name target {
    ... on Commit { committedDate } ... on Tag { target { ... on Commit { committedDate } } }
  } }
}"""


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
            description=item.get("description") or "",
            licence=(item.get("license") or {}).get("spdx_id") or "",
        )

    @property
    def selector(self) -> str:
        """This repository, in GraphQL."""
        owner, _, name = self.name.partition("/")
        return f"repository(owner: {json.dumps(owner)}, name: {json.dumps(name)})"

    def graphql(self, query: str) -> dict[str, Json] | None:
        """The fields that had no error, or None if the query was too much. It needs a token."""
        url = f"{self._api.removesuffix('/v3')}/graphql"
        reply = self._web.graphql(url, query, self._authorization())
        if reply.status in (502, 504):
            return None
        if reply.status != 200:
            raise self._failure(reply)
        with understood():
            body = reply.json()
            errors = body.get("errors") or []
            if any(error.get("type") == "RATE_LIMITED" for error in errors):
                raise Unavailable("GitHub's quota for GraphQL is spent.")
            failed = {error["path"][0] for error in errors if error.get("path")}
            found = body.get("data")
            return {key: item for key, item in found.items() if key not in failed} if found else None

    def dated_tags(self) -> Listing[Tag] | None:
        with suppress(Unavailable):
            found = self.graphql(f"{{ {self.selector} {{ {TAGS} }} }}") if self._token else None
            if found and found.get("repository"):
                return dated_tags(found["repository"])
        return None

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
        return post.get("author_association") in MAINTAINERS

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


def dated_tags(item: Json) -> Listing[Tag]:
    """From the answer to `TAGS`."""
    tags = []
    for node in item["refs"]["nodes"]:
        made = (node["target"].get("target") or node["target"]).get("committedDate")
        tags.append(Tag(node["name"], "", utc_day(moment(made)) if made else None))
    return Listing(tags, whole=not item["refs"]["pageInfo"]["hasNextPage"])
