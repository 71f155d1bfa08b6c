"""Holding a dependency to the policy. What a rule could not look at fails that rule."""

from collections.abc import Iterator

from surefoot.apps.vet import licences
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.facts import today
from surefoot.apps.vet.gate.policy import Exemption, Policy
from surefoot.apps.vet.gate.review import Finding, Review
from surefoot.apps.vet.gate.severity import UNRATED, rank
from surefoot.apps.vet.rubric import Level

_UNKNOWN = {
    "deprecated": "It is not known whether this version is deprecated.",
    "advisory": "Its advisories are not known.",
    "licence": "Its licence is not known.",
}


def apply(policy: Policy, dependency: Dependency, review: Review) -> set[Exemption]:
    """Fill in the findings. Returns the exceptions that matched one."""
    used = set()
    aliases = {each["id"]: each["aliases"] for each in review["advisories"] or ()}
    for finding in _findings(policy, dependency, review):
        ids = [finding["id"], *aliases.get(finding["id"], ())]
        matching = [each for each in policy.exceptions if each.covers(dependency, finding["check"], ids)]
        used |= set(matching)
        if matching and finding["fails"]:
            last = max(matching, key=lambda each: each.until)
            finding["fails"] = last.until < today()
            state = "Its exception ended on" if finding["fails"] else "Excepted until"
            finding["exception"] = f"{state} {last.until}: {last.reason}"
        review["findings"].append(finding)
    return used


def _findings(policy: Policy, dependency: Dependency, review: Review) -> Iterator[Finding]:
    level, floor = Level(review["level"]), policy.fail_below
    if dependency.unread:
        yield _finding("level", f"Not vetted. {dependency.unread}", policy.can_fail)
        return
    if not level.passes(floor or Level.STABLE):
        yield _finding("level", f"{level}. {review['reason']}", floor is not None, url=review["url"])
    bars_ended = floor is not None and not Level.DISCONTINUED.passes(floor)
    if review["withdrawn"] and level is not Level.DISCONTINUED:
        yield _finding("deprecated", review["withdrawn"], bars_ended)
    for advisory in review["advisories"] or ():
        rating, limit = advisory["severity"], policy.fail_severity
        fails = limit is not None and (rating == UNRATED or rank(rating) >= rank(limit))
        fix = f"Fixed in {advisory['fixed']}." if advisory["fixed"] else "No fixed version is known."
        summary = f": {advisory['summary'].rstrip('.')}" if advisory["summary"] else ""
        finding = _finding("advisory", f"{advisory['id']} ({rating}){summary}. {fix}", fails, advisory["url"])
        yield finding | {"id": advisory["id"], "severity": rating}
    licence = review["licence"]
    if licence and policy.licences is not None and not licences.is_allowed(licence, policy.licences):
        source = ", as found in its repository," if review["licence_source"] == "repository" else ""
        yield _finding("licence", f"Its licence{source} is {licence}, which the policy does not allow.", True)
    required = {
        "deprecated": bars_ended,
        "advisory": policy.fail_severity,
        "licence": policy.licences is not None,
    }
    for check, why in review["unchecked"].items():
        if required[check]:
            yield _finding(check, f"{_UNKNOWN[check]} {why}", True)


def _finding(check: str, text: str, fails: bool, url: str = "") -> Finding:
    return Finding(check=check, id="", severity="", text=text, url=url, fails=fails, exception="")
