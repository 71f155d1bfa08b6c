"""How many issues are open, and whether outsiders get a reply."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta

from surefoot.apps.vet.facts import QUARTER, Tracker, Unavailable
from surefoot.apps.vet.forges.base import Forge, Listing, Post, Repository, Thread
from surefoot.apps.vet.history import is_bot
from surefoot.apps.vet.rubric import FEW_OPEN_ITEMS, OLDEST_DAYS, YOUNGEST_DAYS


def read_tracker(
    forge: Forge, repository: Repository, as_of: date, regulars: frozenset[str], *, quiet: bool
) -> Tracker:
    """Read the tracker.

    Args:
        regulars: Accounts that count as maintainers, since a forge hides an organisation's private members.
        quiet: The level may hang on the old open items, so their comments are read too.
    """
    if not repository.has_issues:
        raise Unavailable("Issues are disabled on this repository.")

    def age(thread: Thread) -> int:
        return (as_of - thread.post.created.date()).days

    def maintains(post: Post) -> bool:
        return post.by_maintainer or post.author in regulars

    def from_outsiders(threads: list[Thread]) -> list[Thread]:
        return [each for each in threads if not maintains(each.post) and not is_bot(each.post.author)]

    open_issues, open_items = forge.open_counts(repository)
    listing = forge.threads(as_of - timedelta(OLDEST_DAYS))
    still_open, open_issues = _open(forge, listing, open_issues, open_items)
    recent = [each for each in from_outsiders(listing.items) if YOUNGEST_DAYS <= age(each) <= OLDEST_DAYS]
    old = [each for each in from_outsiders(still_open) if age(each) > QUARTER]
    if not quiet or open_items > FEW_OPEN_ITEMS:
        old = []
    replies = _Replies(forge, recent + old, as_of, maintains)
    waits = [wait for thread in recent if (wait := replies.wait(thread)) is not None]
    unanswered = sum(map(replies.ignored, recent))
    return Tracker(
        url=f"{repository.url}{forge.pages}/issues",
        open_issues=open_issues,
        open_items=max(open_items, len(still_open)),
        long_ignored=sum(map(replies.ignored, old)),
        reply_days=tuple(waits),
        unanswered=unanswered,
        unread=len(recent) - len(waits) - unanswered,
        sampled=not listing.whole and any(age(each) <= OLDEST_DAYS for each in listing.items[-1:]),
    )


def _open(
    forge: Forge, listing: Listing[Thread], issues: int | None, items: int
) -> tuple[list[Thread], int | None]:
    """The open items that were seen, and the number of open issues."""
    seen = [thread for thread in listing.items if thread.is_open]
    if issues is not None and items > FEW_OPEN_ITEMS:
        return seen, issues
    try:
        if len(seen) < items:
            if items > max(forge.page_size.values()):
                return seen, forge.open_issue_count()
            seen = forge.open_threads().items
    except Unavailable:
        return seen, None
    return seen, sum(not thread.is_pull for thread in seen)


class _Replies:
    """The first word from a maintainer on each of some threads."""

    def __init__(
        self, forge: Forge, threads: list[Thread], as_of: date, maintains: Callable[[Post], bool]
    ) -> None:
        self._as_of = as_of
        comments: Listing[Post] = Listing([], whole=False)
        commented = [thread.post.created.date() for thread in threads if thread.comments]
        if commented and forge.spare > 0:
            with suppress(Unavailable):
                comments = forge.comments(min(commented))
        self._whole = comments.whole
        self._read = Counter(comment.number for comment in comments.items)
        self._first: dict[int, datetime] = {}
        for comment in sorted(comments.items, key=lambda comment: comment.created):
            if maintains(comment) and not is_bot(comment.author):
                self._first.setdefault(comment.number, comment.created)

    def wait(self, thread: Thread) -> float | None:
        """The days until a reply or a merge, if one was seen."""
        moments = [each for each in (self._first.get(thread.post.number), thread.merged) if each]
        if not moments or min(moments).date() > self._as_of:
            return None
        return max((min(moments) - thread.post.created) / timedelta(days=1), 0)

    def ignored(self, thread: Thread) -> bool:
        """Whether it is certain that there was neither."""
        return self.wait(thread) is None and (
            self._whole or self._read[thread.post.number] >= thread.comments
        )
