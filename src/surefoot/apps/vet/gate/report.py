"""A run of the gate: which dependencies are judged, and the words that each form of the result shares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from surefoot.apps.vet.assessment import label_of
from surefoot.apps.vet.dependencies import distinct, read_inventory
from surefoot.apps.vet.dependencies.changes import changed_since
from surefoot.apps.vet.dependencies.files import shown
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.facts import counted
from surefoot.apps.vet.gate import findings
from surefoot.apps.vet.gate.policy import Policy
from surefoot.apps.vet.gate.review import Review, review
from surefoot.apps.vet.gate.severity import rank
from surefoot.apps.vet.parallel import Progress
from surefoot.apps.vet.rubric import Level, Verdict
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.vetter import Vetter

TABLE_ROWS = 30
"""Of more packages than this, only those with a finding are shown one by one."""

_NAMES = 8
_SOURCES = {"deprecated": "deprecation", "advisory": "advisories"}


@dataclass(slots=True)
class Report:
    """`reviews` and `verdicts` are worst first, and are filled in by `judge`."""

    policy: Policy
    dependencies: list[Dependency]
    files: list[Path] = field(default_factory=list)
    since: str | None = None
    notes: list[str] = field(default_factory=list)
    verdicts: dict[Target, Verdict] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)

    @classmethod
    def of(
        cls, named: Sequence[Dependency], paths: Sequence[Path], policy: Policy, since: str | None
    ) -> "Report":
        inventory = read_inventory(paths, policy.exclude)
        listed = distinct(inventory.dependencies)
        notes = inventory.notes
        if since:
            changed = {each.key for each in changed_since(since, inventory, paths, policy.exclude)}
            if unchanged := sum(each.key not in changed for each in listed):
                notes.append(f"Not judged, as unchanged since {since}: {counted(unchanged, 'package')}.")
            listed = [each for each in listed if each.key in changed]
        if policy.skip_dev and (skipped := [each.target.text for each in listed if each.dev]):
            notes.append(f"Not judged, as only for development: {some(skipped)}.")
            listed = [each for each in listed if not each.dev]
        if inventory.own:
            notes.append(f"Not looked up, as the project's own: {some(inventory.own)}.")
        return cls(policy, distinct([*named, *listed]), inventory.files, since, notes)

    @property
    def targets(self) -> list[Target]:
        return list(dict.fromkeys(each.target for each in self.dependencies if not each.unread))

    @property
    def failing(self) -> list[Review]:
        return [each for each in self.reviews if any(finding["fails"] for finding in each["findings"])]

    def judge(self, vetter: Vetter, progress: Progress) -> None:
        verdicts = vetter.verdicts(self.targets, progress)
        self.verdicts = dict(sorted(verdicts.items(), key=lambda pair: pair[1].level.rank))
        reviews = review(self.dependencies, verdicts, vetter, progress)
        unused = dict.fromkeys(self.policy.exceptions)
        for dependency, each in zip(self.dependencies, reviews, strict=True):
            for exception in findings.apply(self.policy, dependency, each):
                unused.pop(exception, None)
        self.notes = list(dict.fromkeys(self.notes))
        if unused and not self.since:
            self.notes.append(
                f"No finding needs the exception for {some([e.advisory or e.package for e in unused])}."
            )
        self.reviews = sorted(reviews, key=lambda each: Level(each["level"]).rank)

    def with_findings(self) -> list[Review]:
        """Those that fail first, and among them the worst advisories."""

        def weight(each: Review) -> tuple[bool, int]:
            found = each["findings"]
            return any(one["fails"] for one in found), max(rank(one["severity"]) for one in found)

        return sorted((each for each in self.reviews if each["findings"]), key=weight, reverse=True)

    def outcome(self) -> str:
        if self.failing:
            return f"The gate fails on {len(self.failing):,} of {counted(len(self.reviews), 'package')}."
        if self.policy.can_fail:
            return (
                "The gate passes."
                if self.reviews or not self.since
                else "The gate passes: nothing has changed."
            )
        return "There is no policy, so nothing fails. Set one, or pass --fail-below or --fail-severity."

    def totals(self) -> list[tuple[str, str]]:
        """Each with its topic."""
        reviews, policy = self.reviews, self.policy
        packages = f"{len(reviews):,}{f' changed since {self.since}' if self.since else ''}"
        kinds = Counter(each["direct"] for each in reviews)
        told = {word: kinds[key] for key, word in ((True, "direct"), (False, "indirect")) if kinds[key]}
        packages += f" ({_counts(told)})" if told else ""
        packages += f" in {some([shown(file) for file in self.files])}" if self.files else ""
        ratings = Counter(one["severity"] for each in reviews for one in each["advisories"] or ())
        checked = sum(each["advisories"] is not None for each in reviews)
        advisories = _counts(dict(sorted(ratings.items(), key=lambda pair: -rank(pair[0])))) or "none"
        rules = [
            f'below "{policy.fail_below}"' if policy.fail_below else "",
            f"advisories from {policy.fail_severity}" if policy.fail_severity else "",
            "licences not on its list" if policy.licences is not None else "",
        ]
        origin = f" ({shown(policy.file)})" if policy.file else ""
        found = [
            ("Packages", packages),
            ("Levels", _counts(Counter(each["level"] for each in reversed(reviews)), "; ")),
            ("Advisories", f"{advisories}, in the {checked:,} checked" if checked else ""),
            (
                "Licences",
                _counts(dict(Counter(each["licence"] or "unknown" for each in reviews).most_common())),
            ),
            ("Policy", f"fails {'; '.join(filter(None, rules))}{origin}" if policy.can_fail else ""),
        ]
        return [(topic, words) for topic, words in found if words]

    def remarks(self) -> list[str]:
        """Moves and gaps that no table or finding tells, each with the packages that it concerns."""
        grouped: dict[str, list[str]] = {}
        for each in self.reviews:
            told = {finding["check"] for finding in each["findings"] if not finding["id"]}
            gaps = {_SOURCES.get(key, key): why for key, why in each["unchecked"].items() if key not in told}
            said: list[str] = []
            if len(self.reviews) > TABLE_ROWS:
                gaps |= each["unknown"]
                said += filter(None, [each["moved"]])
            said += [f"Unknown: {source}. {why}" for source, why in gaps.items() if why != each["reason"]]
            for words in said:
                grouped.setdefault(words, []).append(label_of(each))
        return [f"{some(names)}: {words}" for words, names in grouped.items()]


def origin_of(each: Review) -> str:
    """How it comes in, and where that is written."""
    way = f"via {' > '.join(each['via'])}" if each["via"] else "indirect" * (each["direct"] is False)
    if each["direct"]:
        way = f"direct in {each['via'][-1]}" if each["via"] else "direct"
    place = f"{each['file']}:{each['line']}" if each["file"] else ""
    return ", ".join(filter(None, [way, "development" * each["dev"], place]))


def some(names: Sequence[str], limit: int = _NAMES) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _counts(counts: dict[str, int], separator: str = ", ") -> str:
    return separator.join(f"{number:,} {name}" for name, number in counts.items())
