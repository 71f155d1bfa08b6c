"""PyPI's JSON API, and the project's status from its index."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from packaging.utils import canonicalize_version

from surefoot.apps.vet import licences, notices
from surefoot.apps.vet.parallel import cached
from surefoot.apps.vet.registries.base import Package, Published, Registry, Unlisted, quoted
from surefoot.apps.vet.versions import major_of
from surefoot.apps.vet.web import Reply

_SOURCE_LABEL = re.compile(r"source|repo|^code$|^git(?:hub|lab)?$", re.IGNORECASE)
_OTHER_LABEL = re.compile(r"fund|sponsor|donat|conduct|upstream", re.IGNORECASE)
_INACTIVE = "Development Status :: 7 - Inactive"
_INDEX_AS_JSON = {"Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1"}


class PyPI(Registry):
    osv_name = "PyPI"
    variable = "PIP_INDEX_URL"
    public_hosts = ("pypi.org", "pypi.python.org", "files.pythonhosted.org")

    @classmethod
    def root(cls) -> str:
        return (os.environ.get(cls.variable) or "https://pypi.org").rstrip("/").removesuffix("/simple")

    @cached
    def _latest(self) -> Any:
        return self._ask(f"/pypi/{self.name}/json", _project)

    def package(self) -> Package:
        return Package(self.name, self._latest["sources"], self._latest["links"], "", self._latest["ended"])

    def published(self, version: str | None) -> Published:
        latest = self._latest
        if version is None or canonicalize_version(version) == canonicalize_version(latest["version"]):
            return Published(**latest["published"])
        try:
            return Published(**self._ask(f"/pypi/{self.name}/{quote(version, safe='')}/json", _version))
        except Unlisted:
            if version in latest["yanked"]:
                return Published("", latest["yanked"][version], described=False)
            return self._missing(version, latest["days"])

    def release_days(self) -> Mapping[str, str]:
        return {
            version: day
            for version, day in self._latest["days"].items()
            if version not in self._latest["yanked"]
        }

    def status(self) -> str:
        with suppress(Unlisted):
            return str(self._ask(f"/simple/{self.name}/", _status, _INDEX_AS_JSON))
        return ""


def _project(reply: Reply) -> dict[str, Any]:
    body = reply.json()
    info, releases = body["info"], body.get("releases") or {}
    given = {
        **(info.get("project_urls") or {}),
        "home page": info.get("home_page"),
        "": info.get("download_url"),
    }
    links = {label: url for label, url in given.items() if url and isinstance(url, str)}
    return {
        "version": info.get("version") or "",
        "sources": [url for label, url in links.items() if _SOURCE_LABEL.search(label)],
        "links": [url for label, url in links.items() if not _OTHER_LABEL.search(label)],
        "ended": _ended(info),
        "published": _published(info),
        "days": {
            version: min(((file.get("upload_time") or "")[:10] for file in files), default="")
            for version, files in releases.items()
        },
        "yanked": {
            version: _yanked(files[0])
            for version, files in releases.items()
            if files and all(file.get("yanked") for file in files)
        },
    }


def _ended(info: Mapping[str, Any]) -> str:
    if info.get("yanked"):  # PyPI gives a yanked version as the latest only if they all are.
        return f"The registry marks the package as yanked{quoted(info.get('yanked_reason'))}"
    if _INACTIVE in (info.get("classifiers") or ()):
        return f"The package is classified as inactive{quoted(_INACTIVE)}"
    name, major = info.get("name") or "", major_of(info.get("version") or "")
    words = notices.described_as_ended(info.get("summary") or "", name, major)
    words = words or notices.discontinued(info.get("description") or "", name, major)
    return f"The package's description says{quoted(words)}" if words else ""


def _version(reply: Reply) -> dict[str, str]:
    return _published(reply.json()["info"])


def _published(info: Mapping[str, Any]) -> dict[str, str]:
    return {"licence": _licence(info), "withdrawn": _yanked(info) if info.get("yanked") else ""}


def _yanked(item: Mapping[str, Any]) -> str:
    return f"This version was yanked{quoted(item.get('yanked_reason'))}"


def _licence(info: Mapping[str, Any]) -> str:
    field = (info.get("license") or "").strip()
    if found := info.get("license_expression") or licences.spdx(field):
        return str(found)
    classifiers = [each.split(" :: ") for each in info.get("classifiers") or ()]
    named = [parts[-1] for parts in classifiers if parts[0] == "License" and parts[-1] != "OSI Approved"]
    if named:  # Several may be a choice or may all apply, so the stricter reading is taken.
        return licences.joined(named, "AND")
    return "" if field.upper() == "UNKNOWN" else " ".join(field.split())[:100]


def _status(reply: Reply) -> str:
    with suppress(ValueError):  # An index that serves only HTML.
        marker = reply.json().get("project-status") or {}
        if marker.get("status") in ("archived", "deprecated", "quarantined"):
            return f"The registry marks the package as {marker['status']}{quoted(marker.get('reason'))}"
    return ""
