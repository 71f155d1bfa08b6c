"""Known flaws in a version, from OSV."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypedDict
from urllib.parse import quote

from packaging.version import Version

from surefoot.apps.vet.dependencies.model import Dependency, normal
from surefoot.apps.vet.facts import Unavailable, understood
from surefoot.apps.vet.gate.severity import UNRATED, rank, severity_of
from surefoot.apps.vet.parallel import Progress, each
from surefoot.apps.vet.registries import REGISTRIES
from surefoot.apps.vet.web import Reply, Web, host_of

_BATCH = 1000
_MAX_PAGES = 20
_QUOTA = "advisories"
_SUMMARY_CHARACTERS = 200


class Advisory(TypedDict):
    """One flaw, under all of its ids. `fixed` is the first later version without it, if there is one."""

    id: str
    aliases: list[str]
    summary: str
    severity: str
    fixed: str | None
    url: str


def find_advisories(
    dependencies: Sequence[Dependency], web: Web, progress: Progress
) -> list[list[Advisory] | Unavailable]:
    """For each published package with a version, its advisories, worst first, or why they are not known."""
    osv = _Osv(web)
    listed: list[list[str] | Unavailable] = []
    for start in range(0, len(dependencies), _BATCH):
        batch = dependencies[start : start + _BATCH]
        progress("Asking for advisories", start, len(dependencies))
        try:
            listed += osv.ids(batch)
        except Unavailable as error:
            listed += [error] * len(batch)
    ids = sorted({one for found in listed if isinstance(found, list) for one in found})
    records = dict(zip(ids, each(osv.record, ids, "Reading advisories", progress), strict=True))
    return [
        _merged(dependency, [records[one] for one in found]) if isinstance(found, list) else found
        for dependency, found in zip(dependencies, listed, strict=True)
    ]


class _Osv:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._api = (os.environ.get("OSV_API_URL") or "https://api.osv.dev").rstrip("/").removesuffix("/v1")

    def ids(self, batch: Sequence[Dependency]) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in batch]
        waiting = {index: _query(dependency) for index, dependency in enumerate(batch)}
        for _ in range(_MAX_PAGES):
            with understood():
                reply = self._good(
                    self._web.query(f"{self._api}/v1/querybatch", {"queries": [*waiting.values()]}, _QUOTA)
                )
                pages = dict(zip(waiting, reply.json()["results"], strict=True))
                for index, page in pages.items():
                    found[index] += (str(entry["id"]) for entry in page.get("vulns") or ())
                waiting = {
                    index: waiting[index] | {"page_token": page["next_page_token"]}
                    for index, page in pages.items()
                    if page.get("next_page_token")
                }
            if not waiting:
                return found
        raise Unavailable(f"{host_of(self._api)} gave over {_MAX_PAGES} pages of advisories.")

    def record(self, advisory_id: str) -> dict[str, Any]:
        """One that cannot be read is still an advisory."""
        try:
            with understood():
                url = f"{self._api}/v1/vulns/{quote(advisory_id, safe='')}"
                return dict(self._good(self._web.get(url, quota=_QUOTA, digest=_details)).json())
        except Unavailable as error:
            summary = f"Its details could not be read. {error}"
            return {"id": advisory_id, "aliases": [], "summary": summary, "severity": UNRATED, "ranges": None}

    def _good(self, reply: Reply) -> Reply:
        if reply.status != 200:
            raise Unavailable(f"{host_of(self._api)} did not supply them (HTTP {reply.status}).")
        return reply


def _query(dependency: Dependency) -> dict[str, Any]:
    ecosystem = dependency.ecosystem
    package = {"ecosystem": REGISTRIES[ecosystem].osv_name, "name": normal(ecosystem, dependency.name)}
    return {"package": package, "version": dependency.version}


def _details(reply: Reply) -> dict[str, Any]:
    record = reply.json()
    ranges = [
        [str(affected["package"]["ecosystem"]), str(affected["package"]["name"]), _events(span)]
        for affected in record.get("affected") or ()
        for span in affected.get("ranges") or ()
        if span["type"] != "GIT"
    ]
    return {
        "id": str(record["id"]),
        "aliases": [str(alias) for alias in record.get("aliases") or ()],
        "summary": " ".join((record.get("summary") or record.get("details") or "").split())[
            :_SUMMARY_CHARACTERS
        ],
        "severity": severity_of(record),
        "withdrawn": bool(record.get("withdrawn")),
        "ranges": ranges,
    }


def _events(span: dict[str, Any]) -> list[tuple[str, str]]:
    return [(kind, str(version)) for event in span["events"] for kind, version in event.items()]


def _merged(dependency: Dependency, records: list[dict[str, Any]]) -> list[Advisory]:
    groups: list[tuple[set[str], list[dict[str, Any]]]] = []
    unread = []
    for record in (record for record in records if not record.get("withdrawn")):
        ids, members = {record["id"], *record["aliases"]}, [record]
        if record["ranges"] is None:  # It could not be read, so no alias may speak for its severity.
            unread.append((ids, members))
            continue
        for group in [group for group in groups if group[0] & ids]:
            groups.remove(group)
            ids, members = ids | group[0], members + group[1]
        groups.append((ids, members))
    found = []
    for ids, members in (*groups, *unread):
        worst = min(members, key=lambda record: (-rank(record["severity"]), record["id"]))
        fixes = [fix for record in members if (fix := _fixed(dependency, record["ranges"] or []))]
        advisory = Advisory(
            id=worst["id"],
            aliases=sorted(ids - {worst["id"]}),
            summary=worst["summary"],
            severity=worst["severity"],
            fixed=max(fixes)[1] if fixes else None,
            url=f"https://osv.dev/vulnerability/{quote(worst['id'], safe='')}",
        )
        found.append(advisory)
    return sorted(found, key=lambda advisory: (-rank(advisory["severity"]), advisory["id"]))


def _fixed(dependency: Dependency, ranges: list[Any]) -> tuple[Any, str] | None:
    """The first fix after the installed version that lies in no range. Each series can have its own."""
    ecosystem, package = dependency.ecosystem, _query(dependency)["package"]
    order: Callable[[str], Any] = Version if ecosystem == "pypi" else _semantic
    try:
        installed = order(dependency.version or "")
    except ValueError:
        return None
    spans = [
        sorted(_ordered(events, order), key=lambda event: (event[0], event[1] == "last_affected", event[1]))
        for registry, name, events in ranges
        if {"ecosystem": registry, "name": normal(ecosystem, name)} == package
    ]
    later = [
        (key, version)
        for span in spans
        for key, kind, version in span
        if kind == "fixed" and key > installed and not any(_holds(other, key) for other in spans)
    ]
    return min(later, default=None)


def _ordered(events: list[list[str]], order: Callable[[str], Any]) -> Iterator[tuple[Any, str, str]]:
    for kind, version in events:
        with suppress(ValueError):
            # OSV's 0 comes before every version.
            yield order("0.0.0-0" if version == "0" and order is _semantic else version), kind, version


def _holds(span: list[tuple[Any, str, str]], version: Any) -> bool:
    passed = [
        kind
        for key, kind, _ in span
        if kind != "limit" and (key < version or (key == version and kind != "last_affected"))
    ]
    return passed[-1:] == ["introduced"]


def _semantic(version: str) -> tuple[Any, ...]:
    found = re.fullmatch(r"v?(\d+)\.(\d+)\.(\d+)(?:-([^+]+))?(?:\+.*)?", version)
    if found is None:
        raise ValueError(version)
    early = [(0, int(part), "") if part.isdecimal() else (1, 0, part) for part in (found[4] or "").split(".")]
    return int(found[1]), int(found[2]), int(found[3]), not found[4], early
