"""How severe an advisory is."""

import math
from collections.abc import Mapping
from typing import Any

SEVERITIES = ("low", "medium", "high", "critical")
UNRATED = "unrated"
LOWEST_SCORES = {"low": 0.1, "medium": 4.0, "high": 7.0, "critical": 9.0}

# The weights of the CVSS 3.1 specification, section 7.4.
_IMPACT = {"H": 0.56, "L": 0.22, "N": 0.0}
_EASE = {
    "AV": {"N": 0.85, "A": 0.62, "L": 0.55, "P": 0.2},
    "AC": {"L": 0.77, "H": 0.44},
    "UI": {"N": 0.85, "R": 0.62},
}
_PRIVILEGES = {"U": {"N": 0.85, "L": 0.62, "H": 0.27}, "C": {"N": 0.85, "L": 0.68, "H": 0.5}}


def rank(severity: str) -> int:
    return SEVERITIES.index(severity) if severity in SEVERITIES else -1


def named(word: object) -> str:
    """GitHub and npm say "moderate"."""
    severity = str(word).lower().replace("moderate", "medium")
    return severity if severity in SEVERITIES else UNRATED


def severity_of(record: Mapping[str, Any]) -> str:
    """The rating that its database gives an OSV record, or else that of its CVSS 3 vector."""
    if record["id"].startswith("MAL-"):  # Malware has no rating.
        return "critical"
    if (rated := named((record.get("database_specific") or {}).get("severity"))) != UNRATED:
        return rated
    given = [
        each for holder in (record, *(record.get("affected") or ())) for each in holder.get("severity") or ()
    ]
    scores = [score for each in given if (score := base_score(each.get("score", ""))) is not None]
    if not scores:
        return UNRATED
    return next((name for name in reversed(SEVERITIES) if max(scores) >= LOWEST_SCORES[name]), "low")


def base_score(vector: str) -> float | None:
    """None for anything but a whole CVSS 3 vector."""
    if not vector.startswith("CVSS:3."):
        return None
    metrics = {name: value for name, _, value in (part.partition(":") for part in vector.split("/"))}
    try:
        harm = 1 - math.prod(1 - _IMPACT[metrics[name]] for name in "CIA")
        ease = 8.22 * math.prod(weights[metrics[name]] for name, weights in _EASE.items())
        ease *= _PRIVILEGES[metrics["S"]][metrics["PR"]]
    except KeyError:
        return None
    spreads = metrics["S"] == "C"
    impact = 7.52 * (harm - 0.029) - 3.25 * (harm - 0.02) ** 15 if spreads else 6.42 * harm
    if impact <= 0:
        return 0.0
    return math.ceil(round(min((1.08 if spreads else 1) * (impact + ease), 10) * 100_000) / 10_000) / 10
