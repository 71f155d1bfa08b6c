"""The npm registry."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from surefoot.apps.vet import licences, notices
from surefoot.apps.vet.addresses import expand_shorthand
from surefoot.apps.vet.parallel import cached
from surefoot.apps.vet.registries.base import Package, Published, Registry, Unlisted, quoted
from surefoot.apps.vet.versions import major_of
from surefoot.apps.vet.web import Reply


class Npm(Registry):
    """The document with all of a package's versions can be tens of megabytes, so it is the last resort."""

    osv_name = "npm"
    variable = "NPM_CONFIG_REGISTRY"
    public_hosts = ("registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com")

    @classmethod
    def root(cls) -> str:
        given = os.environ.get(cls.variable) or os.environ.get(cls.variable.lower())
        return (given or "https://registry.npmjs.org").rstrip("/")

    @property
    def _path(self) -> str:
        return f"/{quote(self.name, safe='@')}"

    @cached
    def _latest(self) -> Any:
        return self._ask(f"{self._path}/latest", _manifest)

    def package(self) -> Package:
        return Package(self.name, **self._latest["package"])

    def published(self, version: str | None) -> Published:
        if version is None or version == self._latest["version"]:
            return Published(**self._latest["published"])
        with suppress(Unlisted):
            return Published(**self._ask(f"{self._path}/{quote(version, safe='')}", _manifest)["published"])
        listed = {}
        with suppress(Unlisted):
            listed = self._ask(self._path, _versions)["published"]
        return Published(**listed[version]) if version in listed else self._missing(version, listed)

    def release_days(self) -> Mapping[str, str]:
        return dict(self._ask(self._path, _versions)["days"])


def declared_licence(manifest: Mapping[str, Any]) -> str:
    """Old manifests have an object, or a list of them to choose from."""
    given = manifest.get("license") or manifest.get("licenses") or []
    choices = given if isinstance(given, list) else [given]
    names = [each.get("type") if isinstance(each, dict) else each for each in choices]
    return licences.joined([name[:500] for name in names if isinstance(name, str)], "OR")


def _manifest(reply: Reply) -> dict[str, Any]:
    manifest = reply.json()
    repository = manifest.get("repository")
    folder = repository.get("directory") if isinstance(repository, dict) else None
    package = {
        "sources": list(filter(None, [expand_shorthand(_url_of(repository))])),
        "links": list(filter(None, [_url_of(manifest.get("homepage")), _url_of(manifest.get("bugs"))])),
        "folder": str(folder or "").strip("./"),
        "ended": _ended(manifest),
    }
    return {"version": manifest.get("version"), "package": package, "published": _published(manifest)}


def _ended(manifest: Mapping[str, Any]) -> str:
    if manifest.get("deprecated"):
        return f"The registry marks the package as deprecated{quoted(manifest['deprecated'])}"
    name, major = str(manifest.get("name") or ""), major_of(str(manifest.get("version")))
    words = notices.described_as_ended(str(manifest.get("description") or ""), name, major)
    return f"The package's description says{quoted(words)}" if words else ""


def _published(manifest: Mapping[str, Any]) -> dict[str, str]:
    notice = manifest.get("deprecated")
    withdrawn = f"This version is deprecated{quoted(notice)}" if notice else ""
    return {"licence": declared_licence(manifest), "withdrawn": withdrawn}


def _versions(reply: Reply) -> dict[str, Any]:
    body = reply.json()
    versions, times = body.get("versions") or {}, body.get("time") or {}
    return {
        "published": {version: _published(manifest) for version, manifest in versions.items()},
        "days": {version: times[version][:10] for version in versions if version in times},
    }


def _url_of(field: Any) -> str:
    return str((field.get("url") if isinstance(field, dict) else field) or "")
