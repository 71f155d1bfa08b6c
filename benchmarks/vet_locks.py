"""Have the real uv, Poetry, npm and pnpm lock a mid-sized project, and compare `vet` with their lists.

The tools must be on PATH, and they ask their registries. `vet` asks only a loopback server.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "vet"))

from vet_services import Services

from surefoot.apps.vet.suites.vet_forge import Project

Packages = set[tuple[str, str]]

OWN = ("shop", "shop-core", "@shop/ui")
PROJECT = """[project]
name = "shop"
version = "1.0"
requires-python = ">=3.11,<4"
dependencies = ["django", "celery[redis]", "requests[socks]", "flask", "sqlalchemy"{more}]
"""
FILES = {
    "uv/pyproject.toml": PROJECT.format(more=', "pandas", "fastapi[standard]", "shop-core"')
    + '[dependency-groups]\ndev = ["pytest", "sphinx"]\n[tool.uv.workspace]\nmembers = ["core"]\n'
    + "[tool.uv.sources]\nshop-core = {workspace = true}\n",
    "uv/core/pyproject.toml": '[project]\nname = "shop-core"\nversion = "1"\ndependencies = ["weasyprint"]\n',
    "poetry/pyproject.toml": PROJECT.format(more="")
    + '[tool.poetry.group.dev.dependencies]\npytest = "*"\nsphinx = "*"\n',
    "pnpm/pnpm-workspace.yaml": "packages:\n  - ui\n",
}
for tool, member in {"npm": "*", "pnpm": "workspace:*"}.items():
    needs = {"express": "^4", "request": "^2", "lodash": "^4", "old": "npm:lodash@^3", "@shop/ui": member}
    root = {"name": "shop", "version": "1.0.0", "workspaces": ["ui"], "dependencies": needs}
    FILES[f"{tool}/package.json"] = json.dumps(root | {"devDependencies": {"jest": "^29", "eslint": "^8"}})
    ui = {"name": "@shop/ui", "version": "1.0.0", "dependencies": {"react-dom": "^18", "debug": "^3"}}
    FILES[f"{tool}/ui/package.json"] = json.dumps(ui)


def run(folder: Path, command: str) -> str:
    return subprocess.run(command.split(), cwd=folder, check=True, capture_output=True, text=True).stdout


def tree(nodes: list[dict]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        for section in ("dependencies", "devDependencies", "optionalDependencies"):
            for name, child in node.get(section, {}).items():
                if isinstance(child, dict) and "version" in child:
                    yield child.get("name") or child.get("from") or name, child["version"]
                    nodes.append(child)


def lock(root: Path) -> Iterator[tuple[str, Packages]]:
    """Each file, with the packages that its tool lists."""
    export = "uv export --all-packages --all-groups"
    listed = set(re.findall(r"(?m)^([\w.-]+)==([^\s;]+)", run(root / "uv", f"{export} --no-hashes")))
    run(root / "uv", f"{export} --format pylock.toml -o pylock.toml")
    run(root / "uv", f"{export} --format cyclonedx1.5 -o bom.json")
    yield from ((f"uv/{name}", listed) for name in ("uv.lock", "pylock.toml", "bom.json"))
    run(root / "poetry", "poetry lock")
    shown = json.loads(run(root / "poetry", "poetry show --all --format json"))
    yield "poetry/poetry.lock", {(each["name"], each["version"]) for each in shown}
    run(root / "npm", "npm install --package-lock-only --no-audit")
    listed = set(tree([json.loads(run(root / "npm", "npm ls --all --long --json --package-lock-only"))]))
    (root / "npm/bom.json").write_text(
        run(root / "npm", "npm sbom --package-lock-only --sbom-format cyclonedx")
    )
    yield from ((f"npm/{name}", listed) for name in ("package-lock.json", "bom.json"))
    run(root / "pnpm", "pnpm install --lockfile-only")
    projects = json.loads(run(root / "pnpm", "pnpm ls -r --depth Infinity --json --lockfile-only"))
    yield "pnpm/pnpm-lock.yaml", set(tree(projects))


def vetted(root: Path, file: str, listed: Packages) -> Packages:
    """Those that got a level, a licence and a list of advisories."""
    with Services() as server:
        server.projects["acme/lib"] = Project(commits=list(range(2, 500, 20)), releases={"1.0": 30})
        for name, _ in listed:
            versions = [version for other, version in listed if other == name]
            server.publish(f"{'npm' if 'npm' in file else 'pypi'}:{name}", "acme/lib", versions)
        environment = os.environ | {
            "SUREFOOT_HOME": str(root / "home"),
            "GITHUB_API_URL": server.url,
            "PIP_INDEX_URL": f"{server.url}/simple",
            "NPM_CONFIG_REGISTRY": f"{server.url}/npm",
            "OSV_API_URL": f"{server.url}/osv",
        }
        command = [sys.executable, "-m", "surefoot", "vet", "--deps", file, "--facts", "--json"]
        reviews = json.loads(
            subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True).stdout
        )
    whole = [each for each in reviews if each["level"] == "Well maintained" and not each["unchecked"]]
    assert len(whole) == len(reviews), [each["target"] for each in reviews if each not in whole]
    return {(each["package"], each["version"]) for each in whole}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the projects here")
    with tempfile.TemporaryDirectory() as scratch:
        root = (parser.parse_args().folder or Path(scratch)).absolute()
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        differ = False
        for file, all_listed in lock(root):
            listed = {package for package in all_listed if package[0] not in OWN}
            found = vetted(root, file, listed)
            missing, extra = sorted(listed - found), sorted(found - listed)
            print(f"{file}: {len(listed)} listed, missing {missing}, extra {extra}")
            differ |= listed != found
    sys.exit(differ)


if __name__ == "__main__":
    main()
