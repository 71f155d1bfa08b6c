"""Tool calls from the fragments of a Chat Completions stream, however a server cuts and labels them."""

import json
from dataclasses import dataclass, field
from typing import Any

from surefoot.models.wire.failures import BadStream
from surefoot.models.wire.stream import parse_json

MAX_CALLS = 1_000
_LONGEST_NAME = 256
_MOST_PARSES = 20  # Parsing a call after each of its pieces would take quadratic time.


@dataclass(repr=False, eq=False)
class PartialCall:
    id: Any
    follows: str  # The name of the call that had the same index and id before it.
    name: str = ""
    pieces: list[Any] = field(default_factory=list)
    extra: Any = None  # Gemini's thought signature.
    parses: int = 0

    @property
    def arguments(self) -> str:
        """The pieces joined, or the last alone from a server that sends everything so far each time."""
        pieces = [piece if isinstance(piece, str) else json.dumps(piece) for piece in self.pieces]
        joined = "".join(pieces)
        if len(pieces) < 2 or _is_object(joined):
            return joined
        if pieces[-1].startswith(pieces[0]) and _is_object(pieces[-1]):
            return pieces[-1]
        # Some open or close every call with an empty object.
        bare = joined.removeprefix("{}").removesuffix("{}")
        return bare if _is_object(bare) else joined


class ChatCalls:
    """The calls of one reply, in order."""

    def __init__(self) -> None:
        self._calls: list[PartialCall] = []
        self._by_index: dict[Any, PartialCall] = {}

    @property
    def calls(self) -> list[PartialCall]:
        """Without blank entries, and names that were only repeated after their call's end."""
        return [call for call in self._calls if call.pieces or (call.name and call.name != call.follows)]

    def add(self, fragments: list[dict[str, Any]], whole: bool) -> None:
        """Take the `tool_calls` of a delta or, if `whole`, of a finished message."""
        for fragment in fragments:
            function = fragment.get("function") or fragment
            name, piece = function.get("name") or "", function.get("arguments")
            index, call_id = fragment.get("index"), fragment.get("id")
            call = None if whole else self._continued(index, call_id, name, piece)
            if call is None:
                call = self._start(call_id, None if whole else self._by_index.get(index))
            self._by_index[index] = call
            call.id = call.id or call_id
            call.name = name if name.startswith(call.name) else (call.name + name)[:_LONGEST_NAME]
            call.extra = fragment.get("extra_content") or call.extra
            if piece not in (None, ""):
                call.pieces.append(piece)

    def _start(self, call_id: Any, before: PartialCall | None) -> PartialCall:
        if len(self._calls) == MAX_CALLS:
            raise BadStream(f"sent over {MAX_CALLS:,} calls in one reply. Try another model.", "garbled")
        self._calls.append(
            PartialCall(call_id, before.name if before and call_id in (None, "", before.id) else "")
        )
        return self._calls[-1]

    def _continued(self, index: Any, call_id: Any, name: str, piece: Any) -> PartialCall | None:
        """The call that a fragment belongs to. Indexes may be missing or all 0, and ids missing or reused."""
        call = self._by_index.get(index)
        if call_id and call and call.id != call_id:
            same_id = next((other for other in reversed(self._calls) if other.id == call_id), None)
            # Some servers mint an id for every fragment, so only a name starts a call.
            if same_id or (name and call.id):
                call = same_id
        if call is None:
            # Others count fragments, not calls, in the index.
            return self._calls[-1] if self._calls and not (name or call_id) else None
        if not (name and call.name and call.pieces):
            return call
        if name != call.name:
            return None
        opens = not piece or str(piece).startswith("{")
        if not (opens and str(call.pieces[-1]).rstrip().endswith("}")):
            return call
        call.parses += 1
        if call.parses > _MOST_PARSES or not _is_object(so_far := call.arguments):
            return call
        is_echo = piece == so_far and (call_id or index is not None)
        return call if is_echo or so_far == "{}" else None


def _is_object(arguments: str) -> bool:
    return isinstance(parse_json(arguments), dict)
