"""Real repositories, an invented GitHub, and the command."""

import json
import subprocess
from datetime import date, datetime, timedelta
from pathlib import Path

from click.testing import CliRunner

from surefoot.apps.vet.suites.vet_forge import Project
from surefoot.cli import main

if __package__:  # The manual's tests import this file from the folder above.
    from .vet_services import TODAY, Services
else:
    from vet_services import TODAY, Services

STEADY = list(range(2, 500, 20))


def vet(*arguments):
    return CliRunner().invoke(main, ["vet", *map(str, arguments)], catch_exceptions=False)


def all_facts(*arguments):
    result = vet(*arguments, "--facts", "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def facts(*arguments):
    [sheet] = all_facts(*arguments)
    return sheet


def healthy(**changes):
    return Project(**{"commits": STEADY, "releases": {"v2.0.0": 30}} | changes)


class Server(Services):
    """`routes` overrule the projects, by path with or without its query."""

    def __init__(self):
        super().__init__()
        self.routes = {}
        self.requests = []
        self.posts = []

    def answer(self, address, headers):
        self.requests.append((address, headers))
        route = self.routes.get(address) or self.routes.get(address.partition("?")[0])
        if callable(route):
            route = route(headers)
        return route or super().answer(address, headers)

    def post(self, address, headers, body):
        self.posts.append((address, body))
        route = self.routes.get(address)
        return (route(body) if callable(route) else route) or super().post(address, headers, body)

    @property
    def asked(self):
        return [address for address, _ in self.requests]


def git(folder, *arguments, stdin=None):
    done = subprocess.run(["git", "-C", folder, *arguments], input=stdin, capture_output=True, check=True)
    return done.stdout.decode().strip()


def seconds(when):
    """A time is days ago, or in ISO form."""
    if isinstance(when, int):
        when = f"{TODAY - timedelta(when)}T00:00:00Z"
    return int(datetime.fromisoformat(when).timestamp())


def repository(folder, commits=STEADY, tags=None, files=None, remote=None):
    """`commits` are times, or (time, author, is a merge), newest first. Tags are annotated."""
    stream = []
    for mark, commit in enumerate(reversed(commits), 1):
        when, author, merge = commit if isinstance(commit, tuple) else (commit, f"dev{mark % 3}", False)
        people = f"author {author} <a@example.com> 1 +0000\ncommitter C <c@example.com> {seconds(when)} +0000"
        stream.append(f"commit refs/heads/main\nmark :{mark}\n{people}\ndata 0\n")
        if merge and mark > 1:
            stream.append("merge :1\n")
        if mark == 1:
            for name, text in (files or {}).items():
                stream.append(f"M 100644 inline {name}\ndata {len(text.encode())}\n{text}\n")
    for name, when in (tags or {}).items():
        stream.append(f"tag {name}\nfrom :1\ntagger T <t@example.com> {seconds(when)} +0000\ndata 0\n")
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--template=", "--initial-branch=main")
    git(folder, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", stdin="".join(stream).encode())
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def day(age) -> date:
    return TODAY - timedelta(age)


def write(files):
    """Under the working folder. What is not text is written as JSON."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content, indent=2), "utf-8")
