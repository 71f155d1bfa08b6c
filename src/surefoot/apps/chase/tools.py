"""The three tools. The model picks clients and writes words; facts and recipients come from the desk."""

from dataclasses import replace
from typing import Any

from surefoot import Call, Context, InputError, Run, Tool, ToolError
from surefoot.apps.chase import progress, review, wording
from surefoot.apps.chase.accounts import Account, Desk
from surefoot.apps.chase.agenda import Agenda
from surefoot.apps.chase.checks import MAX_CHARACTERS, problems
from surefoot.apps.chase.delivery import deliver
from surefoot.apps.chase.listing import Status, listing
from surefoot.apps.chase.progress import DELIVERED, LISTING, OUTBOX, Author, Draft, State, Work
from surefoot.apps.chase.scope import Scope
from surefoot.apps.chase.text import count, listed, name_key, one_line, quoted
from surefoot.apps.chase.wording import Letter

MAX_TRIES = 3
_PAID_VERSIONS = 10  # Past this many drafts for one client, a model is going round in circles.
_REPORTS = {
    "sent": "Draft {number} was sent {detail}.",
    "prepared": "Draft {number} is prepared in the outbox, not sent: nothing left this machine ({detail}).",
    "dry run": "Draft {number} was approved, but this is a dry run: {detail}.",
    "not sent": "Draft {number} was not sent: {detail}. The draft is kept.",
    "outdated": "Draft {number} was not sent: {detail}.",
}


def chase_tools(desk: Desk) -> list[Tool]:
    """list_invoices, draft_email and send_email, on one invoice file."""
    agenda = Agenda(desk)
    clerk = _Clerk(desk, agenda)
    return [
        Tool(function=clerk.list_invoices, effect="read", timeout=300, due=agenda.listing),
        Tool(function=clerk.draft_email, effect="idempotent", due=agenda.drafting),
        Tool(
            function=clerk.send_email,
            approval=True,
            timeout=600,
            preview=clerk.preview,
            due=agenda.sending,
            conclude=agenda.conclusion,
        ),
    ]


class _Clerk:
    def __init__(self, desk: Desk, agenda: Agenda) -> None:
        self._desk, self._agenda = desk, agenda

    def list_invoices(self, context: Context, status: Status = "overdue", client: str = "") -> str:
        """List invoices with their balances, days overdue, and who owes the most.

        Args:
            status: Which invoices.
            client: Only this client's.
        """
        try:
            self._desk.refresh()
        except InputError as error:
            raise ToolError(str(error)) from error
        text = listing(self._desk, status, client)
        if (scope := self._agenda.scope(context.messages)) is None or scope.resend:
            return text
        if context.state.get(LISTING, {}).get("turn") != len(context.messages):
            context.grant_steps(1)
            context.state[LISTING] = self._plan(scope, len(context.messages))
        skipped = [f"{name} ({'; '.join(why)})" for name, why in context.state[LISTING]["skipped"].items()]
        text += f"\nNot to be chased: {listed(skipped)}." if skipped else ""
        return f"{text}\nWhen every client is done, sum up in one paragraph.{self._next(context)}"

    def _plan(self, scope: Scope, turn: int) -> dict[str, Any]:
        accounts = [account for account in self._desk.accounts() if scope.covers(account.key)]
        unread = [
            row for row in self._desk.book.skipped if row.problem and scope.covers(name_key(row.client))
        ]
        return {
            "turn": turn,
            "queue": {a.client: [invoice.id for invoice in a.invoices] for a in accounts if a.invoices},
            "skipped": {a.client: a.left_out for a in accounts if a.left_out},
            "problems": [[row.client, str(row)] for row in unread],
            "clear": [
                self._desk.account(key).client for key in sorted(scope.only - {a.key for a in accounts})
            ],
        }

    def _next(self, context: Context) -> str:
        waiting = self._agenda.waiting_clients(context.state, len(context.messages))
        account = self._desk.account(name_key(waiting[0])) if waiting else None
        if account is None or not account.invoices:
            return ""
        return f"\n{count(len(waiting), 'client')} to go.\n\nNext, with draft_email: {wording.brief(account)}"

    def draft_email(self, context: Context, client: str, body: str, subject: str = "") -> str:
        """Write one reminder for all of a client's overdue invoices. It sends nothing.

        Args:
            client: The client's name, or an invoice number.
            body: Under 100 words, with the invoice number, the balance with its currency and the due
                date, no other figure and no placeholder. The owner's signature is added.
            subject: Leave it out for the usual one.
        """
        account, turn = self._account(client, context), len(context.messages)
        work = progress.work_on(context.state, account.client)
        if work.versions < _PAID_VERSIONS and (account.invoices or work.turn != turn):
            context.grant_steps(1)
        failures = work.failures if work.turn == turn else 0
        work = replace(work, turn=turn, failures=failures, left_out=account.left_out)
        if not account.invoices:
            gone = dict.fromkeys(
                [account.why_not], context.state.get(LISTING, {}).get("queue", {}).get(account.client, [])
            )
            context.state.update(replace(work, failures=0, left_out=account.left_out or gone).as_state())
            raise ToolError(f"{account.client} is not to be chased: {account.why_not}.{self._next(context)}")
        subject = one_line(subject)[:200]
        letter = Letter.parse(body[:MAX_CHARACTERS], account.client)
        complaint = " ".join(problems(subject, letter, account, wording.ending(self._desk.memory.sender))[:6])
        if complaint and work.failures + 1 < MAX_TRIES:
            context.state.update(replace(work, failures=work.failures + 1, complaint=complaint).as_state())
            raise ToolError(
                f"No draft was saved (try {work.failures + 1}). {complaint} Call draft_email again."
            )
        if complaint:
            subject, letter = "", Letter.parse(wording.template(account), account.client)
        context.state.update(work.as_state())
        return self._save(context, account, work, subject, letter, complaint)

    def _account(self, client: str, context: Context) -> Account:
        found = self._desk.book.find(client)
        if not found and client in context.state.get(LISTING, {}).get("queue", {}):
            return replace(self._desk.account(name_key(client)), client=client)  # Gone from the file since.
        if len(found) != 1:
            names = [self._desk.account(key).client for key in found[:6]] or [
                a.client for a in self._desk.accounts()
            ]
            cause = "More than one client matches" if found else "No client or invoice matches"
            raise ToolError(
                f"{cause} {quoted(client)}." + (f" Choose from {listed(names)}." if names else "")
            )
        account, scope = self._desk.account(found[0]), self._agenda.scope(context.messages)
        if scope and not scope.resend and not scope.covers(account.key):
            raise ToolError(f"The owner did not ask to chase {account.client}.")
        return account

    def _save(
        self, context: Context, account: Account, work: Work, subject: str, letter: Letter, complaint: str
    ) -> str:
        author: Author = "template" if complaint else "model"
        draft = Draft(
            number=progress.next_number(context.state),
            client=account.client,
            to=account.to,
            subject=subject or wording.subject_for(account),
            body=letter.complete(account, self._desk.memory.sender),
            facts=progress.facts_of(account.invoices),
            author=author,
            tries=work.failures + 1,
            as_of=account.as_of.isoformat(),
            remark=complaint,
        )
        context.state.update(progress.with_draft(context.state, draft, len(context.messages)))
        if work.versions < _PAID_VERSIONS:
            context.grant_steps(2)
        origin = " Your tries failed the checks, so it is a template." if complaint else ""
        return (
            f"Draft {draft.number} to {draft.client} is saved, for {account.owed}.{origin} "
            f"Nothing is sent until you call send_email with draft_number {draft.number}."
        )

    def preview(self, call: Call, run: Run) -> str:
        draft = _sendable(run.state, call.arguments["draft_number"])
        earlier = progress.offers([other for other in run.turn_calls if other.step < call.step]).get(
            draft.number
        )
        if earlier and earlier.outcome == "denied":
            raise ToolError(f"The owner has said no to draft {draft.number}. Write a new draft, or go on.")
        if earlier and earlier.outcome == "ok":
            raise ToolError(f"Draft {draft.number} has gone already.")
        return review.preview(self._desk, draft)

    def send_email(self, context: Context, draft_number: int) -> str:
        """Send a saved draft. The owner sees it first and may say no.

        Args:
            draft_number: The number that draft_email gave.
        """
        draft = _sendable(context.state, draft_number)
        try:
            result, detail = deliver(self._desk, draft, context.run_id)
        except InputError as error:
            result, detail = "not sent", str(error).rstrip(".")
        progress.record_result(context.state, draft.number, result, detail)
        if result == "prepared":
            context.state[OUTBOX] = str(self._desk.outbox)
        if draft.author == "owner":
            context.grant_steps(2)
        report = _REPORTS[result].format(number=draft.number, detail=detail) + self._next(context)
        if result in DELIVERED:
            return report
        raise ToolError(report)


def _sendable(state: State, number: int) -> Draft:
    draft = progress.get_draft(state, number)
    result, detail = progress.result_of(state, number)
    if result in (*DELIVERED, "outdated"):
        raise ToolError(f"It cannot be sent again. {_REPORTS[result].format(number=number, detail=detail)}")
    if (latest := progress.work_on(state, draft.client).draft) != number:
        raise ToolError(f"Draft {number} has been replaced by draft {latest}.")
    return draft
