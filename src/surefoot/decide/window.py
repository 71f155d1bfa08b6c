"""Keeping the history inside a model's context window."""

from surefoot.core.events import Trimmed
from surefoot.core.history import size_of
from surefoot.core.messages import Assistant, Message, Result, User
from surefoot.core.state import State
from surefoot.decide.rules import Rules

_FULL = 0.75  # The rest is for the reply.
_AFTER_TRIM = 0.6  # Of the room: a deep cut keeps trims rare, and each one voids the prompt cache.
_STUB = 200
_NOTE = 80


def fit(state: State, rules: Rules, window: int | None) -> Trimmed | None:
    """The trim that the next request needs, if any."""
    if window is None:
        return None
    size, tokens = state.measured
    fixed = len(rules.preamble)
    bytes_a_token = min(max((size + fixed) / tokens, 1.5), 3.5) if tokens else 3.0
    room = int(window * _FULL * bytes_a_token) - fixed
    return _trim(state, room) if 0 < room < state.history.size else None


def halve(state: State) -> Trimmed | None:
    """The trim to make when the server says that the prompt is too long after all."""
    return _trim(state, state.history.size // 2)


def _trim(state: State, room: int) -> Trimmed | None:
    """Shorten old results, then leave out old steps, and last shorten the newest results."""
    messages = state.history.messages
    sizes = [size_of(message) for message in messages]
    newest = max((i for i, m in enumerate(messages) if isinstance(m, Assistant)), default=len(messages))
    results = [(index, message) for index, message in enumerate(messages) if isinstance(message, Result)]
    total, target = state.history.size, room * _AFTER_TRIM
    shortened: dict[str, int] = {}
    dropped: list[int] = []

    def shorten(index: int, result: Result, keep: int) -> None:
        nonlocal total
        if len(result.text) > keep + 2 * _NOTE:
            saved = len(result.text[keep:].encode()) - _NOTE
            shortened[result.call.id] = keep
            sizes[index] -= saved
            total -= saved

    for index, result in results:
        if index < newest and total > target:
            shorten(index, result, _STUB)
    fresh = [(index, result) for index, result in results if index > newest]
    # One large new result is cut rather than let it push every earlier step out.
    excess = max(sum(sizes[index] for index, _ in fresh) - int(target * 0.75), 0)
    if total - excess > room * 0.9:
        for block in _old_blocks(messages, newest):
            if total - excess > target:
                dropped += block
                total -= sum(sizes[index] for index in block)
    if total > room and fresh:
        fresh_size = sum(sizes[index] for index, _ in fresh)
        share = max(fresh_size - (total - room), 0) // len(fresh)
        for index, result in fresh:
            shorten(index, result, max(share * len(result.text) // sizes[index] - 2 * _NOTE, _STUB))
    return Trimmed(shortened=shortened, dropped=sorted(dropped)) if shortened or dropped else None


def _old_blocks(messages: list[Message], newest: int) -> list[list[int]]:
    """What can be left out, oldest first. Calls stay with their results; the task and last message stay."""
    said = [i for i, m in enumerate(messages) if isinstance(m, User) and m.nudge is None]
    blocks: list[list[int]] = []
    for index, message in enumerate(messages[:newest]):
        if isinstance(message, Result):
            blocks[-1].append(index)
        elif index not in (said[0], said[-1]):
            blocks.append([index])
    return blocks
