"""The model's state after each system prompt, kept on disk: reading it back beats computing it again."""

import os
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from surefoot.core.errors import ModelError
from surefoot.models.embedded.cache import cache_folder, digest

LIMIT = 1024**3
"""The bytes that all saved states may take."""

_WORTH_RESTORING = 16  # Characters.

SlotAction = Callable[[str, str], Awaitable[object]]
"""Has the server `save` or `restore` its state, under a file name."""


class Prefixes:
    """The saved states of one model. Each is a `.state` file, beside a `.txt` file with its prompt.

    They only save time, so a failure to read or write one is passed over.
    """

    def __init__(self, model: Path, engine_version: str) -> None:
        facts = model.stat()
        self._owner = digest(f"{model} {facts.st_size} {facts.st_mtime_ns} {engine_version}")
        self.folder = cache_folder() / "prompts"
        self.held = ""  # The prompt that the server has read last.
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def has(self, prefix: str) -> bool:
        return self._state(prefix).exists()

    async def restore_nearest(self, prefix: str, act: SlotAction) -> None:
        """Bring back the state that shares most with `prefix`, if that beats the server's own."""

        def shared(text: str) -> int:
            pairs = enumerate(zip(text, prefix, strict=False))
            return next((at for at, (a, b) in pairs if a != b), min(len(text), len(prefix)))

        with suppress(OSError, UnicodeError):
            saved = [file.read_bytes().decode() for file in self.folder.glob(f"{self._owner}-*.txt")]
            nearest = max(saved, key=shared, default="")
            if shared(nearest) >= shared(self.held) + _WORTH_RESTORING:
                self.held = ""
                try:
                    await act("restore", self._state(nearest).name)
                    os.utime(self._state(nearest))
                except ModelError:
                    _remove(self._state(nearest))

    async def save(self, prefix: str, act: SlotAction) -> None:
        """Keep the server's state, which is that of `prefix`."""
        draft = self.folder / f"{uuid.uuid4().hex}.state"
        with suppress(OSError, ModelError):
            try:
                await act("save", draft.name)
                draft.replace(self._state(prefix)).with_suffix(".txt").write_bytes(prefix.encode())
            finally:
                draft.unlink(missing_ok=True)
            self._drop_oldest()

    def _state(self, prefix: str) -> Path:
        return self.folder / f"{self._owner}-{digest(prefix)}.state"

    def _drop_oldest(self) -> None:
        used = 0
        for state in sorted(self.folder.glob("*.state"), key=os.path.getmtime, reverse=True):
            used += state.stat().st_size
            if used > LIMIT:
                _remove(state)


def _remove(state: Path) -> None:
    state.with_suffix(".txt").unlink(missing_ok=True)
    state.unlink(missing_ok=True)
