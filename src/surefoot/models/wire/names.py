"""Tool names as providers allow them, and back."""

import re
import zlib
from collections.abc import Iterable

_LONGEST = 64
_FORBIDDEN = re.compile(r"[^a-zA-Z0-9_-]")


class ToolNames:
    """A name that a provider would refuse gets a stand-in, which is the same in every request of a run."""

    def __init__(self, names: Iterable[str]) -> None:
        self._real = {name: name for name in names}
        self._sent: dict[str, str] = {}
        for name in list(self._real):
            self._real[self.sent(name)] = name

    def sent(self, name: str) -> str:
        if name not in self._sent:
            safe = _FORBIDDEN.sub("_", name) or "_"
            if len(safe) > _LONGEST or self._real.get(safe, name) != name:
                safe = f"{safe[: _LONGEST - 9]}_{zlib.crc32(name.encode(errors='replace')):08x}"
            self._sent[name] = safe
        return self._sent[name]

    def real(self, name: str) -> str:
        """The tool that a model means. Some leak their chat template's namespace or tokens into the name."""
        bare = name.partition("<|")[0].strip().removeprefix("functions.").removeprefix("default_api.")
        return self._real.get(name) or self._real.get(bare, name)
