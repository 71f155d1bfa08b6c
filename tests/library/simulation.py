"""Random runs, driven through random faults. `python tests/library/simulation.py 10000` checks that many.

With the URL of a database after the number, they are kept there. It empties that database's runs.

A client sends one to three messages, each of which has a model make some payments. It retries as a web client
does, and a person approves, denies and truthfully resolves. The model tries again whatever it is told failed.
In a third of the worlds a sub-agent makes the payments, and in half a function says which need approval.
"""

import asyncio
import errno
import os
import random
import sys
import tempfile
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from unittest.mock import patch

from surefoot import Agent, Context, InputError, JournalError, OutcomeUnknown, ToolError, tool
from surefoot.runtime.stores import files
from surefoot.testing import ModelError, ScriptedModel, call

FAULTY_TRIES, MOST_TRIES = 12, 60


class Killed(BaseException):
    pass


class World:
    """Its runs are in files."""

    def __init__(self, seed, store, faults):
        self.chance, self.store, self.faults = random.Random(seed), store, faults
        self.rate = self.chance.choice([0.02, 0.05, 0.15])
        self.effects, self.acted, self.approved, self.denied = Counter(), set(), set(), set()
        self.is_calm = self.is_dead = False
        self.durable, self.stored = {}, {}
        self.plans = [
            [
                (self.chance.choice(["pay", "refund", "look"]), f"{turn}{n}")
                for n in range(self.chance.randint(1, 4))
            ]
            for turn in "abc"[: self.chance.randint(1, 3)]
        ]
        self.at_once = self.chance.randint(1, 3)
        self.delegates, self.screens = seed % 3 == 2, seed % 2 == 1

    def strikes(self, fault):
        if hit := not (self.is_calm or self.is_dead) and self.chance.random() < self.rate:
            self.faults[fault] += 1
        return hit

    def may_die(self, fault):
        """A dead process writes nothing more, and does nothing more."""
        self.is_dead |= self.strikes(fault)
        if self.is_dead:
            raise Killed

    @contextmanager
    def faulty(self):
        with patch.object(files, "_private", self.open), patch.object(os, "fsync", self.sync):
            yield

    def open(self, path):
        """In place of opening a journal to add to it."""
        world, file = self, open(path, "ab", buffering=0)  # noqa: SIM115

        class Disk:
            fileno = file.fileno

            def __enter__(self):
                return self

            def __exit__(self, *_):
                file.close()

            def write(self, data):
                world.may_die("kill before a record")
                is_full = world.strikes("full disk")
                if is_full or world.strikes("kill inside a record"):
                    file.write(data[: world.chance.randrange(len(data))])
                    world.is_dead = not is_full
                    raise OSError(errno.ENOSPC, "No space left") if is_full else Killed
                file.write(data)
                if data.endswith(b"\n") and path.suffix == ".jsonl":
                    world.stored[path] = path.read_bytes()
                world.may_die("kill after a record")

        return Disk()

    def journals(self):
        return {path: path.read_bytes() for path in self.store.glob("runs/*.jsonl")}

    def sync(self, descriptor):
        self.may_die("kill before a sync")
        synced = os.fstat(descriptor)
        self.durable |= {p: data for p, data in self.journals().items() if os.path.samestat(p.stat(), synced)}

    async def act(self, item: str, context: Context):
        self.may_die("kill before acting")
        await self.stumble("before acting", ConnectionRefusedError(), ToolError("Try again."))
        self.effects[item] += 1
        self.acted.add((context.run_id, context.call_id))
        self.may_die("kill after acting")
        await self.stumble("after acting")
        return "Done."

    async def stumble(self, when, *others):
        await asyncio.sleep(0)
        if self.strikes(f"error or lost connection {when}"):
            raise self.chance.choice([TimeoutError(), ConnectionResetError(), OutcomeUnknown("?"), *others])
        if self.strikes(f"time-out {when}"):
            await asyncio.sleep(60)

    def lead(self, request):
        """The parent's model, which hands each message on."""
        self.may_die("kill in a request")
        if any(one.outcome == "ok" for one in request.calls):
            return "All done."
        return call("clerk", task="abc"[len(request.said) - 1])

    def reply(self, request):
        self.may_die("kill in a request")
        if self.strikes("provider's error"):
            return ModelError("Down.", self.chance.choice(["outage", "garbled", "fatal"]), retry_after=0)
        settled = {one.arguments["item"] for one in request.calls if one.outcome in ("ok", "denied")}
        turn = "abc".index(request.said[0]) if self.delegates else len(request.said) - 1
        left = [call(name, item=item) for name, item in self.plans[turn] if item not in settled]
        return left[: self.at_once] or "All done."

    @cached_property
    def tools(self):
        return [
            tool(self.act, name="pay", timeout=0.02),
            tool(self.act, name="refund", timeout=0.02, approval=(lambda *_: True) if self.screens else True),
            tool(lambda item: "Seen.", name="look", effect="read"),
        ]

    def agent(self):
        agent = Agent(ScriptedModel(self.reply), self.tools, store=self.store, max_steps=200)
        if self.delegates:
            return Agent(ScriptedModel(self.lead), [agent.as_tool("clerk", "Pays.")], store=self.store)
        return agent

    async def send(self, turn):
        agent = self.agent()
        with suppress(Killed):
            try:
                if turn:
                    return await agent.aresume("r", f"Message {turn}", message_id=f"m{turn}")
                return await agent.arun("Start", "r")
            except InputError as error:
                assert "already running" in str(error), error
        return None

    def decide(self, run):
        agent = self.agent()
        with suppress(Killed, InputError, JournalError):
            for one in run.pending:
                if one.outcome == "unknown":
                    owner = run.calls[-1].child if self.delegates else "r"
                    agent.resolve("r", one.id, happened=(owner, one.id.rpartition(".")[2]) in self.acted)
                elif (item := one.arguments["item"]) in self.approved or (
                    item not in self.denied and self.chance.random() < 0.7
                ):
                    self.approved.add(item)
                    agent.approve("r", one.id)
                else:
                    self.denied.add(item)
                    agent.deny("r", one.id)

    def restart(self):
        """After a kill, the machine may have lost all that was not synced."""
        was_dead, self.is_dead = self.is_dead, False
        journals = self.journals()
        assert all(journals[path].startswith(data) for path, data in self.stored.items()), "a record was lost"
        if was_dead and self.is_in_first_turn and journals and self.chance.random() < 0.3:
            self.faults["power cut"] += 1
            for path in sorted(journals, key=lambda path: path.stem != "r"):
                size, kept = len(journals[path]), self.durable.get(path, b"")
                os.truncate(path, self.chance.randint(min(len(kept), size), size))
                self.stored[path] = kept

    async def finish(self, turn):
        self.is_in_first_turn = not turn  # Later, a power cut could take back an answer that was given.
        for attempt in range(MOST_TRIES):
            self.is_calm = attempt >= FAULTY_TRIES
            senders = 1 + self.strikes("two resumers at once")
            run, *_ = await asyncio.gather(*(self.send(turn) for _ in range(senders)))
            is_lost = self.is_dead or self.strikes("retried request")
            self.restart()
            if run and run.status == "answered" and not is_lost:
                return
            if run and run.status == "limit":
                with suppress(Killed):
                    await self.agent().aresume("r")
            elif run and run.status == "waiting" and not is_lost:
                self.decide(run)
            self.restart()
        raise AssertionError("the run could not be ended")

    async def play(self):
        for turn in range(len(self.plans)):
            await self.finish(turn)
        steps = [step for plan in self.plans for step in plan]
        wanted = [
            item for name, item in steps if name == "pay" or (name == "refund" and item in self.approved)
        ]
        assert self.effects == Counter(wanted), "an effect was repeated, missed, or had no approval"
        assert len(self.agent().get("r").messages) == len(self.plans), "a message was repeated or lost"


class DatabaseWorld(World):
    """Its runs are in Postgres, and any statement that writes may fail, on either side of its commit."""

    @contextmanager
    def faulty(self):
        from surefoot.runtime.stores.postgres.database import Database

        self.sql = partial(run := Database.run, Database(self.store))
        self.sql("DELETE FROM surefoot.runs")

        def faulty(database, statement, *rest):
            if statement.startswith("SELECT") or threading.current_thread().name == "surefoot-leases":
                return run(database, statement, *rest)
            if self.is_dead or self.chance.random() < 0.25:  # At the full rate few runs would reach a tool.
                return strike(database, statement, *rest)
            return noted(database, statement, *rest)

        def noted(database, statement, values, *rest):
            if (rows := run(database, statement, values, *rest)) and "surefoot.records" in statement:
                self.stored[values["id"], values["last"]] = values["lines"][-1]
            return rows

        def strike(database, statement, *rest):
            self.may_die("kill before a statement")
            if self.strikes("database away"):
                raise JournalError("The database is away.")
            if self.strikes("lease lost by a live writer"):
                self.end_leases()
            rows = noted(database, statement, *rest)
            self.may_die("kill after a statement")
            if self.strikes("reply lost for good"):
                raise JournalError("The database is away.")
            return (
                run(database, statement, *rest) if self.strikes("reply lost, statement sent again") else rows
            )

        with patch.object(Database, "run", faulty):
            yield

    def end_leases(self):
        self.sql("UPDATE surefoot.runs SET held_until = 0 WHERE held_until IS NOT NULL")

    def restart(self):
        self.is_dead = False
        self.end_leases()
        kept = {(run_id, seq): line for run_id, seq, line in self.sql("SELECT * FROM surefoot.records")}
        assert self.stored.items() <= kept.items(), "a record was lost"


def simulate(seeds, database=None):
    """Returns how often each fault struck."""
    faults = Counter()
    for seed in seeds:
        with tempfile.TemporaryDirectory() as home:
            world = DatabaseWorld(seed, database, faults) if database else World(seed, Path(home), faults)
            with world.faulty():
                try:
                    asyncio.run(world.play())
                except BaseException as error:
                    error.add_note(f"The seed was {seed}.")
                    raise
    return faults


if __name__ == "__main__":
    struck = simulate(range(int(sys.argv[1])), *sys.argv[2:])
    print(
        *(f"{count:>7,} {fault}" for fault, count in struck.most_common()),
        f"{struck.total():>7,} in all",
        sep="\n",
    )
