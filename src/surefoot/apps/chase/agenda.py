"""What a run has to do next, worked out from its journal. This takes a small model through a long list."""

from collections.abc import Sequence
from itertools import takewhile

from surefoot import Call, Due, Run
from surefoot.apps.chase import wording
from surefoot.apps.chase.accounts import Desk
from surefoot.apps.chase.progress import LISTING, State, Work, all_work, get_draft, offers, result_of, work_on
from surefoot.apps.chase.report import summary
from surefoot.apps.chase.scope import Scope, understand
from surefoot.apps.chase.text import name_key


class Agenda:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def scope(self, messages: Sequence[str]) -> Scope | None:
        return understand(messages[-1], self._desk.book) if messages else None

    def listing(self, run: Run) -> Due | None:
        scope = self.scope(run.messages)
        if scope is None or scope.resend or _is_listed(run.state, len(run.messages)):
            return None
        if any(call.name == "list_invoices" and call.outcome == "miss" for call in run.turn_calls):
            return None
        return Due(
            "Call list_invoices to see what is overdue.", {"status": "overdue", "client": ""}, now=True
        )

    def drafting(self, run: Run) -> Due | None:
        if self.listing(run):
            return None
        if revision := self._revision(run):
            return revision
        return None if self._unoffered(run) and not self._desk.job.draft_first else self._first_draft(run)

    def sending(self, run: Run) -> Due | None:
        if self.listing(run) or self.drafting(run) or not (number := self._unoffered(run)):
            return None
        # A strong model may have been asked for a draft alone.
        free = self.scope(run.messages) is None and get_draft(run.state, number).author != "owner"
        prompt = f"Call send_email with draft_number {number}. The owner is asked first."
        return Due(prompt, {"draft_number": number}, now=True, guided_only=free)

    def conclusion(self, run: Run) -> str | None:
        """The summary, where chasing is all that was asked for."""
        failed = [c.result for c in run.turn_calls if c.name == "list_invoices" and c.outcome == "miss"]
        return (failed[0] if failed else summary(run)) if self.scope(run.messages) else None

    def waiting_clients(self, state: State, turn: int) -> list[str]:
        """The clients whom the owner asked to chase, and for whom nothing has been written."""
        queue = state[LISTING]["queue"] if _is_listed(state, turn) else {}
        return [client for client in queue if work_on(state, client).turn != turn]

    def _unoffered(self, run: Run) -> int | None:
        """The first draft that the owner has yet to see."""
        offered, scope = offers(run.turn_calls), self.scope(run.messages)
        for work in all_work(run.state):
            result = result_of(run.state, work.draft)[0]
            is_new = work.turn == len(run.messages) and not result and not work.failures
            is_kept = result == "not sent" and scope is not None and scope.resend
            if work.draft and work.draft not in offered and (is_new or is_kept):
                return work.draft
        return None

    def _first_draft(self, run: Run) -> Due | None:
        waiting = self.waiting_clients(run.state, len(run.messages))
        return self._draft(run, work_on(run.state, waiting[0])) if waiting else None

    def _revision(self, run: Run) -> Due | None:
        """A draft to be written again: it failed the checks, its facts changed, or the owner asked."""
        turn, offered = len(run.messages), offers(run.turn_calls)
        for work in all_work(run.state):
            offer = offered.get(work.draft)
            asked = (
                offer.reason if offer and offer.outcome == "denied" and _is_fresh(offer, run, work) else None
            )
            outdated = offer is not None and result_of(run.state, work.draft)[0] == "outdated"
            if (work.turn == turn and work.failures) or asked or (outdated and self._can_chase(work)):
                return self._draft(run, work, asked)
        return None

    def _can_chase(self, work: Work) -> bool:
        return bool(self._desk.account(name_key(work.client)).invoices)

    def _draft(self, run: Run, work: Work, asked: str | None = None) -> Due:
        account = self._desk.account(name_key(work.client))
        arguments = {"client": work.client, "subject": ""}
        if not account.invoices or _cannot_write(run.turn_calls):
            # With no body, the call records why the client is skipped, or leads on to the template.
            arguments["body"] = ""
        if not account.invoices:
            return Due(f"Call draft_email for {work.client}.", arguments, now=True, guided_only=True)
        prompt = wording.brief(account, asked)
        if work.failures and work.turn == len(run.messages):
            prompt += f" Your last try was refused. {work.complaint}"
        # A reason for a no need not be a request for another draft, and a strong model can tell.
        optional = bool(asked) and not self.waiting_clients(run.state, len(run.messages))
        return Due(prompt, arguments, now=True, waivable=optional)


def _is_listed(state: State, turn: int) -> bool:
    return LISTING in state and state[LISTING]["turn"] == turn


def _cannot_write(calls: Sequence[Call]) -> bool:
    """Whether the last bodies were cut off or malformed, and so never reached the checks."""
    tries = takewhile(lambda call: call.name == "draft_email" and call.outcome != "ok", reversed(calls))
    return sum(call.outcome in ("invalid", "skipped") for call in tries) >= 2


def _is_fresh(denial: Call, run: Run, work: Work) -> bool:
    """Whether the model has yet to move on from a denial."""
    later = (call for call in run.turn_calls if call.step > denial.step and call.name == "draft_email")
    return bool(work.failures) or not any(call.outcome in ("ok", "miss") for call in later)
