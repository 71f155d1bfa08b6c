"""What a run has to do next, worked out from its journal. This takes a small model through a long list."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from surefoot import Context, Due, Run
from surefoot.apps.chase.answers import answer
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.drafting import brief
from surefoot.apps.chase.meaning import kind_of
from surefoot.apps.chase.progress import FAILING, LISTING, drafts, get_draft, next_number, result_of, work_on
from surefoot.apps.chase.report import summary
from surefoot.apps.chase.scope import Scope, is_question, understand
from surefoot.apps.chase.text import name_key
from surefoot.apps.chase.track import Track
from surefoot.apps.chase.writing.wishes import promised_day

_BATCH = 10  # A step has a cost of its own, but so has each call for every other in its step.
_LIST = {"status": "overdue", "client": ""}


class Agenda:
    """`is_alone`: the agent has no other tools, so any question is about the invoices."""

    def __init__(self, desk: Desk, is_alone: bool = True) -> None:
        self._desk, self._is_alone = desk, is_alone
        self._track = lru_cache(maxsize=256)(lambda run_id, turn: Track(turn))
        self._understood: tuple[str, object, Scope | None] = ("", None, None)
        self._latest: Run | None = None

    def track(self, run: Run | Context) -> Track:
        if isinstance(run, Context):
            return self._track(run.run_id, len(run.messages))
        track = self._track(run.id, len(run.messages))
        track.follow(run)
        return track

    def scope(self, messages: Sequence[str]) -> Scope | None:
        message, book, scope = self._understood
        if messages and (message != messages[-1] or book is not self._desk.book):
            scope = understand(messages[-1], self._desk.book)
            self._understood = (messages[-1], self._desk.book, scope)
        return scope if messages else None

    def listing(self, run: Run) -> Due | None:
        scope, track = self.scope(run.messages), self.track(run)
        prompt = "Call list_invoices to see what is overdue."
        if scope is None:
            is_due = not track.tools_used and self._question(run)[0]
            return Due(prompt, _LIST, now=True, guided_only=True) if is_due else None
        is_listed = LISTING in run.state and run.state[LISTING]["turn"] == track.turn
        return None if scope.resend or is_listed or track.list_fault else Due(prompt, _LIST, now=True)

    def drafting(self, run: Run) -> Due | None:
        if self.listing(run):
            return None
        if revision := self._revision(run) or self._replacement(run):
            return revision
        waiting = self.track(run).waiting(run.state)
        if not waiting or (not self._desk.job.draft_first and self._unoffered(run)):
            return None
        return self._draft(run, waiting[0])

    def sending(self, run: Run) -> Due | None:
        self._latest = run
        if self._desk.job.draft_first and self.track(run).waiting(run.state):
            return None
        if not (number := self._unoffered(run)) or self.listing(run) or self.drafting(run):
            return None
        # A strong model may have been asked for a draft alone.
        free = self.scope(run.messages) is None and get_draft(run.state, number).author != "owner"
        prompt = f"Call send_email with draft_number {number}. The owner is asked first."
        return Due(prompt, {"draft_number": number}, now=True, guided_only=free)

    def calls_like(self, name: str, due: Due, most_waiting: int) -> list[Mapping[str, Any]]:
        """The arguments of a due call, and of those that can share its step, in the run last looked at."""
        run = self._latest
        assert run
        if name == "draft_email" and self._desk.job.draft_first:
            waiting = self.track(run).waiting(run.state)
            if waiting and waiting[0] == due.arguments["client"]:
                return list(map(_settled, islice(waiting, _BATCH)))
        if name != "send_email":
            return [due.arguments]
        first = get_draft(run.state, due.arguments["draft_number"])
        later = (get_draft(run.state, number) for number in range(first.number + 1, next_number(run.state)))
        alike = (
            draft
            for draft in later
            if (draft.unattended or not first.unattended) and self._is_unoffered(run, draft.number)
        )
        most = _BATCH if first.unattended else most_waiting
        return [{"draft_number": draft.number} for draft in (first, *islice(alike, most - 1))]

    def conclusion(self, run: Run) -> str | None:
        """The summary where chasing is all that was asked for, or the answer to a question."""
        track = self.track(run)
        if self.scope(run.messages):
            return track.list_fault or summary(run)
        is_ours, kind = self._question(run) if track.tools_used == {"list_invoices"} else (False, None)
        return track.list_fault or answer(self._desk, run.messages[-1], kind) if is_ours else None

    def _question(self, run: Run) -> tuple[bool, str | None]:
        """Whether code is to answer the message, and its kind if that is known."""
        if self._desk.job.no_model:
            return True, None
        if not is_question(run.messages[-1]):
            return False, None
        kind = kind_of(run.messages[-1], "question")
        return self._is_alone or kind is not None, kind

    def _unoffered(self, run: Run) -> int | None:
        """The draft that the owner is to see next. What can go unattended goes before the run waits."""
        track = self.track(run)

        def goes_alone(number: int) -> bool:
            return bool(get_draft(run.state, number).unattended) and self._is_unoffered(run, number)

        rewritten = (work_on(run.state, client).draft for client in track.reopened)
        return (
            (track.first(run.state, goes_alone, unattended=True) if self._desk.job.unattended else None)
            or next((number for number in rewritten if self._is_unoffered(run, number)), None)
            or track.first(run.state, lambda number: self._is_unoffered(run, number), unattended=False)
        )

    def _is_unoffered(self, run: Run, number: int) -> bool:
        work, result = (
            work_on(run.state, get_draft(run.state, number).client),
            result_of(run.state, number)[0],
        )
        if work.draft != number or number in self.track(run).offers:
            return False
        scope = self.scope(run.messages)
        is_kept = result == "not sent" and scope is not None and scope.resend
        return is_kept or (work.turn == len(run.messages) and not result and not work.failures)

    def _revision(self, run: Run) -> Due | None:
        """A draft to be written again: it failed the checks, its facts changed, or the owner asked."""
        track = self.track(run)
        for client in run.state.get(FAILING, ()):
            if (work := work_on(run.state, client)).turn == track.turn and work.failures:
                return self._draft(run, client)
        for client in list(track.reopened):
            work = work_on(run.state, client)
            is_outdated = result_of(run.state, work.draft)[0] == "outdated" and work.answered != work.draft
            if track.wish(run.state, client) or (is_outdated and self._can_redraft(run, client)):
                return self._draft(run, client)
            if not self._is_unoffered(run, work.draft):
                del track.reopened[client]
        return None

    def _can_redraft(self, run: Run, client: str) -> bool:
        written = get_draft(run.state, work_on(run.state, client).draft).written
        invoices = self._desk.account(name_key(client)).invoices
        return bool(invoices) and not any(self._desk.superseded(invoice, written) for invoice in invoices)

    def _replacement(self, run: Run) -> Due | None:
        """Outside a plain request, a small model may have written a body. A template takes its place."""
        for draft in drafts(run) if self.scope(run.messages) is None else ():
            if draft.author == "model" and self._is_unoffered(run, draft.number):
                return Due(
                    "Call draft_email with no body.", _settled(draft.client), now=True, guided_only=True
                )
        return None

    def _draft(self, run: Run, client: str) -> Due:
        account, track = self._desk.account(name_key(client)), self.track(run)
        work, wish = work_on(run.state, client), track.wish(run.state, client)
        if not account.invoices:
            # The call records why the client is skipped.
            return Due(f"Call draft_email for {client}.", _settled(client), now=True, guided_only=True)
        if wish and promised_day(wish, account.as_of):
            return Due(
                f"Call draft_email for {client} with no body, to record the promise.",
                _settled(client),
                now=True,
            )
        prompt = brief(self._desk, account, run.state, self.scope(run.messages), wish)
        if work.failures and work.turn == track.turn:
            prompt += f" Your last try was refused. {work.complaint}"
        # A reason for a no need not be a request for another draft, and a strong model can tell.
        return Due(prompt, _settled(client), now=True, waivable=bool(wish) and not track.waiting(run.state))


def _settled(client: str) -> dict[str, str]:
    """These bind a small model, which so writes no word of a mail. A strong one is told only the prompt."""
    return {"client": client, "body": "", "subject": ""}
