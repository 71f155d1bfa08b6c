"""Many runs on three workers, while workers are killed, paused and stopped, and both servers crash."""

import asyncio
import itertools
import json
import random
import signal
import time
from collections import Counter

from servers import sql

from surefoot import InputError, JournalError

PAUSE = 13  # Longer than a lease, so a paused worker's runs are taken over.
FAULTS = ("kill", "pause", "Postgres crash", "kill", "Temporal crash", "stop")


async def persist(action, *arguments, **options):
    """As a client does while the database is away."""
    for _ in range(60):
        try:
            return await action(*arguments, **options)
        except JournalError:
            await asyncio.sleep(0.5)
    raise AssertionError("the database did not come back")


class Chaos:
    """A quarter of the runs need an approval, a fifth go through a sub-agent, and a tenth get a follow-up."""

    def __init__(self, fleet, postgres, runs, at_once=60, gap=4.0):
        self.fleet, self.postgres, self.runs, self.gap = fleet, postgres, runs, gap
        self.room, self.chance = asyncio.Semaphore(at_once), random.Random(17)
        self.figures, self.wanted, self.seen, self.ended = Counter(), Counter(), {}, {}

    async def play(self):
        """Returns the figures. Until the faults are over, a call with an unknown outcome is left waiting."""
        began, self.live = time.monotonic(), [self.fleet.add() for _ in range(3)]
        self.client, self.is_calm = await self.fleet.client(), asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for number in range(self.runs):
                group.create_task(self.see_through(number))
            await self.strike()
            self.is_calm.set()
        self.check()
        return self.figures | Counter(seconds=round(time.monotonic() - began))

    async def strike(self):
        async with asyncio.TaskGroup() as paused:
            for count, fault in enumerate(itertools.cycle(FAULTS)):
                if len(self.ended) == self.runs and count >= len(FAULTS):
                    break
                await asyncio.sleep(self.chance.uniform(0.5, 1.5) * self.gap)
                self.figures[fault] += 1
                if fault.endswith("crash"):
                    server = self.postgres if fault.startswith("Postgres") else self.fleet.temporal
                    await asyncio.to_thread(server.crash)
                    await asyncio.sleep(1)
                    await asyncio.to_thread(server.start)
                    continue
                worker = self.live.pop(0)
                if fault == "pause":
                    paused.create_task(self.pause(worker))
                else:
                    worker.send_signal(signal.SIGKILL if fault == "kill" else signal.SIGTERM)
                    self.live.append(await asyncio.to_thread(self.fleet.add))

    async def pause(self, worker):
        worker.send_signal(signal.SIGSTOP)
        await asyncio.sleep(PAUSE)
        worker.send_signal(signal.SIGCONT)
        self.live.append(worker)

    async def see_through(self, number):
        run_id, client = f"r{number}", self.client
        agent = "desk" if number % 5 == 0 else "clerk"
        task = f"pay {run_id}a, {'refund' if number % 4 == 0 else 'pay'} {run_id}b"
        self.wanted.update([f"{run_id}a", f"{run_id}b"])
        async with self.room:
            await persist(client.start, agent, task, run_id, meta={"seconds": 0.4})
            run = await self.settle(run_id)
            if number % 10 == 1 and run.status == "answered":
                self.wanted[f"{run_id}c"] += 1
                await persist(client.resume, run_id, f"pay {run_id}c", message_id="more")
                run = await self.settle(run_id)
        self.ended[run_id] = run.status
        self.figures[f"runs {run.status}"] += 1
        assert run.status == "answered" or (run.status == "waiting" and run.pending), run
        await self.is_calm.wait()
        while run.pending:  # The person looks, and tells the truth.
            [lost] = run.pending
            happened = lost.arguments["item"] in self.fleet.items()
            self.figures["unknown calls that had happened" if happened else "unknown calls that had not"] += 1
            await client.resolve(run_id, lost.id, happened=happened)
            run = await self.settle(run_id)
        assert run.status == "answered", run

    async def settle(self, run_id):
        """Follow a run, and approve what it asks, until it ends or has a call with an unknown outcome."""

        async def follow():
            async for event in self.client.events(run_id, skip=len(seen)):
                seen.append(event.to_dict())
            return await self.client.get(run_id)

        seen = self.seen.setdefault(run_id, [])
        while (run := await persist(follow)).status == "running" or (
            run.status == "waiting" and not any(call.outcome == "unknown" for call in run.pending)
        ):
            try:
                await persist(self.client.approve if run.pending else self.client.resume, run_id)
            except InputError:  # Its reply was lost, or a dead worker's lease has yet to end.
                await asyncio.sleep(0.5)
        return run

    def check(self):
        journals = {}
        for run_id, seq, line in sql(self.fleet.store, "SELECT * FROM surefoot.records ORDER BY 1, 2"):
            journals.setdefault(run_id, []).append(json.loads(line))
            assert len(journals[run_id]) == seq, f"{run_id} has a gap"
        effects = Counter(self.fleet.items())
        assert effects == self.wanted, f"repeated: {effects - self.wanted}; missed: {self.wanted - effects}"
        for run_id, seen in self.seen.items():
            assert json.loads(json.dumps(seen)) == journals[run_id], f"{run_id} lost a record that was seen"
        for run_id, call_id, item, _ in self.fleet.effects():
            intents = [one["call_id"] for one in journals[run_id] if one["type"] == "call_started"]
            assert call_id in intents, f"{item} has no recorded intent"
        self.figures["effects"], self.figures["records"] = effects.total(), sum(map(len, journals.values()))
        self.figures["writers fenced"] = self.fleet.logs().count("was taken over")
