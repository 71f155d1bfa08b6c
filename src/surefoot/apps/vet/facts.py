"""What is known of a project. Sources fill these in; the rubric and the report read them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

YEAR = 365
QUARTER = 90


class Unavailable(Exception):
    """A source could not be read. The message is a sentence with the cause and, if there is one, the fix."""


@contextmanager
def understood() -> Iterator[None]:
    """A server's reply can have any shape, and one that we cannot read is a source that failed."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise Unavailable("The server's reply was not in the form of its API. Check the address.") from error


def today() -> date:
    return datetime.now(UTC).date()


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def ago(days: int) -> str:
    return f"{counted(days, 'day')} ago" if days else "today"


def utc_day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


@dataclass(frozen=True, slots=True)
class Activity:
    """A history as of some day. A "commit" is one that is not a merge and is by a person.

    Args:
        first: The oldest day read, of a commit of any kind.
        whole: Nothing lies before `first`.
        capped: Some of the year lies before `first` and was not read, so its counts are lower bounds.
        by_month: The year's commits, by the first day of their month.
        regulars: The accounts that merge or commit often, and so speak for the project.
    """

    latest: date | None
    latest_url: str
    first: date
    whole: bool
    capped: bool
    by_month: dict[date, int]
    by_author: dict[str, int]
    by_bots: int
    regulars: frozenset[str]

    @property
    def count(self) -> int:
        return sum(self.by_month.values())


@dataclass(frozen=True, slots=True)
class Release:
    """`newest` is false if there may be a later one."""

    name: str
    day: date
    url: str = ""
    tag_only: bool = False
    newest: bool = True


@dataclass(frozen=True, slots=True)
class Tracker:
    """An issue tracker.

    Args:
        open_issues: Without pull requests.
        open_items: With them.
        long_ignored: Outsiders' open items that have waited over 90 days for a reply.
        reply_days: For each recent item from an outsider that got a reply or a merge, how long that took.
        unanswered: Such items that got neither.
        unread: Such items whose comments were not read.
        sampled: There are more such items than these.
    """

    url: str
    open_issues: int | None
    open_items: int
    long_ignored: int
    reply_days: tuple[float, ...]
    unanswered: int
    unread: int
    sampled: bool

    @property
    def outsiders(self) -> int:
        return len(self.reply_days) + self.unanswered + self.unread


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    text: str


@dataclass(slots=True)
class Facts:
    """Everything found out about one target.

    Args:
        target: As it was named.
        name: The repository that it led to.
        obstacle: Why it cannot be assessed.
        discontinued: The evidence that it is.
        home: The address of its real home, if this is a mirror or it has moved.
        moved: The words that say so.
        licence: The one that the forge finds in the repository.
        unknown: For each source that could not be read, why.
    """

    target: str
    as_of: date
    name: str = ""
    url: str = ""
    obstacle: str = ""
    discontinued: str = ""
    home: str = ""
    moved: str = ""
    licence: str = ""
    activity: Activity | None = None
    release: Release | None = None
    tracker: Tracker | None = None
    flags: list[str] = field(default_factory=list)
    unknown: dict[str, str] = field(default_factory=dict)

    @property
    def days_since_commit(self) -> int | None:
        return (self.as_of - self.activity.latest).days if self.activity and self.activity.latest else None

    @property
    def days_since_release(self) -> int | None:
        return (self.as_of - self.release.day).days if self.release else None
