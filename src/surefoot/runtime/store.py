"""The folder of journals: finding, reading and deleting runs."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from surefoot.core.errors import InputError
from surefoot.core.events import FORMAT, Record, RunStopped, Status, parse_record
from surefoot.core.run import Run
from surefoot.core.state import State
from surefoot.runtime.lock import RunLock

_RUN_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@+=-]{0,127}")
_SUFFIX = ".jsonl"


def default_home() -> Path:
    if home := os.environ.get("SUREFOOT_HOME"):
        return Path(home).expanduser()
    import platformdirs

    return platformdirs.user_data_path("surefoot", appauthor=False)


@dataclass(frozen=True)
class Summary:
    """One line of a list of runs. `status` is `damaged` where the journal cannot be read."""

    id: str
    status: Status | str
    updated: float
    question: str
    cost_usd: float | None
    meta: dict[str, object]


@dataclass(frozen=True)
class Contents:
    """What a journal holds. `torn` is the start of a last line that was never finished."""

    records: list[Record]
    state: State
    torn: bytes


class Store:
    """The runs under one home folder."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = (default_home() if home is None else Path(home).expanduser()).absolute()

    def path(self, run_id: str) -> Path:
        if not (isinstance(run_id, str) and _RUN_ID.fullmatch(run_id)):
            raise InputError(
                f"{run_id!r:.140} cannot be a run id. Use a string of up to 128 letters, digits and _ . -"
            )
        return self.home / "runs" / f"{run_id}{_SUFFIX}"

    def existing(self, run_id: str) -> Path:
        if not (path := self.path(run_id)).is_file():
            raise InputError(f'There is no run "{run_id}" in {self.home}. "surefoot runs" lists them.')
        return path

    def lock(self, run_id: str) -> RunLock:
        return RunLock(self.home / "locks" / self.path(run_id).stem)

    def recent(self) -> list[tuple[float, str]]:
        """Each run's time of last change and its id, newest first."""
        try:
            with os.scandir(self.home / "runs") as entries:
                runs = [
                    (e.stat().st_mtime, e.name[: -len(_SUFFIX)]) for e in entries if e.name.endswith(_SUFFIX)
                ]
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(runs, reverse=True)

    def find(self, name: str) -> str:
        """The id of the run that an id, a unique prefix of one, or `last` names."""
        if self.path(name).is_file():
            return name
        matches = [run_id for _, run_id in self.recent() if name == "last" or run_id.startswith(name)]
        if not matches:
            self.existing(name)
        if len(matches) > 1 and name != "last":
            raise InputError(f'"{name}" could be {", ".join(matches[:5])}. Type more of the id.')
        return matches[0]

    def read(self, run_id: str) -> Contents:
        """Replay a journal. Damage anywhere but in a torn last line is an `InputError`."""
        path = self.existing(run_id)
        records, state = [], State(run_id)
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    data = json.loads(line)
                    if number == 1 and data["format"] > FORMAT:
                        raise InputError(f"{path} is from a newer surefoot. Upgrade surefoot to open it.")
                    records.append(parse_record(data))
                    state.apply(records[-1])
                except InputError:
                    raise
                except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                    if not line.endswith(b"\n"):
                        return Contents(records, state, line)
                    raise InputError(
                        f"{path}, line {number} is damaged: it is not a journal record. The file is "
                        "unchanged; restore that line from a backup, or delete the run."
                    ) from None
        return Contents(records, state, b"")

    def get(self, run_id: str) -> Run:
        """A stored run. One that never stopped is `running` if a process holds it, else `interrupted`."""
        state = self.read(run_id).state
        if state.stop is None and not self.lock(run_id).is_held():
            state = self.read(run_id).state  # It may have stopped between the reading and the look.
            if state.stop is None:
                reason = "Its process ended before the run did."
                stop = RunStopped(run_id=run_id, status="interrupted", reason=reason, seconds=state.seconds)
                for record in [*state.lost_calls(), stop]:
                    state.apply(record)
        return state.view()

    def summaries(self, limit: int | None = None) -> list[Summary]:
        """The newest runs."""
        return [self._summary(run_id, updated) for updated, run_id in self.recent()[:limit]]

    def _summary(self, run_id: str, updated: float) -> Summary:
        try:
            run = self.get(run_id)
        except (InputError, OSError):
            return Summary(run_id, "damaged", updated, "", None, {})
        return Summary(run_id, run.status, updated, run.question, run.cost_usd, dict(run.meta))

    def delete(self, run_id: str) -> None:
        path, lock = self.existing(run_id), self.lock(run_id)
        if not lock.try_acquire():
            raise InputError(f"Run {run_id} is running, so it was not deleted. Stop it first.")
        try:
            path.unlink()
            path.with_suffix(".torn").unlink(missing_ok=True)
        finally:
            lock.release()
        lock.path.unlink(missing_ok=True)
