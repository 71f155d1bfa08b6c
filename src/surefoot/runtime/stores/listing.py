"""What runs are listed by, and what a list of them holds."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, get_args

from surefoot.core.errors import InputError
from surefoot.core.events import Record, RunResumed, RunStarted, RunStopped, Status
from surefoot.core.state import State

STATUSES: tuple[str, ...] = get_args(Status)
Moment = datetime | float | None


@dataclass(frozen=True)
class RunSummary:
    """One line of a list of runs.

    Attributes:
        status: That of the `Run`, or `damaged` where its journal cannot be read.
        updated: When it last changed, in Unix time.
    """

    id: str
    status: Status | str
    updated: float
    question: str
    cost_usd: float | None

    @property
    def cursor(self) -> str:
        """Given as `after`, it lists the runs that follow this one."""
        return f"{self.updated!r}:{self.id}"


@dataclass(frozen=True, repr=False, eq=False)
class Label:
    """How a run stands after a record. A `status` or `start` of None leaves those as they were."""

    cost_usd: float | None
    status: Status | None = None
    start: RunStarted | None = None


def label_after(record: Record, before: State) -> Label:
    if isinstance(record, RunStarted):
        return Label(0.0, "running", record)
    if isinstance(record, RunStopped):
        return Label(record.cost_usd, record.status)
    return Label(before.cost_usd, "running" if isinstance(record, RunResumed) else None)


def tags(meta: Mapping[Any, Any]) -> set[str]:
    """The pairs of a `meta` as text. A number matches its digits, since a command line has only text."""

    def text(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, sort_keys=True)

    return {json.dumps([key, text(value)]) for key, value in json.loads(json.dumps(dict(meta))).items()}


@dataclass(frozen=True)
class Query:
    """Which runs to list. They are in the order of `(updated, id)`, from the highest."""

    status: str | None = None
    tags: set[str] = field(default_factory=set)
    since: float = -math.inf
    below: tuple[float, str] = (math.inf, "")
    prefix: str = ""

    @classmethod
    def checked(
        cls,
        status: str | None = None,
        meta: Mapping[str, Any] | None = None,
        since: Moment = None,
        before: Moment = None,
        after: str | None = None,
    ) -> Self:
        if status is not None and status not in STATUSES:
            raise InputError(f"status must be one of {', '.join(STATUSES)}, not {status!r:.60}.")
        try:
            wanted = tags(meta or {})
        except (TypeError, ValueError) as error:
            raise InputError(f"meta must be a mapping of JSON values: {error}.") from None
        below = min((_seconds("before", before, math.inf), ""), _position(after))
        return cls(status, wanted, _seconds("since", since, -math.inf), below)

    def may_match(self, updated: float, run_id: str) -> bool:
        """As far as can be told without the run's journal."""
        return updated >= self.since and (updated, run_id) < self.below and run_id.startswith(self.prefix)


def _seconds(name: str, moment: Moment, default: float) -> float:
    if isinstance(moment, datetime):
        return moment.timestamp()
    if moment is not None and not (isinstance(moment, int | float) and math.isfinite(moment)):
        raise InputError(f"{name} must be a datetime or a Unix time, not {moment!r:.60}.")
    return default if moment is None else float(moment)


def _position(cursor: str | None) -> tuple[float, str]:
    if cursor is None:
        return math.inf, ""
    updated, _, run_id = str(cursor).partition(":")
    is_number = updated.isascii() and updated.replace(".", "", 1).isdigit()
    if not (is_number and run_id and run_id.isascii() and run_id.isprintable()):
        raise InputError(f"after must be the cursor of the last run of a page, not {cursor!r:.60}.")
    return float(updated), run_id
