"""The three tools. The model picks clients and writes words; facts and recipients come from the desk."""

from dataclasses import replace
from typing import Any, ClassVar

from surefoot import Call, Context, InputError, Run, Tool, ToolError
from surefoot.apps.chase import drafting, progress, review
from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.agenda import Agenda
from surefoot.apps.chase.delivery import deliver
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.listing import Status, listing
from surefoot.apps.chase.mail import NoLogin
from surefoot.apps.chase.progress import (
    DELIVERED,
    FAILING,
    LISTING,
    OUTBOX,
    PLANNED,
    UNASKED,
    Draft,
    Result,
    State,
    Work,
)
from surefoot.apps.chase.scope import Scope
from surefoot.apps.chase.text import count, listed, long_date, name_key, one_line, quoted
from surefoot.apps.chase.writing.checks import MAX_CHARACTERS, problems
from surefoot.apps.chase.writing.wishes import promised_day
from surefoot.apps.chase.writing.wording import Letter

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
    return Clerk(desk, Agenda(desk)).tools()


class Clerk:
    def __init__(self, desk: Desk, agenda: Agenda) -> None:
        # Before each call the loop searches what a tool can reach for SQLite connections, but not inside a
        # class. Through the invoices and the ledger, that search would grow with the number of clients.
        class Parts:
            own_desk, own_agenda = desk, agenda
            cleared: ClassVar[set[str]] = set()  # The calls that an approval in advance covers.

        self._parts = Parts

    @property
    def _desk(self) -> Desk:
        return self._parts.own_desk

    @property
    def _agenda(self) -> Agenda:
        return self._parts.own_agenda

    def tools(self) -> list[Tool]:
        agenda = self._agenda
        return [
            Tool(function=self.list_invoices, effect="read", timeout=300, due=agenda.listing),
            Tool(function=self.draft_email, effect="idempotent", due=agenda.drafting),
            Tool(
                function=self.send_email,
                approval=True,
                timeout=600,
                preview=self.preview,
                due=agenda.sending,
                conclude=agenda.conclusion,
            ),
        ]

    def list_invoices(self, context: Context, status: Status = "overdue", client: str = "") -> str:
        """List invoices with their balances, days overdue, and who owes the most.

        Args:
            status: Which invoices.
            client: Only this client's.
        """
        scope = self._agenda.scope(context.messages)
        try:
            self._desk.refresh()
            self._desk.reopen()
            text = listing(self._desk, status, client)
            if scope is None or scope.resend:
                return text
            if context.state.get(LISTING, {}).get("turn") != len(context.messages):
                _ = self._desk.writer  # A bad template is to show before any mail does.
                context.grant_steps(1)
                context.state[LISTING] = self._plan(scope, len(context.messages))
        except InputError as error:
            raise ToolError(str(error)) from error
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
            "lacks_pdfs": any(account.pdf_faults for account in accounts),
            "clear": [
                self._desk.account(key).client for key in sorted(scope.only - {a.key for a in accounts})
            ],
        }

    def _next(self, context: Context) -> str:
        if self._desk.job.no_model:
            return ""
        waiting = self._agenda.track(context).waiting(context.state)
        account = self._desk.account(name_key(waiting[0])) if waiting else None
        if account is None or not account.invoices:
            return ""
        brief = drafting.brief(self._desk, account, context.state, self._agenda.scope(context.messages))
        return f"\n{count(len(waiting), 'client')} to go.\n\nNext, with draft_email: {brief}"

    def draft_email(self, context: Context, client: str, body: str = "", subject: str = "") -> str:
        """Write one reminder for all of a client's overdue invoices. It sends nothing.

        Args:
            client: The client's name, or an invoice number.
            body: Under 100 words, with the invoice number, the balance with its currency and the due
                date, no other figure and no placeholder. The owner's signature is added. Leave it out
                for the owner's template.
            subject: Leave it out for the usual one.
        """
        account, turn = self._account(client, context), len(context.messages)
        wish, work = self._wish(context, account.client), progress.work_on(context.state, account.client)
        if work.versions < _PAID_VERSIONS and (account.invoices or work.turn != turn or wish):
            context.grant_steps(1)
        failures = work.failures if work.turn == turn else 0
        work = replace(work, turn=turn, failures=failures, left_out=account.left_out)
        if not account.invoices:
            queued = context.state.get(LISTING, {}).get("queue", {}).get(account.client, [])
            raise self._skip(context, work, account.why_not, [] if account.left_out else queued)
        numbers = [invoice.id for invoice in account.invoices]
        try:
            if wish and (day := promised_day(wish, account.as_of)):
                self._desk.remember_promise(account.client, day)
                reason = f"promised to pay by {long_date(day)}"
                context.state.update(progress.result_state(work.draft, "outdated", reason))
                raise self._skip(context, work, reason, numbers)
            stage = drafting.stage_of(
                self._desk, account, context.state, self._agenda.scope(context.messages), wish
            )
            is_written = body.strip() and drafting.may_write(self._desk, account, stage, wish)
            if wish and not (is_written or work.failures or drafting.steps_in(self._desk, wish)):
                raise self._skip(context, work, "the owner said no, and asked for no other tone", [])
            letter = Letter.parse(body[:MAX_CHARACTERS], account.client) if is_written else None
            return self._write(context, account, work, stage, letter, one_line(subject)[:200])
        except InputError as error:
            raise self._skip(
                context, replace(work, is_faulty=True), str(error).rstrip("."), numbers
            ) from error

    def _wish(self, context: Context, client: str) -> str | None:
        """What the owner said of this client's draft. To turn to a new client is to pass over the rest."""
        track = self._agenda.track(context)
        if wish := track.wish(context.state, client):
            return wish
        for other in () if progress.work_on(context.state, client).draft else track.reopened:
            if (
                track.wish(context.state, other)
                and not (work := progress.work_on(context.state, other)).failures
            ):
                context.state.update(replace(work, answered=work.draft).as_state())
        return None

    def _skip(self, context: Context, work: Work, reason: str, numbers: list[str]) -> ToolError:
        left_out = ({reason: numbers} if numbers else {}) | work.left_out
        context.state.update(replace(work, failures=0, left_out=left_out, answered=work.draft).as_state())
        return ToolError(f"{work.client} is not to be chased: {reason}.{self._next(context)}")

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

    def _write(
        self, context: Context, account: Account, work: Work, stage: str, letter: Letter | None, subject: str
    ) -> str:
        state, tries = context.state, work.failures + bool(letter)
        complaint = (
            " ".join(problems(subject, letter, account, self._desk.writer.ending(account))[:6])
            if letter
            else ""
        )
        failing = [client for client in state.get(FAILING, []) if client != work.client]
        if complaint and tries < MAX_TRIES:
            state.update(
                {
                    FAILING: [*failing, work.client],
                    **replace(work, failures=tries, complaint=complaint).as_state(),
                }
            )
            raise ToolError(f"No draft was saved (try {tries}). {complaint} Call draft_email again.")
        draft = drafting.new_draft(self._desk, account, state, stage, None if complaint else letter, subject)
        is_same = work.draft and progress.get_draft(state, work.draft).body == draft.body
        draft = replace(
            draft,
            tries=tries,
            remark=complaint or "No template goes further that way." * bool(is_same and not letter),
        )
        state.update({FAILING: failing, **work.as_state()})
        state.update(progress.with_draft(state, draft, len(context.messages)))
        if name := draft.unattended:
            state[PLANNED] = state.get(PLANNED, {}) | {name: state.get(PLANNED, {}).get(name, 0) + 1}
        if work.versions < _PAID_VERSIONS:
            context.grant_steps(2)
        origin = " Your tries failed the checks, so it is a template." if complaint else ""
        return (
            f"Draft {draft.number} to {draft.client} is saved, for {account.owed}.{origin} "
            f"Nothing is sent until you call send_email with draft_number {draft.number}."
        )

    def preview(self, call: Call, run: Run) -> str:
        draft = _sendable(run.state, call.arguments["draft_number"])
        earlier = self._agenda.track(run).offers.get(draft.number)
        if earlier and earlier.outcome == "denied":
            raise ToolError(f"The owner has said no to draft {draft.number}. Write a new draft, or go on.")
        if earlier and earlier.outcome == "ok":
            raise ToolError(f"Draft {draft.number} has gone already.")
        if draft.unattended:  # Whether the approval still holds is for `deliver` to say, under its lock.
            self._parts.cleared.add(call.id)
        return review.preview(self._desk, draft)

    def approve_in_advance(self, call: Call) -> bool | None:
        """The `on_approval` of an unattended run."""
        return call.id in self._parts.cleared or None

    def send_email(self, context: Context, draft_number: int) -> str:
        """Send a saved draft. The owner sees it first and may say no.

        Args:
            draft_number: The number that draft_email gave.
        """
        draft = _sendable(context.state, draft_number)
        result, detail = self._deliver(context, draft)
        context.state.update(progress.result_state(draft.number, result, detail))
        if result == "prepared":
            context.state[OUTBOX] = str(self._desk.outbox)
        if draft.author == "owner":
            context.grant_steps(2)
        report = _REPORTS[result].format(number=draft.number, detail=detail) + self._next(context)
        if result in DELIVERED:
            return report
        raise ToolError(report)

    def _deliver(self, context: Context, draft: Draft) -> tuple[Result, str]:
        track = self._agenda.track(context)
        # Servers lock an account after a few refused logins.
        if track.no_login:
            return "not sent", track.no_login
        try:
            result, detail = deliver(self._desk, draft, context.run_id)
        except InputError as error:
            track.no_login = str(error) if isinstance(error, NoLogin) else None
            return "not sent", str(error).rstrip(".")
        return result, detail + UNASKED * bool(draft.unattended and result in DELIVERED)


def _sendable(state: State, number: int) -> Draft:
    draft = progress.get_draft(state, number)
    result, detail = progress.result_of(state, number)
    if result in (*DELIVERED, "outdated"):
        raise ToolError(f"It cannot be sent again. {_REPORTS[result].format(number=number, detail=detail)}")
    if (latest := progress.work_on(state, draft.client).draft) != number:
        raise ToolError(f"Draft {number} has been replaced by draft {latest}.")
    return draft
