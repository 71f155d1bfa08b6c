"""A stand-in for GitHub's API on loopback, with invented projects, so that the vet suite needs no network."""

import json
import re
import threading
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

Answer = tuple[int, dict[str, str], Any]
NOT_FOUND: Answer = (404, {}, {"message": "Not Found"})


@dataclass
class Issue:
    """`reply` is the days after which a maintainer commented, and `merged` likewise for a pull request."""

    age: int
    reply: int | None = None
    open: bool = True
    pull: bool = False
    merged: int | None = None
    association: str = "NONE"


@dataclass
class Project:
    """Every time is in days before the server's today. `details` overrule those of the repository."""

    commits: list[int] = field(default_factory=list)
    authors: list[str] = field(default_factory=lambda: ["ada", "bo", "cy"])
    releases: dict[str, int] = field(default_factory=dict)
    tags: dict[str, int] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)


class InventedGitHub(ThreadingHTTPServer):
    """It serves the API at its root, and under /api/v3 as an Enterprise server does."""

    def __init__(self, projects: dict[str, Project], today: date) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.projects, self.today = projects, today

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, address: str, headers: dict[str, str]) -> Answer:
        url = urlsplit(address)
        query = dict(parse_qsl(url.query))
        path = unquote(url.path).removeprefix("/api/v3")
        if path == "/search/issues":
            issues = self.projects[query["q"].split()[0].removeprefix("repo:")].issues
            return 200, {}, {"total_count": sum(each.open and not each.pull for each in issues)}
        found = re.fullmatch(r"/repos/([^/]+/[^/]+)/?(.*)", path)
        if not found or found[1] not in self.projects:
            return NOT_FOUND
        if found[2] == "commits" and not self.projects[found[1]].commits:
            return 409, {}, {"message": "Git Repository is empty."}
        body = _Site(found[1], self.projects[found[1]], self.today).resource(found[2], query)
        if not isinstance(body, list):
            return NOT_FOUND if body is None else (200, {}, body)
        size, page = int(query.get("per_page", 30)), int(query.get("page", 1))
        following = f"{self.url}{url.path}?{urlencode({**query, 'page': page + 1})}"
        links = {"Link": f'<{following}>; rel="next"'} if len(body) > page * size else {}
        return 200, links, body[(page - 1) * size : page * size]


@dataclass
class _Site:
    name: str
    project: Project
    today: date

    def resource(self, path: str, query: dict[str, str]) -> Any:
        project = self.project
        since, until = query.get("since", ""), query.get("until", "9")
        match path.split("/"):
            case [""]:
                return self._repository()
            case ["commits"]:
                commits = [self._commit(age, index) for index, age in enumerate(sorted(project.commits))]
                return [each for each in commits if each["commit"]["committer"]["date"] <= until]
            case ["commits", commit_hash]:
                return self._commit(int(commit_hash.removeprefix("tagged")), 0)
            case ["releases"]:
                return self._releases()
            case ["releases", "latest"]:
                return next(iter(self._releases()), None)
            case ["tags"]:
                tags = {**project.releases, **project.tags}
                return [{"name": name, "commit": {"sha": f"tagged{age}"}} for name, age in tags.items()]
            case ["issues"]:
                issues = [self._issue(number, issue) for number, issue in enumerate(project.issues, 1)]
                wanted = [each for each in issues if query.get("state", "open") in ("all", each["state"])]
                wanted.sort(key=lambda each: each["created_at"], reverse=query.get("direction") != "asc")
                return [each for each in wanted if each["created_at"] >= since]
            case ["issues", "comments"]:
                return [each for each in self._comments() if each["created_at"] >= since]
            case ["readme"]:
                return self._contents("README.md")
            case ["contents", *parts]:
                return self._contents("/".join(parts))
        return None

    def _time(self, age: int) -> str:
        return f"{self.today - timedelta(age)}T00:00:00Z"

    def _repository(self) -> dict[str, Any]:
        return {
            "full_name": self.name,
            "html_url": f"https://github.example/{self.name}",
            "created_at": self._time(max(self.project.commits, default=0)),
            "open_issues_count": sum(issue.open for issue in self.project.issues),
            **self.project.details,
        }

    def _commit(self, age: int, index: int) -> dict[str, Any]:
        author = self.project.authors[index % len(self.project.authors)]
        details = {"author": {"name": author}, "committer": {"date": self._time(age)}}
        return {"sha": f"{index:040x}", "commit": details, "author": {"login": author}, "parents": [{}]}

    def _releases(self) -> list[dict[str, Any]]:
        page = f"https://github.example/{self.name}/releases/tag/"
        final = {"draft": False, "prerelease": False}
        return [
            {"tag_name": name, "published_at": self._time(age), "html_url": page + name, **final}
            for name, age in sorted(self.project.releases.items(), key=lambda release: release[1])
        ]

    def _issue(self, number: int, issue: Issue) -> dict[str, Any]:
        merged = None if issue.merged is None else self._time(issue.age - issue.merged)
        return {
            "number": number,
            "state": "open" if issue.open else "closed",
            "created_at": self._time(issue.age),
            "user": {"login": f"visitor{number}"},
            "author_association": issue.association,
            "comments": int(issue.reply is not None),
            **({"pull_request": {"merged_at": merged}} if issue.pull else {}),
        }

    def _comments(self) -> list[dict[str, Any]]:
        keeper = {"user": {"login": "keeper"}, "author_association": "MEMBER"}
        comments = [
            {"issue_url": f"issues/{number}", "created_at": self._time(issue.age - issue.reply), **keeper}
            for number, issue in enumerate(self.project.issues, 1)
            if issue.reply is not None
        ]
        return sorted(comments, key=lambda comment: str(comment["created_at"]))

    def _contents(self, path: str) -> Any:
        files = self.project.files
        if path in files:
            return {"path": path, "content": b64encode(files[path].encode()).decode()}
        prefix = path and f"{path}/"
        inside = {prefix + name[len(prefix) :].split("/")[0] for name in files if name.startswith(prefix)}
        return [{"path": name, "type": "file" if name in files else "dir"} for name in sorted(inside)] or None


class _Handler(BaseHTTPRequestHandler):
    server: InventedGitHub

    def do_GET(self) -> None:
        status, headers, body = self.server.answer(self.path, dict(self.headers))
        data = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(data))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """The screen belongs to the evaluation."""
