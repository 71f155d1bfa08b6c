"""What a run did, from its journal alone and never from the model's words."""

from collections import Counter
from dataclasses import dataclass

from surefoot import Call, Run
from surefoot.apps.chase.progress import (
    DELIVERED,
    LISTING,
    PARTLY,
    UNASKED,
    Draft,
    all_work,
    drafts,
    offered_number,
    result_of,
)
from surefoot.apps.chase.text import count, listed, name_key

_PHRASES = {
    "sent": "Sent {reminders}, to {clients}.",
    "prepared": "Prepared {reminders} in the outbox, for {clients}; nothing left this machine.",
    "dry run": "You approved {reminders}, for {clients}, on a dry run: nothing was sent or recorded.",
    "unknown": "It is not known whether the mail to {clients} went.",
    "not sent": "Could not send to {clients}; the text is kept.",
    "declined": "You declined the mail to {clients}.",
    "waiting": "The mail to {clients} is waiting for you.",
    "skipped": "Skipped invoices of {clients}, for the reasons in the table.",
    "not reached": "Did not get to {clients}.",
}


@dataclass(frozen=True)
class Outcome:
    """A row of the closing table."""

    client: str
    invoices: list[str]
    result: str
    detail: str = ""


def outcomes(run: Run) -> list[Outcome]:
    """What was sent, declined and skipped."""
    listing = run.state.get(LISTING, {})
    works = {name_key(work.client): work for work in all_work(run.state)}
    offered = {offered_number(call): call for call in run.calls}
    rows = []
    for draft in drafts(run):
        row = _outcome(draft, run, offered.get(draft.number))
        if row.result in (*DELIVERED, "unknown") or works[draft.key].draft == draft.number:
            rows.append(row)
    skipped = listing.get("skipped", {}) | {w.client: w.left_out for w in works.values() if w.left_out}
    unreached = [(client, "not reached", "", ids) for client, ids in listing.get("queue", {}).items()]
    seen = {(name_key(row.client), number) for row in rows for number in row.invoices}
    others = [(client, "skipped", *pair) for client, reasons in skipped.items() for pair in reasons.items()]
    for client, result, detail, numbers in others + unreached:
        if fresh := [number for number in numbers if (name_key(client), number) not in seen]:
            rows.append(Outcome(client, fresh, result, detail))
            seen.update((name_key(client), number) for number in fresh)
    rows += [Outcome(client, [], "skipped", problem) for client, problem in listing.get("problems", [])]
    order = list(_PHRASES)
    return sorted(rows, key=lambda row: order.index(row.result))


def _outcome(draft: Draft, run: Run, offer: Call | None) -> Outcome:
    result, detail = result_of(run.state, draft.number)
    ended = offer.outcome if offer else "pending"
    if result == "outdated":
        result = "skipped"
    elif result == "prepared":
        detail = "in the outbox" + UNASKED * detail.endswith(UNASKED)
    elif ended == "denied" and offer:
        result, detail = "declined", offer.reason or ""
    elif ended == "unknown":
        result, detail = "unknown", "it was cut off while sending"
    elif ended == "ok" and result not in DELIVERED:
        result, detail = "sent", "as you confirmed"
    elif not result:
        result, detail = (
            ("not sent", offer.result or "") if offer and ended == "error" else ("waiting", draft.held_back)
        )
    label = "" if result == "skipped" else "your own words" if draft.author == "owner" else draft.stage
    return Outcome(draft.client, draft.invoice_ids, result, ": ".join(filter(None, (label, detail))))


def has_failed(run: Run) -> bool:
    """Whether a mail that should have gone did not, or did not reach everyone."""
    refused = any(row.result == "not sent" or PARTLY in row.detail for row in outcomes(run))
    return (
        refused
        or any(work.is_faulty for work in all_work(run.state))
        or bool(run.state.get(LISTING, {}).get("lacks_pdfs"))
    )


def summary(run: Run) -> str:
    """The outcomes, in one paragraph."""
    rows = outcomes(run)
    numbers = Counter(row.result for row in rows)
    sentences = []
    for result, phrase in _PHRASES.items():
        if clients := list(
            dict.fromkeys(row.client or "an unnamed client" for row in rows if row.result == result)
        ):
            sentences.append(
                phrase.format(reminders=count(numbers[result], "reminder"), clients=listed(clients))
            )
    if clear := run.state.get(LISTING, {}).get("clear"):
        sentences.append(f"Nothing is overdue from {listed(clear)}.")
    return " ".join(sentences).replace("..", ".") or "Nothing is overdue, so there is nobody to chase."
