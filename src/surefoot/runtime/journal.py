"""Writing a run's journal, in the one process that holds the run."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from surefoot.core.errors import JournalError, RunBusy
from surefoot.core.events import Record, RunResumed
from surefoot.core.files import File, entry
from surefoot.core.parsing import parse_record
from surefoot.runtime.runs import Runs, check_id
from surefoot.runtime.secrets import MARKER, Secrets
from surefoot.runtime.stores import Writer
from surefoot.runtime.stores.listing import label_after
from surefoot.text.patterns import lazy

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_LINE_BREAK = lazy("[\x85\u2028\u2029]")  # Valid in JSON, but many readers split lines there.
_SURROGATE = lazy("[\ud800-\udfff]")


class Journal:
    """A run's journal and the state that it folds to. They change together, through `append` alone."""

    def __init__(self, runs: Runs, run_id: str, secrets: Secrets) -> None:
        check_id(run_id)
        self.state = runs.new_state(run_id)
        self.runs, self.secrets = runs, secrets
        self.failure: JournalError | None = None  # What ended the run, if it or a sub-agent's went unstored.
        self._writer: Writer | None = None

    @property
    def writer(self) -> Writer:
        assert self._writer
        return self._writer

    def acquire(self, *, outwait: bool = False) -> Iterator[float]:
        """Take the run and load its state, yielding the pauses that the caller is to sleep.

        A short wait rides out a reader's look at the lock, or a cancelled run that is still closing. With
        `outwait`, it lasts until a dead writer's hold would have ended.
        """
        store, run_id = self.runs.store, self.state.run_id
        for pause in [0.02] * 5 + [0.1] * (4 + round(store.lease * 10) * outwait):
            self._writer = store.try_open(run_id)
            if self._writer:
                if store.exists(run_id):
                    _, self.state = self.runs.read(run_id)
                return
            yield pause
        hint = f" If its process has died, it is free within {store.lease:g} s." if store.lease else ""
        raise RunBusy(f"Run {run_id} is already running elsewhere. Wait for it, or stop it.{hint}")

    def append(self, record: Record) -> Record:
        """Store a record, then apply it. Returns it as it was stored."""
        line = _encode(record.to_dict())
        if self.secrets.may_be_in(line) or (not line.isascii() and _SURROGATE.search(line)):
            record = parse_record(self.secrets.hide(json.loads(line), self.state.run_id))
            line = _encode(record.to_dict())
        self.state.has_markers |= MARKER in line
        if not line.isascii():
            line = _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
        self.writer.append(line, label_after(record, self.state))
        self.state.apply(record)
        return record

    def keep(self, files: Sequence[File]) -> list[dict[str, Any]]:
        """Store files, ahead of the record that names them. Returns their entries for that record."""
        for file in files:
            self.writer.put_file(file.digest, file.data)
        return list(map(entry, files))

    def rewind(self, messages: int) -> None:
        """Take the state back to where the first `messages` of the person's had been dealt with."""
        records, _ = self.runs.read(self.state.run_id)
        later = [
            at for at, one in enumerate(records) if isinstance(one, RunResumed) and one.message is not None
        ]
        self.state = self.runs.new_state(self.state.run_id, records[: later[messages - 1]])

    def close(self) -> None:
        if self._writer:
            self._writer.close()
