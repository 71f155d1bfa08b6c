"""The findings as SARIF 2.1.0, for code scanning."""

import hashlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from surefoot.apps.vet.assessment import label_of
from surefoot.apps.vet.gate.report import Report, origin_of
from surefoot.apps.vet.gate.review import Finding, Review
from surefoot.apps.vet.gate.severity import LOWEST_SCORES

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_RULES = {
    "level": "A dependency is not known to be maintained",
    "deprecated": "A dependency's version is deprecated or yanked",
    "advisory": "A dependency could not be checked for advisories",
    "licence": "A dependency's licence is not known to be allowed",
}


def as_sarif(report: Report) -> dict[str, Any]:
    found = [(each, finding) for each in report.with_findings() for finding in each["findings"]]
    rules = {_rule_id(finding): _rule(each, finding) for each, finding in found}
    notes = [{"level": "note", "message": _message(note)} for note in (*report.notes, *report.remarks())]
    run = {
        "tool": {"driver": {"name": "surefoot vet", "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(each, finding) for each, finding in found],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule_id(finding: Finding) -> str:
    return finding["id"] or finding["check"]


def _rule(each: Review, finding: Finding) -> dict[str, Any]:
    summaries = {advisory["id"]: advisory["summary"] for advisory in each["advisories"] or ()}
    title = summaries.get(finding["id"]) or finding["id"] or _RULES[finding["check"]]
    rule = {"id": _rule_id(finding), "shortDescription": _message(title), "help": _message(title)}
    if not finding["id"]:
        return rule
    # GitHub sorts alerts into severities by this number.
    score = LOWEST_SCORES.get(finding["severity"])
    properties = {"tags": ["security"], **({"security-severity": str(score)} if score else {})}
    return rule | {"helpUri": finding["url"], "properties": properties}


def _result(each: Review, finding: Finding) -> dict[str, Any]:
    origin = origin_of({**each, "file": None})
    words = f"{label_of(each)}{f' ({origin})' if origin else ''}: {finding['text']} {finding['exception']}"
    location: dict[str, Any] = {"logicalLocations": [{"name": each["target"], "kind": "package"}]}
    if file := each["file"]:
        uri = Path(file).as_uri() if Path(file).is_absolute() else quote(_from_root(file), errors="replace")
        location["physicalLocation"] = {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": each["line"]},
        }
    identity = f"{label_of(each)} {_rule_id(finding)}".encode(errors="replace")
    excepted = bool(finding["exception"]) and not finding["fails"]
    result = {
        "ruleId": _rule_id(finding),
        "level": "error" if finding["fails"] else "note" if excepted else "warning",
        "message": _message(words),
        "locations": [location],
        "partialFingerprints": {"package/v1": hashlib.sha256(identity).hexdigest()},
    }
    suppression = {"kind": "external", "justification": finding["exception"]}
    return result | {"suppressions": [suppression]} if excepted else result


def _from_root(file: str) -> str:
    """Code scanning finds a file from the root of the repository."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return (here / file).relative_to(root).as_posix()


def _message(words: str) -> dict[str, str]:
    """Even in plain text, SARIF reads brackets as a link and braces as a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", " ".join(words.split()))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}
