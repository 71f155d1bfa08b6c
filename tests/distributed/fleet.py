"""Real `surefoot worker` processes."""

import os
import subprocess
import sys
from pathlib import Path

from servers import until

from surefoot.temporal import Client

SHOP = Path(__file__).with_name("shop.py")


class Fleet:
    def __init__(self, folder, store, temporal, queue=None):
        self.folder, self.store, self.temporal = Path(folder), store, temporal
        self.queue, self.workers = queue or os.urandom(4).hex(), []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for worker in self.workers:
            worker.kill()
            worker.wait()

    def add(self, file=SHOP):
        command = [sys.executable, "-m", "surefoot", "worker", file]
        places = {"SUREFOOT_STORE": self.store, "TEMPORAL_ADDRESS": self.temporal.address}
        log = self.folder / f"worker-{len(self.workers)}.log"
        with open(log, "w") as output:
            worker = subprocess.Popen(
                [*command, "--queue", self.queue],
                env=os.environ | places,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        self.workers.append(worker)
        until(lambda: "Serving" in log.read_text() or worker.poll() is not None)
        assert worker.poll() is None, log.read_text()
        return worker

    async def client(self):
        return await Client.connect(store=self.store, temporal=self.temporal.address, queue=self.queue)

    def effects(self):
        """The run, call, item and process of each."""
        path = self.folder / "effects"
        return [line.split() for line in path.read_text().splitlines()] if path.exists() else []

    def items(self):
        return [item for _, _, item, _ in self.effects()]

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("worker-*.log")))
