"""One loopback server in the shapes of GitHub's GraphQL, GitLab, PyPI, npm and OSV, with invented data."""

import json
import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

from surefoot.apps.vet.suites.vet_forge import NOT_FOUND, InventedGitHub

TODAY = datetime.now(UTC).date()


def stamp(age):
    return f"{TODAY - timedelta(age)}T00:00:00Z"


class Services(InventedGitHub):
    """`projects` are served as GitHub's and as GitLab's.

    Attributes:
        packages: By `pypi:NAME` or `npm:NAME`, the metadata of each version, oldest first.
        flaws: By name and version, OSV's records.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__({}, TODAY)
        self.RequestHandlerClass = Handler
        self.packages, self.flaws, self.statuses = {}, {}, {}
        self.osv_page = 1000

    def publish(self, target, repository, versions=("1.0.0",), licence="MIT", **fields):
        """`versions` may map each to fields of its own."""
        url = repository if repository is None or "://" in repository else f"https://github.com/{repository}"
        if target.startswith("pypi:"):
            shared = {"project_urls": url and {"Source": url}, "license_expression": licence, "yanked": False}
        else:
            shared = {"repository": url and {"type": "git", "url": f"git+{url}.git"}, "license": licence}
        own = versions if isinstance(versions, dict) else {version: {} for version in versions}
        named = {"name": target.partition(":")[2], **shared, **fields}
        self.packages[target] = {version: {**named, "version": version, **own[version]} for version in own}

    def answer(self, address, headers):
        url = urlsplit(address)
        if found := re.fullmatch(r"/pypi/([^/]+)(?:/([^/]+))?/json", url.path):
            return self._pypi(found[1], found[2] and unquote(found[2]))
        if found := re.fullmatch(r"/simple/([^/]+)/", url.path):
            return 200, {}, {"files": [], "project-status": self.statuses.get(found[1], {"status": "active"})}
        if found := re.fullmatch(r"/npm/([^/]+)(?:/([^/]+))?", url.path):
            return self._npm(unquote(found[1]), found[2] and unquote(found[2]))
        if found := re.fullmatch(r"/osv/v1/vulns/(.+)", url.path):
            records = (each for records in self.flaws.values() for each in records)
            return next(((200, {}, each) for each in records if each["id"] == unquote(found[1])), NOT_FOUND)
        query = dict(parse_qsl(url.query))
        if url.path == "/api/graphql":
            project = self.projects[re.search(r'"(.+)"', query["query"])[1]]
            return 200, {}, {"data": {"project": {"archived": project.details.get("archived", False)}}}
        if found := re.fullmatch(r"/api/v4/projects/([^/]+)(.*)", url.path):
            return self._gitlab(unquote(found[1]), found[2], query, "Authorization" in headers)
        return super().answer(address, headers)

    def post(self, address, headers, body):
        if address == "/osv/v1/querybatch":
            if len(body["queries"]) > 1000:
                return 400, {}, {"code": 3, "message": "Too many queries."}
            return 200, {}, {"results": [self._osv(query) for query in body["queries"]]}
        if address != "/graphql":
            return NOT_FOUND
        if "Authorization" not in headers:
            return 401, {}, {"message": "This endpoint requires you to be authenticated."}
        data, errors = {}, []
        for alias, owner, name in re.findall(
            r'(?:(\w+): )?repository\(owner: "(.+?)", name: "(.+?)"\)', body["query"]
        ):
            project = self.projects.get(f"{owner}/{name}")
            data[alias or "repository"] = project and graphql_repository(f"{owner}/{name}", project)
            if project is None:
                errors.append({"type": "NOT_FOUND", "path": [alias or "repository"], "message": "No such."})
        return 200, {}, {"data": data, **({"errors": errors} if errors else {})}

    def _pypi(self, name, version):
        versions = self.packages.get(f"pypi:{name}", {})
        if version:
            return (200, {}, {"info": versions[version], "urls": []}) if version in versions else NOT_FOUND
        releases = {
            number: [{"upload_time": stamp(info.get("age", 3000))[:-1], "yanked": info["yanked"]}]
            for number, info in versions.items()
        }
        latest = [info for info in versions.values() if not info["yanked"]] or list(versions.values())
        return (200, {}, {"info": latest[-1], "releases": releases}) if versions else NOT_FOUND

    def _npm(self, name, version):
        versions = self.packages.get(f"npm:{name}", {})
        if versions and not version:
            times = {number: stamp(each.get("age", 3000)) for number, each in versions.items()}
            return 200, {}, {"versions": versions, "time": {"created": stamp(999), **times}}
        manifest = versions.get(next(reversed(versions), None) if version == "latest" else version)
        return (200, {}, manifest) if manifest else (404, {}, "Not Found")

    def _osv(self, query):
        records = self.flaws.get((query["package"]["name"], query["version"]), [])
        start = int(query.get("page_token", 0))
        page = [{"id": each["id"], "modified": stamp(9)} for each in records[start : start + self.osv_page]]
        more = {"next_page_token": str(start + self.osv_page)} if records[start + self.osv_page :] else {}
        return {"vulns": page, **more} if page else {}

    def _gitlab(self, name, path, query, signed_in):
        if name not in self.projects:
            return 404, {}, {"message": "404 Project Not Found"}
        project = self.projects[name]
        if path == "/members/all" and not signed_in:
            return 401, {}, {"message": "401 Unauthorized"}
        if path == "/issues" and project.details.get("issues_enabled") is False:
            return 403, {}, {"message": "403 Forbidden"}
        body = gitlab_resource(f"{self.url}/{name}", name, project, path, query)
        if not path and signed_in:
            body |= {"archived": False, "issues_enabled": True, **project.details}
        if not isinstance(body, list):
            return NOT_FOUND if body is None else (200, {}, body)
        size, page = int(query.get("per_page", 20)), int(query.get("page", 1))
        headers = {"X-Next-Page": str(page + 1) if len(body) > page * size else ""}
        headers |= {} if path == "/repository/commits" else {"X-Total": str(len(body))}
        return 200, headers, body[(page - 1) * size : page * size]


def gitlab_resource(url, name, project, path, query):
    keeper = {"username": "keeper"}
    threads = [
        {
            "iid": number,
            "state": "opened" if issue.open else "closed" if issue.merged is None else "merged",
            "created_at": stamp(issue.age),
            "author": {"username": f"visitor{number}"},
            "user_notes_count": int(issue.reply is not None),
            "merged_at": None if issue.merged is None else stamp(issue.age - issue.merged),
            "merge_user": None if issue.merged is None else keeper,
            "kind": "MergeRequest" if pull else "Issue",
            "replied": None if issue.reply is None else stamp(issue.age - issue.reply),
        }
        for pull in (False, True)
        for number, issue in enumerate((each for each in project.issues if each.pull == pull), 1)
    ]
    match path.split("/")[1:]:
        case []:
            readme = f"{url}/-/blob/main/README.md" if "README.md" in project.files else None
            made = stamp(max(project.commits, default=0))
            basic = {"path_with_namespace": name, "web_url": url, "created_at": made, "readme_url": readme}
            return basic | {"default_branch": "main", "description": project.details.get("description")}
        case ["repository", "commits"]:
            return [
                {
                    "id": f"{n:040x}",
                    "committed_date": stamp(age),
                    "author_name": f"dev{n % 3}",
                    "parent_ids": ["p"],
                }
                for n, age in enumerate(sorted(project.commits))
                if stamp(age) <= query.get("until", "9")
            ]
        case ["repository", "tags"]:
            tags = sorted({**project.releases, **project.tags}.items(), key=lambda tag: tag[1])
            return [{"name": tag, "commit": {"id": "t", "committed_date": stamp(age)}} for tag, age in tags]
        case ["repository", "tree"]:
            return [{"path": file, "type": "blob"} for file in project.files]
        case ["repository", "files", file] if unquote(file) in project.files and "ref" in query:
            return {"content": b64encode(project.files[unquote(file)].encode()).decode()}
        case ["releases"]:
            return [{"tag_name": tag, "released_at": stamp(age)} for tag, age in project.releases.items()]
        case ["members", "all"]:
            return [{**keeper, "access_level": 40}, {"username": "visitor1", "access_level": 10}]
        case ["issues" | "merge_requests" as kind]:
            return [
                each
                for each in threads
                if (each["kind"] == "Issue") == (kind == "issues")
                and query.get("state", each["state"]) == each["state"]
                and each["created_at"] >= query.get("created_after", "")
            ]
        case ["events"]:
            notes = [
                {"noteable_iid": each["iid"], "noteable_type": each["kind"], "created_at": each["replied"]}
                for each in threads
                if each["replied"]
            ]
            on_a_commit = {"noteable_iid": None, "noteable_type": "Commit", "created_at": stamp(1)}
            return [{"note": {**note, "author": keeper, "system": False}} for note in (*notes, on_a_commit)]
    return None


def graphql_repository(name, project):
    def page(nodes, size):
        return {
            "totalCount": len(nodes),
            "pageInfo": {"hasNextPage": len(nodes) > size},
            "nodes": nodes[:size],
        }

    def post(age, login, association):
        author = {"__typename": "User", "login": login}
        return {"createdAt": stamp(age), "authorAssociation": association, "author": author}

    def threads(pull, only_open=False):
        return [
            {
                "number": number,
                "state": "OPEN" if issue.open else "CLOSED",
                "mergedAt": None if issue.merged is None else stamp(issue.age - issue.merged),
                "comments": page(
                    [] if issue.reply is None else [post(issue.age - issue.reply, "keeper", "MEMBER")], 10
                ),
                **post(issue.age, f"visitor{number}", issue.association),
            }
            for number, issue in sorted(enumerate(project.issues, 1), key=lambda pair: pair[1].age)
            if issue.pull == pull and (issue.open or not only_open)
        ]

    people = [{"name": author, "user": {"login": author}} for author in project.authors]
    commits = [
        {
            "oid": f"{n:040x}",
            "committedDate": stamp(age),
            "author": people[n % len(people)],
            "parents": {"totalCount": 1},
        }
        for n, age in enumerate(sorted(project.commits))
    ]
    url = f"https://github.example/{name}"
    releases = [
        {
            "tagName": tag,
            "publishedAt": stamp(age),
            "createdAt": stamp(age),
            "url": f"{url}/releases/tag/{tag}",
        }
        for tag, age in sorted(project.releases.items(), key=lambda release: release[1])
    ]
    tags = sorted({**project.releases, **project.tags}.items(), key=lambda tag: tag[1])
    readme = project.files.get("README.md")
    return {
        "nameWithOwner": name,
        "url": url,
        "description": project.details.get("description"),
        "createdAt": stamp(max(project.commits, default=0)),
        "isArchived": project.details.get("archived", False),
        "hasIssuesEnabled": project.details.get("has_issues", True),
        "mirrorUrl": project.details.get("mirror_url"),
        **dict.fromkeys(("isDisabled", "isFork"), False),
        **dict.fromkeys(("pushedAt", "parent", "licenseInfo", *(f"readme{n}" for n in range(6)))),
        "readme1": readme and {"text": readme},
        "latestRelease": next(iter(releases), None),
        "defaultBranchRef": {"target": {"history": page(commits, 100)}} if commits else None,
        "issues": page(threads(False), 30),
        "pullRequests": page(threads(True), 20),
        "openIssues": page(threads(False, True), 5),
        "openPulls": page(threads(True, True), 5),
        "refs": page(
            [{"name": tag, "target": {"target": {"committedDate": stamp(age)}}} for tag, age in tags], 30
        ),
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.send(*self.server.answer(self.path, dict(self.headers)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send(*self.server.post(self.path, dict(self.headers), body))

    def send(self, status, headers, body):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(data))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format, *args):
        """Quiet."""


def flaw(advisory_id, name, *fixed, ecosystem="npm", severity=None, **fields):
    """An OSV record with a range that ends in each of the `fixed` versions."""
    starts = [f"{version.partition('.')[0]}.0.0" for version in fixed] if len(fixed) > 1 else ["0"]
    ranges = [
        {"type": "ECOSYSTEM", "events": [{"introduced": start}, {"fixed": version}]}
        for start, version in zip(starts, fixed, strict=False)
    ]
    affected = [{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]
    rated = {"database_specific": {"severity": severity}} if severity else {}
    return {"id": advisory_id, "summary": f"A flaw in {name}", "affected": affected, **rated, **fields}
