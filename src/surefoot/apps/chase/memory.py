"""What the owner has told us once: the sender's details, addresses, holds and layouts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from pathlib import Path
from typing import Any

from surefoot import InputError
from surefoot.apps.chase.files import changing, write_whole
from surefoot.apps.chase.records import Choices

FORMAT = 1


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    user: str = ""
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class Sender:
    """What `--setup` stores. With no `smtp`, mail goes to the outbox."""

    name: str = ""
    address: str = ""
    signature: str = ""
    payment: str = ""
    smtp: Smtp | None = None


@dataclass
class Memory:
    sender: Sender = field(default_factory=Sender)
    contacts: dict[str, str] = field(default_factory=dict)  # By `name_key`.
    holds: dict[str, date | None] = field(
        default_factory=dict
    )  # A client or invoice, and the hold's last day.
    layouts: dict[str, Choices] = field(default_factory=dict)


def _path(home: Path) -> Path:
    return home / "chase" / "settings.json"


def recall(home: Path) -> Memory:
    return _read(_path(home))[0]


def _read(path: Path) -> tuple[Memory, dict[str, Any]]:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == FORMAT:
            return _parse(data), data
    except (FileNotFoundError, NotADirectoryError):
        return Memory(), {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        # Carrying on without the holds would chase people whom the owner has excused.
        raise InputError(f"Cannot read {path} ({error}). Mend it, or delete it to start afresh.") from error
    raise InputError(f"{path} has format {data['format']}, from a later surefoot. Upgrade surefoot.")


def _parse(data: dict[str, Any]) -> Memory:
    smtp = data["sender"]["smtp"]
    return Memory(
        _build(Sender, data["sender"] | {"smtp": _build(Smtp, smtp) if smtp else None}),
        dict(data["contacts"]),
        {name: date.fromisoformat(until) if until else None for name, until in data["holds"].items()},
        {layout: _build(Choices, choices) for layout, choices in data["layouts"].items()},
    )


def _build(kind: Any, data: dict[str, Any]) -> Any:
    return kind(**{each.name: data[each.name] for each in fields(kind) if each.name in data})


def _stored(value: Any, before: Any) -> Any:
    """A value as JSON, with the fields that a later version had given it."""
    before = before if isinstance(before, dict) else {}
    if is_dataclass(value):
        return before | _stored({each.name: getattr(value, each.name) for each in fields(value)}, before)
    if isinstance(value, dict):
        return {name: _stored(item, before.get(name)) for name, item in value.items()}
    return value.isoformat() if isinstance(value, date) else value


@contextmanager
def remembering(home: Path) -> Iterator[Memory]:
    """Change the memory, and store it."""
    with changing(path := _path(home)):
        memory, before = _read(path)
        yield memory
        write_whole(path, json.dumps({"format": FORMAT} | _stored(memory, before), indent=2).encode())
