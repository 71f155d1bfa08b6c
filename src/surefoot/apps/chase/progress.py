"""What a run has journalled: the clients it listed, its drafts, and what came of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from surefoot import Call, Run, ToolError
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import fold, name_key

LISTING = "chase.listing"
OUTBOX = "chase.outbox"
FAILING = "chase.failing"  # The clients whose last body failed the checks.
PLANNED = "chase.planned"  # How many drafts are to go unattended, by template.
_COUNT = "chase.drafts"
State = Mapping[str, Any]
Author = Literal["model", "template", "owner"]
Result = Literal["sent", "prepared", "dry run", "not sent", "outdated"]
PARTLY = ", but the server refused "
UNASKED = ", as approved in advance"
DELIVERED = ("sent", "prepared", "dry run")


@dataclass(frozen=True)
class Draft:
    """A finished reminder. It never changes: an edit is a new draft.

    Attributes:
        facts: The balance and due date that it gives for each invoice, by number.
        tries: How many bodies the model wrote for it.
        remark: Why it is a template, or not the one that was asked for.
        attachments: The SHA-256 of each file, by path.
        written: The Unix time.
        counts_days: Its template gives the days overdue, so it is true only on `as_of`.
        unattended: The approval in advance that covers it. Otherwise `held_back` may say why none does.
        for_outbox: No server was set, so a yes to it is not a yes to sending.
    """

    number: int
    client: str
    to: str
    subject: str
    body: str
    facts: dict[str, str]
    author: Author
    tries: int
    as_of: str
    remark: str = ""
    stage: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""
    attachments: dict[str, str] = field(default_factory=dict)
    written: float = 0.0
    counts_days: bool = False
    unattended: str = ""
    held_back: str = ""
    for_outbox: bool = False

    @property
    def invoice_ids(self) -> list[str]:
        return list(self.facts)

    @property
    def key(self) -> str:
        return name_key(self.client)


def facts_of(invoices: Sequence[Invoice]) -> dict[str, str]:
    return {invoice.id: f"{invoice.balance}, due {invoice.due}" for invoice in invoices}


@dataclass(frozen=True)
class Work:
    """Where one client's reminder stands.

    Attributes:
        turn: How many messages the owner had sent when it was last worked on.
        draft: The number of the latest draft.
        versions: How many drafts there have been.
        failures: How many bodies have failed the checks since then, the last for `complaint`.
        left_out: The invoices that are not chased, by reason.
        answered: The last draft whose denial has been dealt with, though no new draft came of it.
        is_faulty: A template or an attachment kept the draft from being written.
    """

    client: str
    turn: int = 0
    draft: int = 0
    versions: int = 0
    failures: int = 0
    complaint: str = ""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    answered: int = 0
    is_faulty: bool = False

    def as_state(self) -> dict[str, Any]:
        return {f"chase.client.{name_key(self.client)}": dict(vars(self))}


def work_on(state: State, client: str) -> Work:
    # Earlier releases made the key with `fold`.
    stored = (state.get(f"chase.client.{key}") for key in (name_key(client), fold(client) or client))
    return Work(
        **next(
            (one for one in stored if one and name_key(one["client"]) == name_key(client)), {"client": client}
        )
    )


def all_work(state: State) -> list[Work]:
    clients = (state[name]["client"] for name in state if name.startswith("chase.client."))
    return list({name_key(client): work_on(state, client) for client in clients}.values())


def next_number(state: State) -> int:
    return int(state.get(_COUNT, 0)) + 1


def with_draft(state: State, draft: Draft, turn: int) -> dict[str, Any]:
    """The changes to the state that add a draft."""
    work = work_on(state, draft.client)
    work = replace(work, turn=turn, draft=draft.number, versions=work.versions + 1, failures=0, complaint="")
    return {_COUNT: draft.number, f"chase.draft.{draft.number}": dict(vars(draft)), **work.as_state()}


def get_draft(state: State, number: int) -> Draft:
    if f"chase.draft.{number}" not in state:
        last = next_number(state) - 1
        raise ToolError(
            f"There is no draft {number}. "
            + (f"The latest is {last}." if last else "Call draft_email first.")
        )
    return Draft(**state[f"chase.draft.{number}"])


def drafts(run: Run) -> list[Draft]:
    """Every draft of a run, in order."""
    return [get_draft(run.state, number) for number in range(1, next_number(run.state))]


def result_state(number: int, result: Result, detail: str) -> dict[str, Any]:
    return {f"chase.result.{number}": [result, detail]}


def result_of(state: State, number: int) -> tuple[str, str]:
    """What came of sending a draft, and the detail. Both are empty if it has not been tried."""
    result, detail = state.get(f"chase.result.{number}", ("", ""))
    return result, detail


def offered_number(call: Call) -> int | None:
    """The draft that a call of send_email is about."""
    number = str(call.arguments.get("draft_number"))
    return int(number) if call.name == "send_email" and number.isdecimal() and len(number) < 10 else None
