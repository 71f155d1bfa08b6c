"""Everything that is known of each dependency, as JSON values."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from surefoot.apps.vet import licences
from surefoot.apps.vet.assessment import Assessment, assessment_of
from surefoot.apps.vet.dependencies.files import shown
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.facts import Facts, Unavailable, understood
from surefoot.apps.vet.gate.advisories import Advisory, find_advisories
from surefoot.apps.vet.parallel import Progress, each
from surefoot.apps.vet.registries.base import Published, Unlisted
from surefoot.apps.vet.rubric import Verdict, judge
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.vetter import Vetter


class Finding(TypedDict):
    """Something wrong or unknown. `exception` tells of one that covers it, or did."""

    check: str
    id: str
    severity: str
    text: str
    url: str
    fails: bool
    exception: str


class Review(Assessment):
    """`unchecked` says, for each check that could not be made, why."""

    package: str
    direct: bool | None
    dev: bool
    via: list[str]
    file: str | None
    line: int | None
    licence: str | None
    licence_source: str | None
    advisories: list[Advisory] | None
    withdrawn: str | None
    unchecked: dict[str, str]
    findings: list[Finding]


def review(
    dependencies: Sequence[Dependency], verdicts: Mapping[Target, Verdict], vetter: Vetter, progress: Progress
) -> list[Review]:
    """Their findings are left for the policy to fill in."""

    def published(dependency: Dependency) -> Published | Unavailable | None:
        try:
            with understood():
                registry = vetter.registry(dependency.target) if dependency.is_published else None
                return registry.published(dependency.version) if registry else None
        except Unavailable as error:
            return error

    versions = each(published, dependencies, "Reading versions", progress)
    asked = [one for one in dependencies if one.is_published and one.version]
    advisories = dict(zip(asked, find_advisories(asked, vetter.web, progress), strict=True))
    reviews = []
    for dependency, version in zip(dependencies, versions, strict=True):
        text = dependency.target.text
        unread = Facts(text, vetter.as_of, name=text, obstacle=dependency.unread)
        verdict = judge(unread) if dependency.unread else verdicts[dependency.target]
        reviews.append(_review(dependency, verdict, version, advisories.get(dependency)))
    return reviews


def _review(
    dependency: Dependency,
    verdict: Verdict,
    version: Published | Unavailable | None,
    advisories: list[Advisory] | Unavailable | None,
) -> Review:
    unchecked: dict[str, str] = {}
    declared, withdrawn = dependency.licence, ""
    if isinstance(version, Published):
        declared, withdrawn = version.licence or declared, version.withdrawn
    # The repository's licence stands in only where the package is known to declare none.
    is_described = not isinstance(version, Unavailable) and (version is None or version.described)
    detected = verdict.facts.licence if is_described else ""
    licence, source = licences.settle(declared, detected)
    if isinstance(version, Unavailable) and not isinstance(version, Unlisted) and dependency.version:
        unchecked["deprecated"] = str(version)
    if licence is None:
        named = f'"{declared[:100]}" is not an SPDX expression.' if declared else "None is declared."
        unchecked["licence"] = named if declared or is_described else withdrawn or str(version)
    if not isinstance(advisories, list):
        unversioned = (
            "No version is locked." if dependency.is_published else "It does not come from a registry."
        )
        unchecked["advisory"] = str(advisories or unversioned)
    if dependency.unread:
        unchecked = dict.fromkeys(unchecked, dependency.unread)
    return Review(
        **assessment_of(verdict) | {"version": dependency.version},
        package=dependency.name,
        direct=dependency.direct,
        dev=dependency.dev,
        via=list(dependency.via),
        file=shown(dependency.file) if dependency.file else None,
        line=dependency.line if dependency.file else None,
        licence=licence,
        licence_source=source or None,
        advisories=advisories if isinstance(advisories, list) else None,
        withdrawn=withdrawn or None,
        unchecked=unchecked,
        findings=[],
    )
