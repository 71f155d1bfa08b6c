"""From a list of commits to the figures that the rubric needs."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from surefoot.apps.vet.facts import YEAR, Activity

# Committer time in epoch seconds, hash, author, the author's account on the forge, and whether it is a merge.
# A plain tuple, since a clone can yield a million.
Commit = tuple[int, str, str, str, bool]

_EPOCH = date(1970, 1, 1).toordinal()
_REGULAR_COMMITS = 5
_BOT = re.compile(
    r"\[bot\]|(?:^|[-_ ])(?:ro)?bot$|^(?:dependabot|renovate|greenkeeper|github[- ]actions?|pre-commit-ci"
    r"|(?:hosted )?weblate|imgbot|allcontributors|mergify|bors|gitea ?bot|semantic-release)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def is_bot(name: str) -> bool:
    return _BOT.search(name) is not None


def day_of(seconds: int) -> date:
    return date.fromordinal(_EPOCH + seconds // 86400)


def summarise(commits: Iterable[Commit], as_of: date, *, whole: bool, link: str = "") -> Activity | None:
    """None if there was no commit by `as_of`. `link` is the address that a commit's hash is added to."""
    end = (as_of.toordinal() - _EPOCH + 1) * 86400
    start = end - YEAR * 86400
    first, latest, latest_hash, by_bots = end, -1, "", 0
    year: list[Commit] = []
    mergers = set()
    for commit in commits:
        time, commit_hash, author, account, merge = commit
        if time >= end:
            continue
        if time < first:
            first = time
        if merge:
            mergers.add(account)
        elif is_bot(author) or (account and is_bot(account)):
            by_bots += time >= start
        else:
            if time > latest:
                latest, latest_hash = time, commit_hash
            if time >= start:
                year.append(commit)
    if first == end:
        return None
    accounts = Counter(commit[3] for commit in year)
    frequent = {account for account, count in accounts.items() if count >= _REGULAR_COMMITS}
    return Activity(
        latest=day_of(latest) if latest_hash else None,
        latest_url=link + latest_hash if link and latest_hash else "",
        first=day_of(first),
        whole=whole,
        capped=not whole and first >= start,
        by_month=_by_month(year),
        by_author=dict(Counter(account or author for _, _, author, account, _ in year)),
        by_bots=by_bots,
        regulars=frozenset((mergers | frequent) - {""}),
    )


def _by_month(commits: list[Commit]) -> dict[date, int]:
    months: Counter[date] = Counter()
    for day, count in Counter(commit[0] // 86400 for commit in commits).items():
        months[day_of(day * 86400).replace(day=1)] += count
    return dict(months)
