"""The seam for forges: what one must supply, and the requests and JSON shapes that they share."""

import os
import re
from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar
from urllib.parse import parse_qsl, quote, urlencode

from surefoot.apps.vet.facts import Document, Release, Unavailable, today, utc_day
from surefoot.apps.vet.history import Commit
from surefoot.apps.vet.limits import RateLimited
from surefoot.apps.vet.web import Reply, Web, host_of

T = TypeVar("T")
Json = Any


class NotFound(Unavailable):
    """404: missing or private."""


class Refused(Unavailable):
    """401 or 403, for want of access."""


@dataclass(frozen=True, slots=True)
class Repository:
    """What a forge says of a repository.

    Args:
        archived: None if the forge does not say.
        mirror_of: An address, or empty if it is not told.
        open_items: Issues and pull requests.
        licence: The forge's name for the licence that it finds in the files.
    """

    name: str
    url: str
    created: date
    pushed: date | None
    archived: bool | None
    fork_of: str | None
    mirror_of: str | None
    has_issues: bool
    open_items: int
    description: str = ""
    licence: str = ""


@dataclass(frozen=True, slots=True)
class Post:
    """An issue, a pull request or a comment on one, with that item's number."""

    number: int
    author: str
    by_maintainer: bool
    created: datetime


@dataclass(frozen=True, slots=True)
class Thread:
    post: Post
    is_pull: bool
    is_open: bool
    comments: int
    merged: datetime | None


class Tag(NamedTuple):
    name: str
    commit_hash: str
    day: date | None


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    items: list[T]
    whole: bool


class Forge(ABC):
    """One repository on a forge. Every method may raise `Unavailable`."""

    token_variable: ClassVar[str]
    page_size: ClassVar[dict[str, int]]
    headers: ClassVar[dict[str, str]] = {}
    commit_options: ClassVar[dict[str, str]] = {}
    pages: ClassVar[str] = ""
    """What comes between a repository's address and `/issues` or `/commit`."""
    tag_pages: ClassVar[str] = "/releases/tag/"

    def __init__(self, web: Web, api: str, name: str, *, use_token: bool) -> None:
        self.name = name
        self.limited: RateLimited | None = None
        self._web = web
        self._api = api
        self._token = os.environ.get(self.token_variable, "").strip() if use_token else ""
        self._replies: dict[str, Reply] = {}

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    @property
    def identity(self) -> tuple[str, str, str]:
        """All that its answers depend on."""
        return self._api, self.name.lower(), self._token

    @property
    def git_address(self) -> str:
        """Where git can read it, when the API will not."""
        site = re.sub(r"/api/v\d$", "", self._api).replace("://api.github.com", "://github.com")
        return f"{site}/{self.name}.git"

    @property
    def budget(self) -> int:
        """The requests that a verdict should take."""
        return 30

    @property
    def spare(self) -> int:
        # Cached replies count too, so that a repeat reads just what the first run read.
        return self.budget - len(self._replies)

    @abstractmethod
    def repository(self) -> Repository: ...

    @abstractmethod
    def threads(self, since: date) -> Listing[Thread]:
        """Issues and pull requests, open or not: those opened since that day, or a sample of them."""

    def open_counts(self, repository: Repository) -> tuple[int | None, int]:
        """The open issues if they are known without listing them, and the open issues and pull requests."""
        return None, repository.open_items

    def open_issue_count(self) -> int:
        """Without pull requests, where `open_counts` does not tell and there are too many to list."""
        raise Unavailable("The forge does not count the open issues.")

    @abstractmethod
    def by_maintainer(self, post: Json) -> bool: ...

    @abstractmethod
    def readme(self) -> Document | None: ...

    def inherited_documents(self) -> list[Document]:
        """Guides that the owner keeps in one place for all of its repositories."""
        return []

    def commits(self, until: date, folder: str, enough: Callable[[list[Commit]], bool]) -> Listing[Commit]:
        """The default branch, newest first, page by page until there are `enough`."""
        query = dict(self.commit_options)
        if until < today():
            query["until"] = timestamp(until, time(23, 59, 59))
        if folder:
            query["path"] = folder
        return self._list("/commits", query, _commit, enough)

    def latest_release(self, until: date) -> Release | None:
        try:
            latest = _release(self._json("/releases/latest"))
        except NotFound:
            return None
        if latest.day <= until:
            return latest
        listed = self._json("/releases", self.page_size)
        earlier = [_release(item) for item in listed if not item["draft"] and not item["prerelease"]]
        return max((each for each in earlier if each.day <= until), key=lambda each: each.day, default=None)

    def tags(self, enough: Callable[[list[Tag]], bool]) -> Listing[Tag]:
        return self._list("/tags", {}, _tag, enough)

    def dated_tags(self) -> Listing[Tag] | None:
        """The newest tags by date, if the forge can order them so."""
        return None

    def commit_day(self, commit_hash: str) -> date:
        return utc_day(moment(self._json(f"/commits/{quote(commit_hash)}")["commit"]["committer"]["date"]))

    def open_threads(self) -> Listing[Thread]:
        return self._list("/issues", {"state": "open"}, self._thread)

    def comments(self, since: date) -> Listing[Post]:
        """On all issues and pull requests, oldest first."""
        return self._list(
            "/issues/comments", {"since": timestamp(since)}, self._comment, self._out_of_requests
        )

    def listing(self, folder: str) -> dict[str, bool]:
        """The paths in a folder, and whether each is a folder itself."""
        entries = self._json(f"/contents/{quote(folder)}".rstrip("/"))
        return {
            entry["path"]: entry["type"] == "dir" for entry in entries if entry["type"] in ("dir", "file")
        }

    def read(self, path: str) -> Document:
        return document(self._json(f"/contents/{quote(path)}"))

    def _out_of_requests(self, _: object) -> bool:
        return self.spare <= 0

    def _thread(self, item: Json) -> Thread:
        # Gitea gives every item this key, with null for an issue.
        pull = item.get("pull_request")
        merged = moment(pull["merged_at"]) if pull and pull.get("merged_at") else None
        post = self._post(item, item["number"])
        return Thread(post, pull is not None, item["state"] == "open", item.get("comments", 0), merged)

    def _comment(self, item: Json) -> Post:
        return self._post(item, int((item["issue_url"] or item["pull_request_url"]).rpartition("/")[2]))

    def _post(self, item: Json, number: int) -> Post:
        return Post(number, account(item.get("user")), self.by_maintainer(item), moment(item["created_at"]))

    def _list(
        self,
        path: str,
        query: Mapping[str, object],
        parse: Callable[[Json], T],
        enough: Callable[[list[T]], bool] = lambda _: True,
    ) -> Listing[T]:
        url = self._url(path, {**query, **self.page_size})
        page = self._get(url)
        items: list[T] = []
        visited = set()
        while True:
            visited.add(url)
            found = page.json()
            if not isinstance(found, list):
                raise TypeError("not a list")
            items += map(parse, found)
            following = self._next_page(url, page) if found else None
            if following is None or following in visited:
                return Listing(items, whole=True)
            if following not in self._replies and enough(items):
                return Listing(items, whole=False)
            try:
                url, page = following, self._get(following)
            except Unavailable:
                return Listing(items, whole=False)

    def _next_page(self, url: str, page: Reply) -> str | None:
        return link(page, "next")

    def _url(self, path: str, query: Mapping[str, object] | None = None) -> str:
        return f"{self._api}/repos/{self.name}{path}" + (f"?{urlencode(query)}" if query else "")

    def _json(self, path: str, query: Mapping[str, object] | None = None) -> Json:
        return self._get(self._url(path, query)).json()

    def _get(self, url: str, quota: str = "") -> Reply:
        if url not in self._replies:
            # An address from a reply can lead anywhere.
            authorization = self._authorization() if url.startswith(f"{self._api}/") else ""
            try:
                self._replies[url] = self._web.get(url, self.headers, authorization, quota)
            except RateLimited as error:
                advice = "" if self._token else f" With {self.token_variable} set, the limit is higher."
                limited = RateLimited(f"{error}{advice}")
                self.limited = self.limited if quota else limited
                raise limited from error
        reply = self._replies[url]
        if reply.status != 200:
            raise self._failure(reply)
        return reply

    def _authorization(self) -> str:
        if not re.fullmatch(r"[!-~]*", self._token):
            raise Unavailable(f"{self.token_variable} holds characters that no token has. Set it again.")
        return self._token and f"Bearer {self._token}"

    def _failure(self, reply: Reply) -> Unavailable:
        host = host_of(self._api)
        if reply.status == 404:
            return NotFound(f"The repository {self.name} was not found: it does not exist, or it is private.")
        if reply.status == 401 and self._token:
            return Unavailable(f"{host} rejected the token in {self.token_variable}. Renew it or unset it.")
        if reply.status == 409:
            return Unavailable(f"The repository {self.name} is empty: it has no commits.")
        if reply.status == 410:
            return Unavailable("Issues are disabled on this repository.")
        if reply.status == 451:
            return Unavailable(f"The repository {self.name} is blocked for legal reasons (a takedown).")
        if reply.status == 403 and '"block"' in reply.text:
            return Unavailable(f"The repository {self.name} is blocked under the forge's terms of service.")
        if reply.status in (401, 403):
            return Refused(f"{host} refused access (HTTP {reply.status}). Check {self.token_variable}.")
        return Unavailable(f"{host} did not supply it (HTTP {reply.status}). Try again later.")


def link(reply: Reply, relation: str) -> str | None:
    found = re.search(rf'<([^<>]+)>;\s*rel="{relation}"', reply.headers.get("link", ""))
    return found[1] if found else None


def next_page(url: str) -> str:
    base, _, text = url.partition("?")
    query = dict(parse_qsl(text))
    return f"{base}?{urlencode({**query, 'page': int(query.get('page', 1)) + 1})}"


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)


def timestamp(day: date, clock: time = time.min) -> str:
    return f"{day}T{clock}Z"


def account(user: Json) -> str:
    """A deleted or unmatched account is null."""
    login: str = (user or {}).get("login") or ""
    return f"{login}[bot]" if login and user.get("type") == "Bot" and "[bot]" not in login else login


def document(item: Json) -> Document:
    text = b64decode(item["content"] or "").decode(errors="replace")
    return Document(item["path"], text)


def _commit(item: Json) -> Commit:
    details = item["commit"]
    seconds = int(moment(details["committer"]["date"]).timestamp())
    author = (details.get("author") or {}).get("name") or ""
    return seconds, item["sha"], author, account(item.get("author")), len(item.get("parents") or ()) > 1


def _release(item: Json) -> Release:
    # `created_at` is the date of the commit, so it only stands in.
    day = utc_day(moment(item.get("published_at") or item["created_at"]))
    return Release(item["tag_name"], day, item.get("html_url") or "")


def _tag(item: Json) -> Tag:
    created = item["commit"].get("created")
    return Tag(item["name"], item["commit"]["sha"], utc_day(moment(created)) if created else None)
