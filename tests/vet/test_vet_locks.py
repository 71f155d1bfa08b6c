"""Lock files and manifests, in the shapes that their tools write."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from vet_helpers import all_facts, healthy, vet, write

from surefoot import InputError
from surefoot.apps.vet.dependencies import read_inventory

INDEX = 'source = { registry = "https://mirror.example/simple" }'
UV = f"""version = 1
revision = 3

[[package]]
name = "shop"
version = "1.0"
source = {{ virtual = "." }}
dependencies = [{{ name = "web", extra = ["socks"] }}, {{ name = "core" }}]

[package.dev-dependencies]
dev = [{{ name = "tester" }}]

[[package]]
name = "core"
version = "0.1"
source = {{ editable = "packages/core" }}
dependencies = [{{ name = "fork" }}, {{ name = "leaf", version = "2.0", {INDEX} }}]

[[package]]
name = "web"
version = "3.0"
{INDEX}

[package.optional-dependencies]
socks = [{{ name = "leaf", version = "1.0", {INDEX} }}]

[[package]]
name = "leaf"
version = "1.0"
{INDEX}

[[package]]
name = "leaf"
version = "2.0"
{INDEX}

[[package]]
name = "tester"
version = "8.0"
{INDEX}

[[package]]
name = "fork"
version = "1.1"
source = {{ git = "https://github.com/acme/fork?branch=main#0a1b" }}
"""
POETRY = """[[package]]
name = "Web"
version = "3.0"
groups = ["main"]

[package.dependencies]
Leaf = [{version = ">=1"}]
colorama = {version = "*", markers = "platform_system == \\"Windows\\""}

[[package]]
name = "leaf"
version = "1.0"
groups = ["main"]

[[package]]
name = "tester"
version = "8.0"
groups = ["dev"]

[metadata]
lock-version = "2.1"
"""
PYLOCK = """lock-version = "1.0"

[[packages]]
name = "web"
version = "3.0"
dependencies = [{name = "leaf"}]

[[packages]]
name = "leaf"
version = "1.0"

[[packages]]
name = "tester"
version = "8.0"

[[packages]]
name = "core"
directory = { path = "core", editable = true }
"""
PYPROJECT = '[project]\nname = "shop"\ndependencies = ["web"]\n[dependency-groups]\ndev = ["tester"]\n'
NPM = {
    "lockfileVersion": 3,
    "packages": {
        "": {"name": "shop", "dependencies": {"web": "^3", "ui": "*"}, "devDependencies": {"tester": "^8"}},
        "node_modules/ui": {"resolved": "packages/ui", "link": True},
        "packages/ui": {"name": "ui", "dependencies": {"old": "npm:leaf@2", "fork": "acme/fork"}},
        "node_modules/old": {"name": "leaf", "version": "2.0.0"},
        "node_modules/fork": {"version": "1.1.0", "resolved": "git+ssh://git@github.com/acme/fork.git#0a1b"},
        "node_modules/web": {"version": "3.0.0", "dependencies": {"leaf": "^1"}},
        "node_modules/web/node_modules/leaf": {"version": "1.0.0"},
        "node_modules/tester": {"version": "8.0.0", "dev": True},
    },
}
NPM_1 = {
    "lockfileVersion": 1,
    "dependencies": {
        "web": {
            "version": "3.0.0",
            "requires": {"leaf": "^1"},
            "dependencies": {"leaf": {"version": "1.0.0"}},
        },
        "tester": {"version": "8.0.0", "dev": True},
    },
}
MANIFEST = {"name": "shop", "dependencies": {"web": "^3"}, "devDependencies": {"tester": "^8"}}
PNPM = """lockfileVersion: '9.0'

importers:
  .:
    dependencies:
      web: {specifier: ^3, version: 3.0.0(leaf@1.0.0)}
      ui: {specifier: 'workspace:*', version: 'link:packages/ui'}
    devDependencies:
      tester: {specifier: ^8, version: 8.0.0}
  packages/ui:
    dependencies:
      old: {specifier: 'npm:leaf@2', version: leaf@2.0.0}
      fork: {specifier: acme/fork, version: 'https://codeload.github.com/acme/fork/tar.gz/0a1b'}

packages:
  web@3.0.0:
    resolution: {integrity: sha512-a}
  leaf@1.0.0:
    resolution: {integrity: sha512-b}
  leaf@2.0.0:
    resolution: {integrity: sha512-c}
  tester@8.0.0:
    resolution: {integrity: sha512-d}
  fork@https://codeload.github.com/acme/fork/tar.gz/0a1b:
    resolution: {tarball: 'https://codeload.github.com/acme/fork/tar.gz/0a1b'}
    version: 1.1.0

snapshots:
  web@3.0.0(leaf@1.0.0):
    dependencies:
      leaf: 1.0.0
  leaf@1.0.0: {}
  leaf@2.0.0: {}
  tester@8.0.0: {}
  fork@https://codeload.github.com/acme/fork/tar.gz/0a1b: {}
"""
PNPM_6 = """lockfileVersion: '6.0'
dependencies:
  web: {specifier: ^3, version: 3.0.0(leaf@1.0.0)}
devDependencies:
  tester: {specifier: ^8, version: 8.0.0}
packages:
  /web@3.0.0(leaf@1.0.0):
    resolution: {integrity: sha512-a}
    dependencies:
      leaf: 1.0.0
  /leaf@1.0.0:
    resolution: {integrity: sha512-b}
  /tester@8.0.0:
    resolution: {integrity: sha512-d}
"""
BOM = {
    "bomFormat": "CycloneDX",
    "specVersion": "1.6",
    "metadata": {"component": {"bom-ref": "s", "name": "shop"}},
    "components": [
        {
            "bom-ref": "w",
            "name": "web",
            "purl": "pkg:npm/web@3.0.0",
            "components": [{"bom-ref": "l", "name": "leaf", "purl": "pkg:npm/leaf@1.0.0"}],
        },
        {"bom-ref": "t", "name": "tester", "purl": "pkg:npm/tester@8.0.0", "scope": "excluded"},
    ],
    "dependencies": [{"ref": "s", "dependsOn": ["w", "t"]}, {"ref": "w", "dependsOn": ["l"]}],
}
BOM_XML = """<?xml version="1.0" encoding="UTF-8"?>
<bom xmlns="http://cyclonedx.org/schema/bom/1.5">
<metadata><component bom-ref="s"><name>shop</name></component></metadata>
<components>
<component bom-ref="w"><name>web</name><purl>pkg:npm/web@3.0.0</purl></component>
<component bom-ref="l"><name>leaf</name><purl>pkg:npm/leaf@1.0.0</purl></component>
<component bom-ref="t"><name>tester</name><scope>excluded</scope><purl>pkg:npm/tester@8.0.0</purl></component>
</components>
<dependencies>
<dependency ref="s"><dependency ref="w"/><dependency ref="t"/></dependency>
<dependency ref="w"><dependency ref="l"/></dependency>
</dependencies>
</bom>
"""
PYTHON = {"pypi:web 3.0: shop", "pypi:leaf 1.0: shop > web, indirect", "pypi:tester 8.0: shop, dev"}
NODE = {"npm:web 3.0.0: shop", "npm:leaf 1.0.0: shop > web, indirect", "npm:tester 8.0.0: shop, dev"}
LOCKS = [
    ("uv.lock", UV, PYTHON | {"pypi:leaf 2.0: core", "https://github.com/acme/fork 1.1: core"}),
    ("poetry.lock", POETRY, PYTHON),
    ("pylock.toml", PYLOCK, PYTHON),
    ("package-lock.json", NPM, NODE | {"npm:leaf 2.0.0: ui", "ssh://git@github.com/acme/fork.git 1.1.0: ui"}),
    ("npm-shrinkwrap.json", NPM_1, NODE),
    ("pnpm-lock.yaml", PNPM, NODE | {"npm:leaf 2.0.0: ui", "https://github.com/acme/fork 1.1.0: ui"}),
    ("pnpm-lock.yaml", PNPM_6, NODE),
    ("bom.json", BOM, NODE),
    ("shop.cdx.xml", BOM_XML, NODE),
]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, github):
    monkeypatch.chdir(tmp_path)
    github.projects = {"acme/lib": healthy(), "acme/fork": healthy()}
    for name in ("web", "leaf", "tester", "fork", "core", "ui"):
        github.publish(f"pypi:{name}", "acme/lib", ["1.0", "2.0", "3.0", "8.0"])
        github.publish(f"npm:{name}", "acme/lib", ["1.0.0", "2.0.0", "3.0.0", "8.0.0"])


def described(each):
    marks = ", indirect" * (each["direct"] is False) + ", dev" * each["dev"]
    return f"{each['target']} {each['version']}: {' > '.join(each['via'])}{marks}"


def targets(*arguments):
    return {each["target"]: each["level"] for each in all_facts("--deps", *arguments)}


@pytest.mark.parametrize(("name", "content", "expected"), LOCKS, ids=[lock[0] for lock in LOCKS])
def test_lock_file_gives_each_package_with_the_way_that_it_comes_in(github, name, content, expected):
    write({name: content, "pyproject.toml": PYPROJECT, "package.json": MANIFEST})
    found = all_facts("--deps", name)
    assert set(map(described, found)) == expected
    assert {each["level"] for each in found} == {"Well maintained"}
    assert not any(
        own in address for address in github.asked for own in ("/core", "/ui", "/shop", "pypi/fork")
    )
    with open(name) as file:
        lines = file.read().splitlines()
    for each in found:
        assert each["file"] == name
        place = " ".join(lines[each["line"] - 1 : each["line"] + 1]).lower()
        assert each["package"] in place or "old" in place


def test_lock_file_saved_on_windows_under_another_name_reads_the_same(tmp_path):
    write({"uv.lock": UV})
    (tmp_path / "uv (1).lock").write_text(UV, "utf-16", newline="\r\n")
    assert list(map(described, all_facts("--deps", "uv (1).lock"))) == list(
        map(described, all_facts("uv.lock"))
    )


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (
            "uv.lock",
            UV.replace("version = 1\n", "version = 2\n"),
            "its version is 2, and vet reads version 1",
        ),
        ("uv.lock", "", "it has no version"),
        ("uv.lock", UV.replace('name = "web"\n', 'name = "web\n'), "line 20: this cannot be parsed"),
        ("uv.lock", UV.replace('version = "3.0"\n', ""), "line 19: this does not list"),
        ("uv.lock", UV.rpartition("[[package]]")[0], "line 13: fork is needed here, but is not in the file"),
        (
            "uv.lock",
            UV.replace("revision", "<<<<<<< HEAD\nrevision"),
            "line 2: this cannot be parsed: a merge",
        ),
        ("uv.lock", f'version = 1\n[[package]]\nname = "leaf"\nversion = "1.0"\n{INDEX}', "cut short"),
        ("poetry.lock", POETRY.replace("2.1", "3.0"), "its lock-version is 3.0"),
        ("poetry.lock", POETRY.partition("[metadata]")[0], "cut short"),
        ("pylock.toml", PYLOCK.replace('"1.0"', '"2.0"', 1), "its lock-version is 2.0"),
        ("package-lock.json", NPM | {"lockfileVersion": 4}, "its lockfileVersion is 4"),
        ("package-lock.json", '{\n"lockfileVersion": 3,\n"packages": {', "line 3: this cannot be parsed"),
        pytest.param("package-lock.json", "[" * 100_000, "nests too deep", id="deep JSON"),
        ("pnpm-lock.yaml", PNPM.replace("'9.0'", "5.4"), "its lockfileVersion is 5.4"),
        ("pnpm-lock.yaml", PNPM.partition("snapshots")[0], "web is needed here"),
        ("pnpm-lock.yaml", PNPM.replace("  leaf@1.0.0: {}", " leaf: ["), "line 32: this cannot be parsed"),
        pytest.param("pnpm-lock.yaml", "[" * 100_000, "nest", id="deep YAML"),
        ("bom.json", BOM | {"specVersion": "2.0"}, "its specVersion is 2.0"),
        ("bom.xml", BOM_XML.replace("</components>", ""), "line 13: this cannot be parsed"),
        ("yarn.lock", "# yarn lockfile v1", "does not read this kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_damaged_or_unknown_lock_file_is_refused_with_its_line_or_version(github, name, content, said):
    write({name: content})
    result = vet("--deps", name, "--facts")
    assert (result.exit_code, github.requests) == (2, [])
    assert name in result.stderr
    assert said in result.stderr


@given(st.sampled_from(LOCKS), st.data())
def test_no_damage_to_a_lock_file_is_a_crash(tmp_path, lock, data):
    name, content, _ = lock
    lines = (content if isinstance(content, str) else json.dumps(content, indent=1)).split("\n")
    for _ in range(2):
        place = data.draw(st.integers(0, len(lines) - 1))
        key = lines[place].rpartition("= " if name.endswith(("lock", "toml")) else ": ")
        value = data.draw(st.sampled_from(["1", "[]", "{}", '""', "[[1]]", "true"])) + "," * key[2].endswith(
            ","
        )
        lines[place] = data.draw(st.sampled_from(["", key[0] + key[1] + value]))
    write({name: "\n".join(lines)})
    with suppress(InputError):
        for each in read_inventory([tmp_path / name]).dependencies:
            assert all(isinstance(part, str) for part in (*each.key, each.pin, each.licence, *each.via))


def test_folder_is_searched_but_not_its_installed_packages():
    write(
        {
            "api/poetry.lock": POETRY,
            "api/pyproject.toml": PYPROJECT,
            "site/package-lock.json": NPM_1,
            "site/package.json": MANIFEST,
            "site/node_modules/x/package.json": {"dependencies": {"stray": "1"}},
            "env/pyvenv.cfg": "",
            "env/lib/requirements.txt": "stray",
            "docs/requirements.txt": "leaf==2.0",
        }
    )
    assert set(map(described, all_facts("--deps", "."))) == PYTHON | NODE | {"pypi:leaf 2.0: "}


def test_package_that_a_stale_lock_file_lacks_is_still_vetted():
    write({"poetry.lock": POETRY, "pyproject.toml": PYPROJECT.replace('"web"', '"web", "fork"')})
    assert "pypi:fork" in targets(".")
    assert "pyproject.toml lists 1 package that the lock file lacks" in vet("--deps", ".", "--facts").stdout


@pytest.mark.parametrize(
    "table",
    [
        '[project]\ndynamic = ["dependencies"]\n[tool.setuptools.dynamic]\ndependencies.file = ["r/a.in"]',
        '[project]\ndynamic = ["optional-dependencies"]\n'
        '[tool.setuptools.dynamic]\noptional-dependencies.x = {file = "r/a.in"}',
        '[project]\ndynamic = ["dependencies"]\n'
        '[tool.hatch.metadata.hooks.requirements_txt]\nfiles = ["r/a.in"]',
        '[project]\ndynamic = ["dependencies"]\n[tool.poetry.dependencies]\nweb = "^3"',
        '[tool.uv]\ndev-dependencies = ["web"]',
        '[tool.pdm.dev-dependencies]\ntest = ["web", "-e file:///${PROJECT_ROOT}/own#egg=own"]',
        '[tool.hatch.envs.test]\nextra-dependencies = ["web"]',
        '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/old"]',
        '[project]\ndependencies = ["core"]\n[tool.uv.sources]\ncore = {path = "packages/core"}',
    ],
)
def test_every_place_in_a_pyproject_that_lists_dependencies_is_read(table):
    member = '[project]\nname = "core"\ndependencies = ["web"]'
    files = {"r/a.in": "web", "packages/core/pyproject.toml": member}
    write({"pyproject.toml": table, "packages/old/pyproject.toml": member.replace("web", "stray"), **files})
    assert targets("pyproject.toml") == {"pypi:web": "Well maintained"}


@pytest.mark.parametrize(
    "source",
    [
        '[tool.uv.sources]\nWeb = {git = "https://github.com/acme/fork", rev = "0a1b"}',
        '[tool.uv.sources]\nweb = {url = "https://github.com/acme/fork/archive/main.zip"}',
        '[tool.poetry.dependencies]\nweb = {git = "https://github.com/acme/fork"}',
    ],
)
def test_fork_is_vetted_in_place_of_the_package_of_its_name(github, source):
    write({"pyproject.toml": f'[project]\ndependencies = ["web>=1"]\n{source}'})
    assert list(targets("pyproject.toml")) == ["https://github.com/acme/fork"]
    assert not any("web" in address for address in github.asked)


@pytest.mark.parametrize(
    ("path", "level"),
    [
        ("@s/x/-/x-1.0.0.tgz", "Well maintained"),
        ("api/npm/all/@s%2fx/-/@s/x-1.0.0.tgz", "Well maintained"),
        ("download/@s/x/1.0.0/0a1b", "Well maintained"),
        ("other/-/other-1.0.0.tgz", "Cannot assess"),
    ],
)
def test_npm_download_is_the_registrys_only_under_the_packages_own_name(github, path, level):
    github.publish("npm:@s/x", "acme/lib")
    entry = {"version": "1.0.0", "resolved": f"https://mirror.example/{path}"}
    write({"package-lock.json": {"lockfileVersion": 3, "packages": {"node_modules/@s/x": entry}}})
    assert targets("package-lock.json") == {"npm:@s/x": level}


def npm_lock(packages):
    write({"package-lock.json": {"lockfileVersion": 3, "packages": packages}})
    return {(each["version"], each["level"]) for each in all_facts("package-lock.json")}


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("web/-/web-1.0.0.tgz", ("1.0.0", "Well maintained")),
        ("@other/web/-/web-3.0.0.tgz", ("3.0.0", "Cannot assess")),
    ],
)
def test_what_npm_downloads_is_vetted_whatever_the_entry_says(path, found):
    entry = {"version": "3.0.0", "resolved": f"https://mirror.example/{path}"}
    assert npm_lock({"node_modules/web": entry}) == {found}


def test_bundled_package_does_not_hide_the_mirror():
    packages = {
        "node_modules/web": {"version": "3.0.0", "resolved": "https://mirror.example/web/-/web-3.0.0.tgz"},
        "node_modules/web/node_modules/leaf": {"version": "1.0.0", "inBundle": True},
    }
    assert npm_lock(packages) == {("3.0.0", "Well maintained"), ("1.0.0", "Well maintained")}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"pnpm-lock.yaml": PNPM.replace("link:packages/ui", "link:../ui")}, "links ../ui"),
        (
            {"pnpm-lock.yaml": PNPM.replace("sha512-a}", "sha512-a}\n    bundledDependencies: [leaf, x]")},
            "does not list what web bundles",
        ),
        ({"package.json": {"dependencies": {"web": "3.0.0"}}}, "what they bring in is not known"),
        ({"requirements.txt": "-i https://a.example --extra-index-url=https://b.example\nweb"}, "b.example"),
        ({"requirements.txt": "-f https://c.example/wheels\nweb"}, "c.example"),
    ],
)
def test_what_a_file_leaves_untold_is_named(files, said):
    write(files)
    assert said in vet("--deps", ".", "--facts", "--json").stderr


@pytest.mark.parametrize(
    "name", ["my-app-requirements.txt", "requirements3.txt", "requirements.lock", "requirements/a/b.txt"]
)
def test_folder_search_finds_requirements_under_their_other_names(name):
    write({name: "web", "a/requirements.in": "leaf", "b/requirements.in": "core", "b/requirements.txt": "ui"})
    assert set(targets(".")) == {"pypi:web", "pypi:leaf", "pypi:ui"}


def test_fork_that_a_stale_lock_file_lacks_is_vetted_and_one_that_it_holds_only_once():
    needs = {"web": "acme/lib", "fork": "acme/fork"}
    write({"package-lock.json": NPM, "package.json": {"dependencies": needs}})
    forks = {target for target in targets(".") if "github" in target}
    assert forks == {"https://github.com/acme/lib", "ssh://git@github.com/acme/fork.git"}


def test_package_in_poetrys_main_group_is_shipped():
    write({"poetry.lock": POETRY.replace('["dev"]', '["main", "dev"]'), "pyproject.toml": PYPROJECT})
    assert not any(each["dev"] for each in all_facts("poetry.lock"))


def test_pnpm_workspace_may_have_braces_and_anchors():
    settings = "packages: ['{apps,libs}/*']\ncatalog: {web: &v ^3, leaf: *v}"
    write({"package.json": {}, "pnpm-workspace.yaml": settings, "libs/a/package.json": MANIFEST})
    assert set(targets("package.json")) == {"npm:web", "npm:tester"}


@pytest.mark.parametrize(
    ("wanted", "target"), [("1.0.0", "npm:ui"), ("acme/fork", "https://github.com/acme/fork")]
)
def test_another_release_of_a_workspaces_member_is_vetted(wanted, target):
    root = {"workspaces": ["ui"], "dependencies": {"ui": wanted}}
    write({"package.json": root, "ui/package.json": {"name": "ui", "version": "2.0.0"}})
    assert list(targets("package.json")) == [target]


def test_component_that_npm_downloaded_is_the_registrys_although_it_names_its_repository():
    purl = "pkg:npm/web@3.0.0?vcs_url=git%2Bhttps%3A//github.com/acme/lib.git"
    url = "https://registry.npmjs.org/web/-/web-3.0.0.tgz"
    component = {"name": "web", "purl": purl, "externalReferences": [{"type": "distribution", "url": url}]}
    link = f'<reference type="distribution"><url>{url}</url></reference>'
    links = f"<externalReferences>{link}</externalReferences>"
    xml = BOM_XML.replace("pkg:npm/web@3.0.0</purl>", f"{purl}</purl>{links}")
    write({"bom.json": BOM | {"components": [component]}, "bom.xml": xml})
    assert "npm:web" in targets("bom.json").keys() & targets("bom.xml")


def test_components_inside_the_subject_are_read_from_xml():
    inner = "<components><component><name>ui</name><purl>pkg:npm/ui@1.0.0</purl></component></components>"
    write({"bom.xml": BOM_XML.replace("<name>shop</name>", f"<name>shop</name>{inner}")})
    assert "npm:ui" in targets("bom.xml")


def test_compiled_requirements_are_not_all_called_direct():
    write({"requirements.txt": "leaf==1.0\n    # via web\nweb==3.0\n    # via -r requirements.in"})
    assert [each["direct"] for each in all_facts("requirements.txt")] == [None, None]


def test_members_of_an_npm_workspace_are_read_and_not_looked_up():
    root = {"workspaces": ["packages/*"], "dependencies": {"ui": "*"}}
    write({"package.json": root, "packages/ui/package.json": {"name": "ui", "dependencies": {"web": "^3"}}})
    assert list(targets("package.json")) == ["npm:web"]
    assert "Not looked up, as the project's own: ui." in vet("package.json", "--facts").stdout


PRIVATE = '[[tool.uv.index]]\nname = "ours"\nurl = "https://ours.example/simple"\n'


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"pyproject.toml": '[project]\ndynamic = ["dependencies"]'}, "pyproject.toml"),
        ({"setup.py": "setup(install_requires=['x'])"}, "setup.py"),
        ({"pyproject.toml": '[tool.hatch.envs.a]\ndependencies = ["x=={matrix:v}"]'}, "x=={matrix:v}"),
        ({"app/yarn.lock": "#"}, "app/yarn.lock"),
        ({"app/Cargo.toml": "#"}, "app/Cargo.toml"),
        ({"Cargo.lock": "#", "Cargo.toml": "#", "app/Cargo.toml": "#"}, "Cargo.lock"),
        ({"app/Shop.csproj": "<Project/>"}, "app/Shop.csproj"),
        ({"pylock.toml": PYLOCK.replace('"8.0"', '"8.0"\nwheels = [{path = "t.whl"}]')}, "pypi:tester"),
        ({"dev-requirements.txt": "./wheels/x-1.whl"}, "./wheels/x-1.whl"),
        ({"dev-requirements.txt": "x @ https://files.example/x-1.whl"}, "pypi:x"),
        ({"dev-requirements.txt": "-r https://u:hunter2@files.example/r.txt"}, "https://files.example/r.txt"),
        ({"pyproject.toml": f'{PYPROJECT}{PRIVATE}[tool.uv.sources]\nweb = {{index = "ours"}}'}, "pypi:web"),
        (
            {"uv.lock": UV.replace(f'"8.0"\n{INDEX}', f'"8.0"\n{INDEX.replace("mirror", "ours")}')},
            "pypi:tester",
        ),
        ({"bom.json": BOM | {"components": [{"name": "x", "purl": "pkg:cargo/x@1"}]}}, "cargo:x"),
        (
            {"package-lock.json": {"lockfileVersion": 3, "packages": {"": {"dependencies": {"x": "1"}}}}},
            "npm:x",
        ),
    ],
)
def test_gate_fails_on_what_it_could_not_look_at_and_names_it(files, named):
    write({"requirements.txt": "leaf==1.0", **files})
    result = vet("--deps", ".", "--facts", "--json", "--fail-below", "at-risk")
    assert result.exit_code == 5
    assert [each["target"] for each in json.loads(result.stdout) if each["findings"]] == [named]
    assert "hunter2" not in result.output
