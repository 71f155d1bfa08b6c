"""Many repositories of GitHub through GraphQL, several to a request.

The REST API takes six requests for each, and a workflow's token has 1,000 an hour.
"""

import json
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from surefoot.apps.vet.facts import Document, Release, Unavailable, today, utc_day
from surefoot.apps.vet.forges.base import Json, Listing, Post, Repository, Tag, Thread, moment
from surefoot.apps.vet.forges.github import MAINTAINERS, TAGS, GitHub, dated_tags
from surefoot.apps.vet.history import Commit
from surefoot.apps.vet.parallel import Progress, each
from surefoot.apps.vet.rubric import FEW_OPEN_ITEMS, YOUNGEST_DAYS

_BATCH = 5  # GitHub gives a query ten seconds.
_ENOUGH_TO_JUDGE = 10
_READMES = (".github/README.md", "README.md", "readme.md", "Readme.md", "README.rst", "README")
_POST = "createdAt authorAssociation author { __typename login }"
_THREAD = f"number state {_POST} comments(first: 10) {{ totalCount nodes {{ {_POST} }} }}"
_NEWEST = "orderBy: {field: CREATED_AT, direction: DESC}"
_MORE = "pageInfo { hasNextPage }"
_FILES = " ".join(
    f'readme{index}: object(expression: "HEAD:{path}") {{ ... on Blob {{ text }} }}'
    for index, path in enumerate(_READMES)
)
FRAGMENT = f"""fragment Facts on Repository {{
  nameWithOwner url description createdAt pushedAt isArchived isDisabled isFork mirrorUrl hasIssuesEnabled
  parent {{ nameWithOwner }} licenseInfo {{ spdxId }} latestRelease {{ tagName publishedAt createdAt url }}
  defaultBranchRef {{ target {{ ... on Commit {{ history(first: 100) {{
    {_MORE} nodes {{ oid committedDate author {{ name user {{ login }} }} parents {{ totalCount }} }}
  }} }} }} }}
  issues(first: 30, {_NEWEST}) {{ {_MORE} nodes {{ {_THREAD} }} }}
  pullRequests(first: 20, {_NEWEST}) {{ {_MORE} nodes {{ mergedAt {_THREAD} }} }}
  openIssues: issues(first: {FEW_OPEN_ITEMS}, states: OPEN) {{ totalCount nodes {{ {_THREAD} }} }}
  openPulls: pullRequests(first: {FEW_OPEN_ITEMS}, states: OPEN) {{ totalCount nodes {{ {_THREAD} }} }}
  {TAGS}
  {_FILES}
}}"""


class Batches:
    """A repository that no batch supplies is left to the REST API."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {}  # As JSON, which takes a fifth of the memory.

    def fetch(self, forges: Sequence[GitHub], progress: Progress) -> None:
        wanted = list({forge.name.lower(): forge for forge in forges if forge.has_token}.values())
        batches = [wanted[start : start + _BATCH] for start in range(0, len(wanted), _BATCH)]

        def by_repository(step: str, done: int, _: int) -> None:
            progress(step, min(done * _BATCH, len(wanted)), len(wanted))

        each(self._fetch, batches, "Asking GitHub", by_repository)

    def prefilled(self, forge: GitHub) -> GitHub:
        found = self._found.get(forge.name.lower()) if forge.has_token else None
        return _Prefilled(forge, json.loads(found)) if found else forge

    def _fetch(self, forges: Sequence[GitHub]) -> None:
        fields = " ".join(f"r{index}: {forge.selector} {{ ...Facts }}" for index, forge in enumerate(forges))
        try:
            found = forges[0].graphql(f"{{ {fields} }} {FRAGMENT}")
        except Unavailable:
            return
        if found is None and len(forges) > 1:
            for forge in forges:
                self._fetch([forge])
        for index, forge in enumerate(forges):
            if item := (found or {}).get(f"r{index}"):
                self._found[forge.name.lower()] = json.dumps(item)


class _Prefilled(GitHub):
    """Answers from a batch where that settles the matter, and otherwise asks as usual."""

    def __init__(self, forge: GitHub, item: Json) -> None:
        super().__init__(forge._web, forge._api, forge.name, use_token=True)
        self._item = item
        self._sampled = False

    def repository(self) -> Repository:
        item = self._item
        if item["isDisabled"] or not item["defaultBranchRef"]:
            return super().repository()
        self.name = item["nameWithOwner"]
        self._open_items = item["openIssues"]["totalCount"] + item["openPulls"]["totalCount"]
        return Repository(
            name=self.name,
            url=item["url"],
            created=utc_day(moment(item["createdAt"])),
            pushed=utc_day(moment(item["pushedAt"])) if item["pushedAt"] else None,
            archived=item["isArchived"],
            fork_of=(item["parent"] or {}).get("nameWithOwner", "") if item["isFork"] else None,
            mirror_of=item["mirrorUrl"],
            has_issues=item["hasIssuesEnabled"],
            open_items=self._open_items,
            description=item["description"] or "",
            licence=(item["licenseInfo"] or {}).get("spdxId") or "",
        )

    def commits(self, until: date, folder: str, enough: Callable[[list[Commit]], bool]) -> Listing[Commit]:
        if not folder and (branch := self._item["defaultBranchRef"]):
            history = branch["target"]["history"]
            commits = [_commit(node) for node in history["nodes"]]
            if not history["pageInfo"]["hasNextPage"] or enough(commits):
                return Listing(commits, whole=not history["pageInfo"]["hasNextPage"])
        return super().commits(until, folder, enough)

    def latest_release(self, until: date) -> Release | None:
        item = self._item["latestRelease"]
        if item is None:
            return None
        day = utc_day(moment(item["publishedAt"] or item["createdAt"]))
        return Release(item["tagName"], day, item["url"]) if day <= until else super().latest_release(until)

    def dated_tags(self) -> Listing[Tag] | None:
        return dated_tags(self._item)

    def readme(self) -> Document | None:
        for index, path in enumerate(_READMES):
            text = (self._item[f"readme{index}"] or {}).get("text") or ""
            if len(text.split(maxsplit=1)) > 1:  # A symbolic link reads as its target's path.
                return Document(path, text)
        return super().readme()

    def open_counts(self, repository: Repository) -> tuple[int | None, int]:
        return self._item["openIssues"]["totalCount"], repository.open_items

    def threads(self, since: date) -> Listing[Thread]:
        threads, whole = [], True
        for key in ("issues", "pullRequests"):
            found = [_thread(node, key == "pullRequests") for node in self._nodes(key)]
            more = self._item[key]["pageInfo"]["hasNextPage"]
            whole &= not more or any(each.post.created.date() < since for each in found)
            threads += found
        ripe = today() - timedelta(YOUNGEST_DAYS)
        if (
            not whole
            and sum(since <= each.post.created.date() <= ripe for each in threads) < _ENOUGH_TO_JUDGE
        ):
            return super().threads(since)
        self._sampled = True
        return Listing(threads, whole)

    def open_threads(self) -> Listing[Thread]:
        keys = ("openIssues", "openPulls")
        threads = [_thread(node, key == "openPulls") for key in keys for node in self._nodes(key)]
        return Listing(threads, whole=len(threads) >= self._open_items)

    def comments(self, since: date) -> Listing[Post]:
        if not self._sampled:
            return super().comments(since)
        keys = ("issues", "pullRequests", "openIssues", "openPulls")
        threads = {node["number"]: node["comments"]["nodes"] for key in keys for node in self._nodes(key)}
        posts = [_post(node, number) for number, nodes in threads.items() for node in nodes if node]
        return Listing(posts, whole=False)

    def _nodes(self, key: str) -> list[Json]:
        return [node for node in self._item[key]["nodes"] if node]


def _commit(node: Json) -> Commit:
    author = node["author"] or {}
    login = (author.get("user") or {}).get("login") or ""
    seconds = int(moment(node["committedDate"]).timestamp())
    return seconds, node["oid"], author.get("name") or "", login, node["parents"]["totalCount"] > 1


def _post(node: Json, number: int) -> Post:
    author = node["author"] or {}
    login = author.get("login", "") + "[bot]" * (author.get("__typename") == "Bot")
    return Post(number, login, node["authorAssociation"] in MAINTAINERS, moment(node["createdAt"]))


def _thread(node: Json, is_pull: bool) -> Thread:
    merged = moment(node["mergedAt"]) if node.get("mergedAt") else None
    comments = node["comments"]["totalCount"]
    return Thread(_post(node, node["number"]), is_pull, node["state"] == "OPEN", comments, merged)
