"""A run's place in its list of clients, kept so that a step costs the same however long the list is.

It is only a cache: all of it can be read from the journal again.
"""

from collections import deque
from collections.abc import Callable

from surefoot import Call, Run
from surefoot.apps.chase.progress import (
    LISTING,
    State,
    get_draft,
    next_number,
    offered_number,
    result_of,
    work_on,
)


class Track:
    """One turn of one run.

    Attributes:
        offers: The last finished call of send_email for each draft.
        reopened: The clients whose draft was denied or found outdated, and who may need another.
    """

    def __init__(self, turn: int) -> None:
        self.turn = turn
        self.offers: dict[int, Call] = {}
        self.reopened: dict[str, None] = {}
        self.list_fault: str | None = None
        self.no_login: str | None = None
        self.tools_used: set[str] = set()
        self._read: int | None = None
        self._queue: deque[str] | None = None
        self._passed = {False: 0, True: 0}

    def follow(self, run: Run) -> None:
        """Take in the calls that have finished since the last look."""
        if self._read is None:
            self._read = len(run.calls) - len(run.turn_calls)
        for call in run.calls[self._read :]:
            if call.outcome in ("pending", "unknown"):
                break
            self._read += 1
            self.tools_used.add(call.name)
            if call.name == "list_invoices" and call.outcome == "miss":
                self.list_fault = call.result
            if (number := offered_number(call)) and number < next_number(run.state):
                self.offers[number] = call
                if call.outcome == "denied" or result_of(run.state, number)[0] == "outdated":
                    self.reopened[get_draft(run.state, number).client] = None

    def waiting(self, state: State) -> deque[str]:
        """The clients whom the owner asked to chase, from the first for whom nothing has been written."""
        if self._queue is None:
            if LISTING not in state or state[LISTING]["turn"] != self.turn:
                return deque()
            self._queue = deque(state[LISTING]["queue"])
        while self._queue and work_on(state, self._queue[0]).turn == self.turn:
            self._queue.popleft()
        return self._queue

    def wish(self, state: State, client: str) -> str | None:
        """The reason for a no to a client's latest draft, until it has been dealt with."""
        work = work_on(state, client)
        offer = self.offers.get(work.draft)
        return offer.reason if offer and offer.outcome == "denied" and work.answered != work.draft else None

    def first(self, state: State, is_wanted: Callable[[int], bool], *, unattended: bool) -> int | None:
        """The first wanted draft. One that is not wanted never becomes so, and is not looked at again."""
        for number in range(self._passed[unattended] + 1, next_number(state)):
            if is_wanted(number):
                return number
            self._passed[unattended] = number
        return None
