import json
import socket

import pytest
from vet_helpers import all_facts, facts, healthy, vet

from surefoot.apps.vet.dependencies import read_dependencies

REQUIREMENTS = """# Café
--index-url https://index.example/simple
Left_Pad[fast] >= 1.0 ; python_version > "3.8"  # why
pinned==2.0 \\
    --hash=sha256:abc
-r more.txt
-e .
-e git+https://user:hunter2@github.com/acme/tool.git@v1#egg=tool
named @ git+ssh://git@github.com/acme/named@main
./wheels/own-1.0.whl
left-pad
"""
PYPROJECT = """
[project]
name = "mine"
dependencies = ["a>=1", "sibling"]
optional-dependencies = {all = ["mine[x]", "b"]}
[dependency-groups]
dev = ["c", {include-group = "other"}]
[tool.uv.sources]
sibling = {workspace = true}
[tool.poetry.dependencies]
python = "^3.11"
d = "^1"
here = {path = "../here"}
[tool.poetry.group.test.dependencies]
e = {git = "https://github.com/acme/e.git"}
"""
PACKAGE = {
    "dependencies": {
        "a": "^1",
        "@s/b": "~2",
        "alias": "npm:@s/real@^3",
        "own": "workspace:*",
        "c": "acme/c#v1",
    },
    "devDependencies": {"d": "latest", "e": "git+https://github.com/acme/e.git#main"},
}


def listed(path):
    return [target.text for target in read_dependencies(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_requirements_are_read_as_pip_reads_them(tmp_path, encoding):
    (tmp_path / "requirements.txt").write_text(REQUIREMENTS, encoding, newline="\r\n")
    (tmp_path / "more.txt").write_text("extra\n-r requirements.txt")
    assert listed(tmp_path / "requirements.txt") == [
        "pypi:left-pad",
        "pypi:pinned",
        "pypi:extra",
        "https://github.com/acme/tool.git",
        "ssh://git@github.com/acme/named",
    ]


def test_pyproject_gives_every_group_but_not_the_project_itself(tmp_path):
    (tmp_path / "pyproject.toml").write_text(PYPROJECT)
    expected = ["pypi:a", "pypi:b", "pypi:c", "pypi:d", "https://github.com/acme/e.git"]
    assert listed(tmp_path / "pyproject.toml") == expected


def test_package_json_gives_real_names_and_addresses(tmp_path):
    (tmp_path / "package.json").write_text(json.dumps(PACKAGE))
    expected = ["npm:a", "npm:@s/b", "npm:@s/real", "https://github.com/acme/c", "npm:d"]
    assert listed(tmp_path / "package.json") == [*expected, "https://github.com/acme/e.git"]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("requirements.txt", "# none", "lists no dependencies"),
        ("requirements.txt", "-r gone.txt", "gone.txt cannot be read"),
        ("package.json", "{", "cannot be parsed"),
        ("package.json", '{"dependencies": ["a"]}', "does not list dependencies"),
        ("pyproject.toml", '[project]\ndependencies = "a"', "does not list dependencies"),
        ("notes.txt", "fine\nnot a requirement", "line 2: 'not a requirement'"),
    ],
)
def test_bad_file_is_refused_with_the_cause(tmp_path, name, content, said):
    (tmp_path / name).write_text(content)
    result = vet("--deps", tmp_path / name, "--facts")
    assert result.exit_code == 2
    assert said in result.stderr


def publish(github, name, **info):
    github.routes[f"/pypi/{name}/json"] = (200, {}, {"info": info})


def test_dependencies_give_one_table_worst_first_with_those_that_have_no_repository(github, tmp_path):
    github.projects = {"acme/good": healthy(), "acme/old": healthy(commits=[900], releases={})}
    links = {"Funding": "https://github.com/sponsors/acme", "Tracker": "https://github.com/acme/good/issues"}
    publish(github, "good", project_urls=links)
    publish(github, "old", project_urls=None, home_page="http://github.com/acme/old")
    publish(github, "bare", home_page="https://bare.example/about")
    (tmp_path / "requirements.txt").write_text("good\nbare\nold\ntypo\n")
    shown = vet("--deps", tmp_path / "requirements.txt", "--facts").stdout
    assert [line.split()[0] for line in shown.splitlines()[1:5]] == [
        "pypi:bare",
        "pypi:typo",
        "pypi:old",
        "pypi:good",
    ]
    assert "The package bare names no repository." in shown
    assert "The package typo was not found" in shown


@pytest.mark.parametrize(
    "repository", ["acme/lib", "github:acme/lib", {"url": "git://github.com/acme/lib.git"}]
)
def test_npm_package_leads_to_its_repository(github, repository):
    github.projects["acme/lib"] = healthy()
    github.routes["/npm/@acme%2Flib/latest"] = (200, {}, {"repository": repository, "deprecated": "Use x."})
    sheet = facts("npm:@acme/lib")
    assert sheet["name"] == "acme/lib"
    assert sheet["flags"] == ['The registry marks the package as deprecated: "Use x."']


def test_package_in_a_monorepo_is_judged_by_its_folder(github):
    github.projects["acme/lib"] = healthy()
    github.routes["/npm/part/latest"] = (
        200,
        {},
        {"repository": {"url": "acme/lib", "directory": "./pkg/part"}},
    )
    assert facts("npm:part")["flags"][0].startswith("Monorepo: only commits in pkg/part count")
    assert any("commits?path=pkg%2Fpart" in address for address in github.asked)


def test_only_public_https_addresses_are_followed_from_metadata(github, elsewhere, tmp_path):
    port = elsewhere.server_port
    addresses = [
        f"{elsewhere.url}/a/b",
        f"{github.url}/a/b",
        f"https://localhost:{port}/a/b",
        f"ssh://git@127.0.0.1:{port}/a/b",
        f"git://127.0.0.1:{port}/a/b",
        tmp_path.as_uri(),
        str(tmp_path),
    ]
    for number, address in enumerate(addresses):
        publish(github, f"p{number}", project_urls={"Source": address})
    sheets = all_facts(*(f"pypi:p{number}" for number in range(len(addresses))), "--forge", "gitea")
    assert all("followed" in sheet["reason"] for sheet in sheets)
    assert not elsewhere.requests
    assert all(address.startswith("/pypi/") for address in github.asked)


def test_name_that_resolves_to_a_private_address_is_not_followed(github, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: look_up("127.0.0.1", *rest, **more))
    monkeypatch.setenv("PATH", "")  # Should the guard fail, there is no git to go anywhere.
    publish(github, "sly", project_urls={"Source": "https://code.invalid/a/b"})
    assert "is not a public HTTPS address" in facts("pypi:sly")["reason"]
