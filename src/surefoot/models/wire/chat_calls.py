"""Tool calls from the fragments of a Chat Completions stream, however a server cuts and labels them."""

from dataclasses import dataclass, field
from typing import Any

from surefoot.models.wire.failures import BadStream
from surefoot.models.wire.stream import parse_json

MAX_CALLS = 1_000


@dataclass
class PartialCall:
    id: Any
    name: str = ""
    pieces: list[Any] = field(default_factory=list)
    extra: Any = None  # Gemini's thought signature.

    @property
    def arguments(self) -> Any:
        """The pieces joined, or the last alone from a server that sends everything so far each time."""
        if not self.pieces:
            return ""
        first, last = self.pieces[0], self.pieces[-1]
        if not isinstance(last, str) or len(self.pieces) == 1:
            return last
        pieces = [piece for piece in self.pieces if piece != {}]
        joined = "".join(pieces[1:] if first == "{}" else pieces)
        resent = isinstance(first, str) and last.startswith(first) and _is_object(last)
        return last if resent and not _is_object(joined) else joined


class ChatCalls:
    """The calls of one reply, in order."""

    def __init__(self) -> None:
        self.calls: list[PartialCall] = []
        self._by_index: dict[Any, PartialCall] = {}

    def add(self, fragments: list[dict[str, Any]], whole: bool) -> None:
        """Take the `tool_calls` of a delta or, if `whole`, of a finished message."""
        for fragment in fragments:
            function = fragment.get("function") or fragment
            name, piece = function.get("name") or "", function.get("arguments")
            index, call_id = fragment.get("index"), fragment.get("id")
            call = None if whole else self._continued(index, call_id, name, piece)
            if call is None:
                call = self._start(call_id)
            self._by_index[index] = call
            call.id = call.id or call_id
            call.name = name if name.startswith(call.name) else call.name + name
            call.extra = fragment.get("extra_content") or call.extra
            if piece not in (None, ""):
                call.pieces.append(piece)

    def _start(self, call_id: Any) -> PartialCall:
        if len(self.calls) == MAX_CALLS:
            raise BadStream(f"sent over {MAX_CALLS:,} calls in one reply. Try another model.", "garbled")
        self.calls.append(PartialCall(call_id))
        return self.calls[-1]

    def _continued(self, index: Any, call_id: Any, name: str, piece: Any) -> PartialCall | None:
        """The call that a fragment belongs to. Indexes may be missing or all 0, and ids missing or reused."""
        call = self._by_index.get(index)
        if call_id and call and call.id != call_id:
            same_id = next((other for other in reversed(self.calls) if other.id == call_id), None)
            # Some servers mint an id for every fragment, so only a name starts a call.
            if same_id or (name and call.id):
                call = same_id
        if call is None:
            # Others count fragments, not calls, in the index.
            return self.calls[-1] if self.calls and not (name or call_id) else None
        if not (name and call.name and call.pieces):
            return call
        if name != call.name:
            return None
        opens = not piece or isinstance(piece, dict) or piece.startswith("{")
        if not opens or not _is_object(so_far := call.arguments):
            return call
        is_echo = not piece or piece == so_far
        return call if so_far in ("{}", {}) or (is_echo and (call_id or index is not None)) else None


def _is_object(arguments: Any) -> bool:
    return isinstance(parse_json(arguments) if isinstance(arguments, str) else arguments, dict)
