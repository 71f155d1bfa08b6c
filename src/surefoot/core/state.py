"""The fold from a journal's records to the state of its run."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from surefoot.core import events
from surefoot.core.chat import Said
from surefoot.core.files import File, ReadFile, StoredFile
from surefoot.core.history import RESULT_LIMIT, History, cut
from surefoot.core.messages import Assistant, Effect, Message, NudgeKind, Result, ToolCall, Usage, User
from surefoot.core.run import Call, Run

_CONFIRMED = "The user confirmed that this call took effect. Its result was lost. Do not repeat it."
_in_order = json.JSONEncoder(sort_keys=True).encode
_OPENING = "(The conversation begins.)"
_UNKNOWN = "The run stopped during this call, so it may or may not have happened."


@dataclass(slots=True)
class Slot:
    """A call of the current step, and how far it has come."""

    request: ToolCall
    call: Call
    asked: bool = False
    approved: bool | None = None
    started: Effect | None = None
    needs_approval: bool | None = None  # What its tool's `approval` function said.
    child_stop: events.ChildStopped | None = None  # How its sub-agent stopped, until the run is resumed.
    child_began: bool = False
    child_totals: tuple[Usage, float] = (Usage(), 0.0)  # What has been counted of that one's spending.

    @property
    def open(self) -> bool:
        return self.call.outcome in ("pending", "unknown")

    @property
    def undecided(self) -> bool:
        return self.call.outcome == "pending" and self.asked and self.approved is None


@dataclass
class Budget:
    """What has been used since the person's last message, or since a resume renewed the limits."""

    began: float = 0.0  # The run's seconds at that moment.
    steps: int = 0
    granted_steps: int = 0
    nudges: Counter[NudgeKind] = field(default_factory=Counter)
    seen: set[tuple[object, ...]] = field(default_factory=set)
    stale_steps: int = 0  # Steps in a row that only repeated earlier calls, with the same results.


class State:
    """A run, as its records so far make it. Applying one does not get slower as the run grows."""

    def __init__(
        self, run_id: str, records: Iterable[events.Record] = (), read_file: ReadFile | None = None
    ) -> None:
        self.run_id, self._read_file = run_id, read_file
        self.start: events.RunStarted | None = None
        self.stop: events.RunStopped | None = None
        self.today = self.setup = self.instructions = ""
        self.said = Said()
        self.attached: list[list[str]] = []  # The digests of the files of each message in `said`.
        self.has_files = False
        self.earlier_said: list[str] = []  # These two come from a given history.
        self.earlier_calls: list[Call] = []
        self.queued: list[User] = []  # Messages that wait for the current step's results.
        self.history = History()
        self.calls: list[Call] = []
        self.shown: dict[str, int] = {}  # By call id, where that is not `RESULT_LIMIT`.
        self.said.calls, self.said.shown = self.calls, self.shown
        self.first_call = 0  # Where the calls since the person's last message begin.
        self.slots: dict[str, Slot] = {}
        self.reply: events.ModelReplied | None = None  # The last turn, until something else is said.
        self.second_chance = False  # The run has been resumed after that turn stopped it.
        self.measured = (0, 0)  # The history's bytes at the last turn, and the tokens counted for them.
        self.data: dict[str, Any] = {}
        self.memo: dict[str, Any] = {}
        self.computed: list[str] = []  # What a guide has worked out from results.
        self.consulted: events.ToolsConsulted | None = None  # These two hold until something happens.
        self.checked: events.AnswerChecked | None = None
        self.message_ids: dict[str, int] = {}  # Each one's place in `said`.
        self.has_markers = False  # Some text stands for a secret.
        self.has_blanks = False  # A secret has been taken out of a result.
        self.escalated = False
        self.budget = Budget()
        self.steps = 0
        self.usage = Usage()
        self.known_cost = 0.0
        self.cost_is_known = True
        self.seconds = 0.0
        for record in records:
            self.apply(record)

    def apply(self, record: events.Record) -> None:
        if not isinstance(record, (events.Trimmed, events.AnswerChecked)):
            self.consulted = self.checked = None
        match record:
            case events.ModelReplied():
                self._replied(record)
            case events.CallStarted():
                slot = self.slots[record.call_id]
                slot.started, slot.call.arguments = record.effect, record.arguments
                slot.call.child = record.child
            case events.CallFinished():
                self._finished(record)
            case events.ToolsConsulted():
                self.consulted = record
            case events.AnswerChecked():
                self.checked = record
            case events.CallScreened():
                self.slots[record.call_id].needs_approval = record.needs_approval
            case events.ChildStopped():
                self._child_stopped(record)
            case events.ApprovalRequested():
                slot = self.slots[record.call_id]
                slot.asked, slot.approved = True, None
                slot.call.arguments, slot.call.preview = record.arguments, record.preview
            case events.Decided():
                slot = self.slots[record.call_id]
                slot.approved, slot.call.reason, slot.call.by = record.approved, record.reason, record.by
            case events.Resolved():
                call = self.slots[record.call_id].call
                call.outcome, call.result = ("ok", _CONFIRMED) if record.happened else ("pending", None)
                self._close_step()
            case events.Nudged():
                self.budget.nudges[record.kind] += 1
                self._add(User(record.text, record.kind))
                self.reply, self.slots = None, {}
            case events.Escalated():
                self.escalated, self.budget.stale_steps = True, 0
                self.budget.nudges.clear()
            case events.Trimmed():
                self.history.trim(record)
            case events.StateChanged():
                self.data.update(record.state)
            case events.RunStarted():
                self.start, self.today, self.setup = record, record.today, record.setup
                self.instructions = record.instructions
                self._recall(record.history)
                self._hear(record.question, record.today, record.files)
            case events.RunResumed():
                self._resumed(record)
            case events.RunStopped():
                self.stop, self.seconds = record, record.seconds

    def _add(self, message: Message) -> None:
        self.history.add(message)
        self.said.turns.append(message)

    def _files(self, entries: list[dict[str, Any]]) -> tuple[File, ...]:
        self.has_files |= bool(entries)
        return tuple(StoredFile(entry, self._read_file) for entry in entries) if entries else ()

    def _recall(self, history: list[dict[str, Any]]) -> None:
        calls: dict[str, ToolCall] = {}
        for item in history:
            text, files = item["text"], self._files(item.get("files", []))
            if item["role"] == "system":
                self.said.system.append(text)
            elif item["role"] == "user":
                self.earlier_said.append(text)
                self._add(User(text or "(See the file.)", files=files))
            elif item["role"] == "assistant":
                if not self.history.messages:  # Gemini and many chat templates demand the user's turn first.
                    self.history.add(User(_OPENING))
                calls = {
                    one["id"]: ToolCall(one["name"], one["arguments"], one["id"]) for one in item["calls"]
                }
                self._add(Assistant(text, tuple(calls.values())))
            else:
                call = calls[item["id"]]
                self.earlier_calls.append(Call(call.id, 0, call.name, call.object, text, item["outcome"]))
                self.shown[call.id] = len(text)
                self._add(Result(call, text, item["outcome"], files))

    def _hear(self, message: str, today: str, files: list[dict[str, Any]]) -> None:
        self.said.append(message)
        self.attached.append([file["digest"] for file in files])
        # The system prompt keeps the first day's date: changing it would void caches and signed thinking.
        text = message if today == self.today else f"{message}\n\n(Today's date is now {today}.)"
        self.queued.append(User(text, files=self._files(files)))
        self.today, self.budget = today, Budget(self.seconds)
        if not self.open_slots:
            self._deliver()

    def _deliver(self) -> None:
        for message in self.queued:
            self._add(message)
            self.reply, self.slots, self.first_call = None, {}, len(self.calls)
        self.queued = []

    def _resumed(self, record: events.RunResumed) -> None:
        if record.setup != self.setup:
            self.history.drop_thinking()
        if self.stop and self.stop.status == "limit":
            self.budget = Budget(self.seconds)
        elif self.stop and self.stop.status == "failed":
            self.budget.nudges.clear()
        self.second_chance |= self.stop is not None and self.stop.status in ("limit", "failed")
        self.stop, self.setup = None, record.setup
        if record.instructions is not None:
            self.instructions = record.instructions
        self._rescreen()
        for slot in self.slots.values():
            slot.child_stop = None
        if record.message_id is not None:
            self.message_ids[record.message_id] = len(self.said)
        if record.message is not None:
            self._hear(record.message, record.today, record.files)

    def _rescreen(self) -> None:
        """That a call needs no approval holds only until something may have changed."""
        for slot in self.slots.values():
            if slot.started != "idempotent":  # It may have taken effect, and so have changed the verdict.
                slot.needs_approval = slot.needs_approval or None

    def _child_stopped(self, stop: events.ChildStopped) -> None:
        slot = self.slots[stop.call_id]
        usage, cost = slot.child_totals
        slot.child_stop, slot.child_totals = stop, (stop.usage, stop.cost_usd or cost)
        slot.child_began |= stop.status != "failed" or stop.usage.total_tokens > 0
        self.usage += stop.usage - usage
        self.known_cost += slot.child_totals[1] - cost
        self.cost_is_known &= stop.cost_usd is not None

    def _replied(self, reply: events.ModelReplied) -> None:
        self.usage += reply.usage
        self.known_cost += reply.cost_usd or 0.0
        self.cost_is_known &= reply.cost_usd is not None
        self.seconds += reply.seconds
        self.reply, self.slots, self.second_chance = reply, {}, False
        self.memo.update(reply.memo)
        self.computed += [choice.text for choice in reply.choices if choice.kind == "computed"]
        if reply.handed_over:
            return
        self.steps = reply.step
        self.budget.steps += 1
        self.measured = (self.history.size, reply.usage.prompt_tokens)
        if reply.calls or reply.text.strip():
            self._add(Assistant(reply.text, reply.calls, reply.opaque))
        for request in reply.calls:
            call = Call(request.id, reply.step, request.name, request.object, recovered=request.recovered)
            self.calls.append(call)
            self.slots[call.id] = Slot(request, call)
        if reply.calls:
            self.budget.nudges["empty"] = self.budget.nudges["garbled"] = self.budget.nudges["due"] = 0

    def _finished(self, record: events.CallFinished) -> None:
        slot = self.slots[record.call_id]
        if slot.started not in (None, "read") or record.state or record.removed:
            self._rescreen()
        slot.started, slot.call.files = None, self._files(record.files)
        if record.shown:
            self.shown[record.call_id] = record.shown
        self.has_blanks |= record.blanked
        slot.call.outcome, slot.call.result, slot.call.seconds = record.outcome, record.result, record.seconds
        self.data.update(record.state)
        for key in record.removed:
            self.data.pop(key, None)
        self.budget.granted_steps += record.granted_steps
        self._close_step()

    def _close_step(self) -> None:
        """Results join the history together and in order, whatever order they came in."""
        if any(slot.open for slot in self.slots.values()):
            return
        made = set()
        for slot in self.slots.values():
            call = slot.call
            text = cut(call.result or "", self.shown.get(call.id, RESULT_LIMIT))
            self._add(Result(slot.request, text, call.outcome, call.files))
            made.add((call.name, _in_order(call.arguments), call.result, call.files))
        budget = self.budget
        if made <= budget.seen:
            budget.stale_steps += 1
        else:
            budget.stale_steps = budget.nudges["repeat"] = 0
        budget.seen |= made
        self._deliver()

    @property
    def open_slots(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.open]

    @property
    def conclusion(self) -> str | None:
        """The answer that a tool has written in code, if any."""
        return self.consulted.conclusion if self.consulted else None

    def chosen(self, kind: str) -> list[str]:
        """The guide's choices of one kind, on the last turn."""
        return [choice.text for choice in (self.reply.choices if self.reply else ()) if choice.kind == kind]

    @property
    def cost_usd(self) -> float | None:
        return round(self.known_cost, 12) if self.cost_is_known else None

    def lost_calls(self) -> list[events.Record]:
        """The records that mark unsafe calls as `unknown`, given that nothing is running them."""
        return [
            events.CallFinished(call_id=call_id, name=slot.call.name, outcome="unknown", result=_UNKNOWN)
            for call_id, slot in self.slots.items()
            if slot.started == "unsafe"
        ]

    def abandon(self) -> None:
        """Mark a run as `interrupted` that never stopped, and that nothing is running."""
        reason = "Its process ended before the run did."
        stop = events.RunStopped(
            run_id=self.run_id, status="interrupted", reason=reason, seconds=self.seconds
        )
        for record in [*self.lost_calls(), stop]:
            self.apply(record)

    def view(self) -> Run:
        stop = self.stop or events.RunStopped(run_id=self.run_id, status="running")
        return Run(
            id=self.run_id,
            status=stop.status,
            reason=stop.reason,
            question=self.start.question if self.start else "",
            answer=stop.answer,
            calls=self.calls,
            pending=[s.call for s in self.slots.values() if s.undecided or s.call.outcome == "unknown"],
            unsupported=stop.unsupported,
            assumed=stop.assumed,
            sources=stop.sources,
            incomplete=stop.incomplete,
            steps=self.steps,
            usage=self.usage,
            cost_usd=self.cost_usd,
            seconds=self.seconds,
            messages=self.said,
            state=self.data,
            meta=self.start.meta if self.start else {},
            parent=self.start.parent["run_id"] if self.start and self.start.parent else None,
            _first_call=self.first_call,
        )
