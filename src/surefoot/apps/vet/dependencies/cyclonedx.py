"""A CycloneDX bill of materials, in JSON or XML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from packageurl import PackageURL

from surefoot.apps.vet import licences
from surefoot.apps.vet.dependencies import npm
from surefoot.apps.vet.dependencies.files import File, listed, string
from surefoot.apps.vet.dependencies.graph import Node, contents_of
from surefoot.apps.vet.dependencies.model import Contents, Dependency, from_archive, from_git, normal
from surefoot.apps.vet.web import host_of

_OWN = ("uv:workspace:path", "uv:package:is_project_root")
_FORGES = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}


def read_json(file: File) -> Contents:
    return _read(file, file.json)


def read_xml(file: File) -> Contents:
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", file.text))
    except ElementTree.ParseError as error:
        raise file.unparsed(error.position[0], str(error).partition(":")[0]) from error
    version = re.fullmatch(r"\{http://cyclonedx\.org/schema/bom/([\d.]+)\}bom", root.tag)
    if version is None:
        raise file.error(None, "this is XML, but not CycloneDX. Give a lock file or a manifest.")
    subject = root.find("{*}metadata/{*}component")
    edges = [
        {"ref": each.get("ref"), "dependsOn": [inner.get("ref") for inner in each]}
        for each in root.iterfind("{*}dependencies//{*}dependency")
    ]
    bom = {
        "specVersion": version[1],
        "metadata": {} if subject is None else {"component": _as_json(subject)},
        "components": [
            _as_json(each)
            for holder in ("", "{*}metadata/{*}component/")
            for each in root.iterfind(holder + "{*}components//{*}component")
        ],
        "dependencies": edges,
    }
    return _read(file, bom)


def _as_json(component: ElementTree.Element) -> dict[str, Any]:
    fields = {
        key: (component.findtext(f"{{*}}{key}") or "").strip() for key in ("name", "version", "purl", "scope")
    }
    named = [
        each.text
        for path in ("license/{*}id", "license/{*}name", "expression")
        for each in component.iterfind("{*}licenses/{*}" + path)
    ]
    properties = component.iterfind("{*}properties/{*}property")
    return {
        **component.attrib,
        **fields,
        "licenses": [{"expression": text} for text in named if text],
        "externalReferences": [
            {"type": each.get("type"), "url": (each.findtext("{*}url") or "").strip()}
            for each in component.iterfind("{*}externalReferences/{*}reference")
        ],
        "properties": [{"name": each.get("name"), "value": each.text} for each in properties],
    }


def _read(file: File, bom: Mapping[str, Any]) -> Contents:
    version = bom.get("specVersion")
    if str(version).partition(".")[0] != "1":
        raise file.unknown_version("specVersion", version, "version 1 of CycloneDX")
    nodes: dict[str, Node] = {}
    members = _workspace(file)
    with file.entry():
        if subject := bom.get("metadata", {}).get("component"):
            nodes[subject.get("bom-ref", "")] = Node(string(subject["name"]), None)
        for number, component in enumerate(_components(bom)):
            words = [str(component.get(key)) for key in ("bom-ref", "purl", "name")]
            with file.entry(line := file.line_of(*words)):
                node = _node(file, component, line)
                if node.dependency and node.dependency.ecosystem == "npm" and node.name in members:
                    node.dependency = None
                reference = component.get("bom-ref")
                nodes[reference if reference and reference not in nodes else f"component {number}"] = node
        for edge in listed(bom.get("dependencies", [])):
            if edge["ref"] in nodes:
                nodes[edge["ref"]].needs += map(string, listed(edge.get("dependsOn", [])))
    contents = contents_of(nodes, "")
    # The graph has no edges of its own for development, so a component's mark is all there is.
    marked = [node.dependency.dev for node in nodes.values() if node.dependency]
    contents.dependencies = [
        file.placed(each, each.line, dev=dev) for each, dev in zip(contents.dependencies, marked, strict=True)
    ]
    return contents


def _workspace(file: File) -> list[str]:
    """npm writes a workspace's members as if they were published."""
    path = file.beside("package.json")
    return npm.read_manifest(file.tree.open(path), {path}).own[1:] if file.tree.is_file(path) else []


def _components(bom: Mapping[str, Any]) -> Iterator[Any]:
    queue = [bom, bom.get("metadata", {}).get("component") or {}]
    for holder in queue:
        inside = listed(holder.get("components", []))
        queue += inside
        yield from inside


def _node(file: File, component: Mapping[str, Any], line: int) -> Node:
    name = string(component["name"])
    properties = {each.get("name"): each.get("value") for each in component.get("properties", [])}
    if any(key in properties for key in _OWN):
        return Node(name, None)
    version = string(component.get("version") or "") or None
    if component.get("purl"):
        links = component.get("externalReferences", [])
        download = next((each["url"] for each in links if each.get("type") == "distribution"), "")
        found = _from_purl(PackageURL.from_string(component["purl"]), version, download)
    else:
        found = Dependency("", name, version, unread="It has no package URL (purl) to look it up by.")
    named = [
        each.get("expression") or each["license"].get("id") or each["license"]["name"]
        for each in component.get("licenses", [])
    ]
    dev = component.get("scope") == "excluded" or properties.get("cdx:npm:package:development") == "true"
    return Node(found.name, file.placed(found, line, licence=licences.joined(named, "AND"), dev=dev))


def _from_purl(purl: PackageURL, version: str | None, download: str) -> Dependency:
    name, version = "/".join(filter(None, (purl.namespace, purl.name))), purl.version or version
    qualifiers = purl.qualifiers if isinstance(purl.qualifiers, dict) else {}
    ecosystem = purl.type if purl.type in ("pypi", "npm") else ""
    if purl.type in _FORGES:
        return from_git("", name, f"https://{_FORGES[purl.type]}/{name}", version)
    if not ecosystem:
        unread = f"It is a {purl.type} package, and vet reads only PyPI and npm."
        return Dependency("", f"{purl.type}:{name}", version, unread=unread)
    if "vcs_url" in qualifiers:
        # npm's generators can name the repository of a package that came from the registry.
        if ecosystem == "npm" and (fetched := qualifiers.get("download_url") or download):
            return npm.dependency_at(name, fetched, version)
        return from_git(ecosystem, name, qualifiers["vcs_url"], version)
    if url := qualifiers.get("download_url"):
        return (
            npm.dependency_at(name, url, version)
            if ecosystem == "npm"
            else from_archive("pypi", name, url, version)
        )
    index = qualifiers.get("repository_url", "")
    return Dependency(
        ecosystem, normal(ecosystem, name), version, index=host_of(index if "//" in index else f"//{index}")
    )
