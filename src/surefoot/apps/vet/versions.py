"""Which tags name a version, and in what order."""

import re

Version = tuple[tuple[int, ...], bool, str]

_TAG = re.compile(
    r"(?:(?P<prefix>[a-z@][\w@/.-]*?)??(?P<dotted>\d{1,9}(?:[._]\d{1,9})+)"
    r"|[vr](?P<bare>\d{1,9})|(?P<dated>20\d\d-?[01]\d-?[0-3]\d))(?P<suffix>(?![\d_])[\w.+-]*)",
    re.IGNORECASE,
)
_NO_RELEASE = re.compile(
    r"(?:^|[-_/.])(?:nightly|weekly|daily|backup|deploy|snapshot|wip|archive|before|canary)(?![a-z])",
    re.IGNORECASE,
)
_EARLY = re.compile(r"[-._]?(?:a|b|c|m|rc|alpha|beta|pre|dev|next)", re.IGNORECASE)


def version_of(tag: str) -> Version | None:
    """A key that sorts versions from old to new, or None for a tag such as `latest` or `backup-2.1`."""
    match = _TAG.fullmatch(tag) if len(tag) <= 100 else None
    if not match or _NO_RELEASE.search(tag):
        return None
    numbers = re.split(r"[-._]", match["dotted"] or match["bare"] or match["dated"])
    return tuple(map(int, numbers)), not _EARLY.match(match["suffix"]), match["suffix"]


def major_of(tag: str) -> int | None:
    version = version_of(tag)
    return version[0][0] if version else None


def series_of(tag: str) -> tuple[str, int]:
    """The prefix and the major version of a version tag. Of a date, the year."""
    match = _TAG.fullmatch(tag)
    assert match is not None
    major = (match["dated"] or "")[:4] or major_of(tag) or 0
    return (match["prefix"] or "").lower().removesuffix("v"), int(major)


def is_mature(tag: str) -> bool:
    """Whether this is version 1.0 or later. A release candidate of 1.0 comes before it."""
    version = version_of(tag)
    if version is None:
        return False
    (major, *rest), final, _ = version
    return major > 1 or (major == 1 and (final or any(rest)))
