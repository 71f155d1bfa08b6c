"""GitLab, hosted or on a server of one's own."""

import json
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, time, timedelta
from functools import partial
from typing import ClassVar
from urllib.parse import quote, unquote, urlencode

from surefoot.apps.vet.facts import Document, Release, Unavailable, today, utc_day
from surefoot.apps.vet.forges.base import (
    Forge,
    Json,
    Listing,
    NotFound,
    Post,
    Refused,
    Repository,
    Tag,
    Thread,
    link,
    moment,
    next_page,
    timestamp,
)
from surefoot.apps.vet.history import Commit
from surefoot.apps.vet.parallel import cached
from surefoot.apps.vet.web import Reply

_PAGE = 100
_REPORTER = 20  # The lowest access level that can triage.
_KINDS = {"/issues": False, "/merge_requests": True}


class GitLab(Forge):
    """Issues and merge requests are numbered apart, so a merge request's number is made negative."""

    token_variable = "GITLAB_TOKEN"
    page_size: ClassVar = {"per_page": _PAGE}
    pages = "/-"
    tag_pages = "/-/tags/"

    @cached
    def _project(self) -> Json:
        return self._json("", {"license": "true"})

    def repository(self) -> Repository:
        item = self._project
        self.name = item["path_with_namespace"]
        parent = item.get("forked_from_project")
        return Repository(
            name=self.name,
            url=item["web_url"],
            created=utc_day(moment(item["created_at"])),
            pushed=None,
            archived=item["archived"] if "archived" in item else self._archived(),
            fork_of=parent["path_with_namespace"] if parent else None,
            mirror_of=item.get("import_url") or "" if item.get("mirror") else None,
            has_issues=item.get("issues_enabled") is not False,
            open_items=0,
            description=item.get("description") or "",
            licence=(item.get("license") or {}).get("key") or "",
        )

    def _archived(self) -> bool | None:
        """Without a token the REST API leaves this out, and GraphQL does not."""
        query = urlencode({"query": f"{{project(fullPath: {json.dumps(self.name)}) {{archived}}}}"})
        with suppress(Unavailable, LookupError, TypeError, ValueError):
            found = self._get(f"{self._api.removesuffix('/v4')}/graphql?{query}").json()
            return bool(found["data"]["project"]["archived"])
        return None

    def commits(self, until: date, folder: str, enough: Callable[[list[Commit]], bool]) -> Listing[Commit]:
        if self._project.get("empty_repo"):
            return Listing([], whole=True)
        query = {"path": folder} if folder else {}
        if until < today():
            query["until"] = timestamp(until, time(23, 59, 59))
        return self._list("/repository/commits", query, _commit, enough)

    def latest_release(self, until: date) -> Release | None:
        # A release can be dated in the future, so the first of the list need not be out yet.
        releases = [each for each in map(_release, self._optional("/releases")) if each.day <= until]
        return max(releases, key=lambda each: each.day, default=None)

    def tags(self, enough: Callable[[list[Tag]], bool]) -> Listing[Tag]:
        return self._list("/repository/tags", {"order_by": "updated"}, _tag, enough)

    def dated_tags(self) -> Listing[Tag] | None:
        return self.tags(lambda _: True)

    def open_counts(self, repository: Repository) -> tuple[int | None, int]:
        try:
            issues = self._total("/issues")
        except (NotFound, Refused) as error:
            raise Unavailable("Issues are disabled on this repository, or open only to members.") from error
        if issues is None:
            raise Unavailable("GitLab does not count a list of over 10,000 issues.")
        with suppress(NotFound, Refused):
            return issues, issues + (self._total("/merge_requests") or 0)
        return issues, issues

    def _total(self, path: str) -> int | None:
        reply = self._get(self._url(path, {"state": "opened", "per_page": 1}))
        if "x-total" in reply.headers:
            return int(reply.headers["x-total"])
        return None if reply.json() else 0

    def threads(self, since: date) -> Listing[Thread]:
        # Oldest first, since the newest of a busy tracker are too young to judge.
        return self._both({"created_after": timestamp(since), "sort": "asc"})

    def open_threads(self) -> Listing[Thread]:
        return self._both({"state": "opened"})

    def _both(self, query: Mapping[str, str]) -> Listing[Thread]:
        threads, whole = [], True
        for path, is_pull in _KINDS.items():
            with suppress(NotFound, Refused):  # Merge requests can be switched off.
                listing = self._list(path, query, partial(self._thread_of, is_pull))
                threads += listing.items
                whole &= listing.whole
        return Listing(threads, whole)

    def _thread_of(self, is_pull: bool, item: Json) -> Thread:
        post = self._post_of(item, item["iid"], is_pull)
        merged = moment(item["merged_at"]) if item.get("merged_at") else None
        return Thread(post, is_pull, item["state"] == "opened", item.get("user_notes_count") or 0, merged)

    def _post_of(self, item: Json, number: int, is_pull: bool) -> Post:
        author = _account(item.get("author"))
        return Post(
            -number if is_pull else number, author, self.by_maintainer(item), moment(item["created_at"])
        )

    def comments(self, since: date) -> Listing[Post]:
        """From the project's events, since notes are listed thread by thread and only with a token."""
        query = {"action": "commented", "after": since - timedelta(1), "sort": "asc"}
        notes = self._list("/events", query, lambda event: event.get("note") or {}, self._out_of_requests)
        posts = [
            self._post_of(note, note["noteable_iid"], note["noteable_type"] == "MergeRequest")
            for note in notes.items
            if note.get("noteable_type") in ("Issue", "MergeRequest") and not note.get("system")
        ]
        # Never whole: events expire, and an imported comment has none.
        return Listing(posts, whole=False)

    def by_maintainer(self, post: Json) -> bool:
        return _account(post.get("author")) in self._maintainers

    @cached
    def _maintainers(self) -> set[str]:
        """Only a token may list the members, so the others are known by what only a member can do."""
        people = {self.name.partition("/")[0]}
        if self._token:
            members = self._optional("/members/all")
            people |= {_account(each) for each in members if each["access_level"] >= _REPORTER}
        for merged in self._optional("/merge_requests", state="merged"):
            people.add(_account(merged.get("merge_user") or merged.get("merged_by")))
        for closed in self._optional("/issues", state="closed"):
            if _account(closed.get("closed_by")) != _account(closed.get("author")):
                people.add(_account(closed.get("closed_by")))
        return (people | {_account(each.get("author")) for each in self._optional("/releases")}) - {""}

    def _optional(self, path: str, **query: str) -> list[Json]:
        """The first page of a feature that a project can switch off."""
        with suppress(NotFound, Refused):
            return list(self._json(path, {**query, **self.page_size}))
        return []

    def readme(self) -> Document | None:
        marker = f"/-/blob/{self._project.get('default_branch')}/"
        _, found, path = unquote(self._project.get("readme_url") or "").partition(marker)
        return self.read(path) if found else None

    def listing(self, folder: str) -> dict[str, bool]:
        entries = self._json("/repository/tree", {"path": folder, **self.page_size})
        return {each["path"]: each["type"] == "tree" for each in entries if each["type"] in ("tree", "blob")}

    def read(self, path: str) -> Document:
        item = self._json(
            f"/repository/files/{quote(path, safe='')}", {"ref": self._project["default_branch"]}
        )
        return Document(path, b64decode(item["content"]).decode(errors="replace"))

    def _url(self, path: str, query: Mapping[str, object] | None = None) -> str:
        project = f"{self._api}/projects/{quote(self.name, safe='')}"
        return project + path + (f"?{urlencode(query)}" if query else "")

    def _next_page(self, url: str, page: Reply) -> str | None:
        # Behind a proxy, the Link header can name another host than ours.
        return next_page(url) if page.headers.get("x-next-page") or link(page, "next") else None


def _account(user: Json) -> str:
    name: str = (user or {}).get("username") or ""
    # The accounts of access tokens are named like project_12_bot_3f.
    return f"{name}[bot]" if name and (user.get("bot") or "_bot_" in name) else name


def _commit(item: Json) -> Commit:
    seconds = int(moment(item["committed_date"]).timestamp())
    return seconds, item["id"], item.get("author_name") or "", "", len(item.get("parent_ids") or ()) > 1


def _release(item: Json) -> Release:
    day = utc_day(moment(item.get("released_at") or item["created_at"]))
    return Release(item["tag_name"], day, (item.get("_links") or {}).get("self") or "")


def _tag(item: Json) -> Tag:
    commit = item.get("commit") or {}
    made = item.get("created_at") or commit.get("committed_date")
    return Tag(item["name"], commit.get("id", ""), utc_day(moment(made)) if made else None)
