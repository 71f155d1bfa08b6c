"""`Context`: what a tool can know of the run that calls it."""

import copy
import json
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Any, Generic

from surefoot.core.generics import ReadDeps


class StateDraft(MutableMapping[str, Any]):
    """One call's view of the journalled state. Values are copied when read, so the run's own never change."""

    def __init__(self, base: Mapping[str, Any]) -> None:
        self._base = base
        self._touched: dict[str, Any] = {}
        self._removed: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        if key in self._removed:
            raise KeyError(key)
        if key not in self._touched:
            self._touched[key] = copy.deepcopy(self._base[key])
        return self._touched[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._removed.discard(key)
        self._touched[key] = value

    def __delitem__(self, key: str) -> None:
        self[key]
        del self._touched[key]
        self._removed.add(key)

    def __iter__(self) -> Iterator[str]:
        return (key for key in {**self._base, **self._touched} if key not in self._removed)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def changes(self) -> tuple[dict[str, Any], list[str]]:
        """The keys that were set, as they will read back from the journal, and those that were removed."""
        changed = {k: v for k, v in self._touched.items() if k not in self._base or self._base[k] != v}
        return json.loads(json.dumps(changed, allow_nan=False)) if changed else {}, sorted(self._removed)


class Context(Generic[ReadDeps]):
    """Annotate a tool's parameter with this type to be given one. The model never sees that parameter.

    Attributes:
        run_id: The run's id.
        call_id: Unique in the run, and the same when a call runs again: with `run_id`, an idempotency key.
        deps: What was passed to `run` or `resume`. It is never journalled.
        messages: What the person has said, from the question on.
        state: JSON values that last as long as the run. Changed keys are journalled with the call's result,
            if the tool returns or raises `ToolError`.
    """

    def __init__(
        self,
        *,
        run_id: str = "",
        call_id: str = "",
        deps: Any = None,
        state: Mapping[str, Any] | None = None,
        messages: Sequence[str] = (),
    ) -> None:
        self.run_id = run_id
        self.call_id = call_id
        self.deps: ReadDeps = deps
        self.messages = tuple(messages)
        self._draft = StateDraft(state or {})
        self.state: MutableMapping[str, Any] = self._draft
        self._granted_steps = 0

    def grant_steps(self, count: int) -> None:
        """Allow `count` more steps than `max_steps`, for real progress in a long job."""
        self._granted_steps += count
