"""`Order`: what the caller asked for, checked before anything is stored."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files import MAX_FILES, File, checked

MAX_MESSAGE = 4_000_000
Files = Iterable[str | os.PathLike[str] | File] | None
History = Sequence[Any] | None
Meta = Mapping[str, Any] | None


@dataclass(frozen=True, repr=False, eq=False)
class Order:
    """A new run if there is a `question`, else a resume. `files` go with the question or the message."""

    run_id: str
    question: str | None = None
    message: str | None = None
    deps: Any = None
    meta: Meta = None
    message_id: str | None = None
    files: Sequence[File] = ()
    history: list[dict[str, Any]] = field(default_factory=list)
    history_files: Sequence[File] = ()
    claim: Callable[[], bool] | None = None  # A worker's. Once the run is held: was this order begun before?


def start(question: str, run_id: str | None, deps: Any, meta: Meta, history: History, files: Files) -> Order:
    _check_message(question or "")
    try:
        json.dumps(dict(meta or {}), allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"meta must hold JSON values only: {error}.") from None
    run_id = os.urandom(6).hex() if run_id is None else run_id
    if history is None:
        return Order(run_id, question, deps=deps, meta=meta, files=_read(files))
    from surefoot.runtime.histories import read_history

    turns, named = read_history(history)
    return Order(run_id, question, None, deps, meta, None, _read(files), turns, named)


def follow(run_id: str, message: str | None, deps: Any, message_id: str | None, files: Files) -> Order:
    if message_id is not None and not (isinstance(message_id, str) and 0 < len(message_id) <= 256):
        raise InputError(f"message_id must be text of up to 256 characters, not {message_id!r:.60}.")
    attached = _read(files)
    if message is not None:
        _check_message(message)
    elif message_id is not None:
        raise InputError("message_id names a message, but none was given. Pass one, or leave it out.")
    elif attached:
        raise InputError("files go with a message, but none was given. Pass one, or leave them out.")
    return Order(run_id, message=message, deps=deps, message_id=message_id, files=attached)


def _check_message(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"The question must be text, but got {type(text).__name__}.")
    if not text.strip():
        raise InputError("The question is empty. Say what the agent is to do.")
    if len(text) > MAX_MESSAGE:
        raise InputError(f"The question has {len(text):,} characters; the limit is {MAX_MESSAGE:,}.")


def _read(files: object) -> list[File]:
    if files is None:
        return []
    given = list(files) if isinstance(files, Iterable) and not isinstance(files, str | bytes) else [files]
    if len(given) > MAX_FILES:
        raise InputError(f"files has {len(given):,} items; the limit is {MAX_FILES} for one message.")
    return [checked(file, f"files[{index}]") for index, file in enumerate(given)]
