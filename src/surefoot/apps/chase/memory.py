"""What the owner has told us once: the sender's details, addresses, holds and layouts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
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
    path = _path(home)
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == FORMAT:
            return _parse(data)
    except (FileNotFoundError, NotADirectoryError):
        return Memory()
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        # Carrying on without the holds would chase people whom the owner has excused.
        raise InputError(f"Cannot read {path} ({error}). Mend it, or delete it to start afresh.") from error
    raise InputError(f"{path} has format {data['format']}, from a later surefoot. Upgrade surefoot.")


def _parse(data: dict[str, Any]) -> Memory:
    smtp = data["sender"]["smtp"]
    return Memory(
        Sender(**data["sender"] | {"smtp": Smtp(**smtp) if smtp else None}),
        dict(data["contacts"]),
        {name: date.fromisoformat(until) if until else None for name, until in data["holds"].items()},
        {layout: Choices(**choices) for layout, choices in data["layouts"].items()},
    )


@contextmanager
def remembering(home: Path) -> Iterator[Memory]:
    """Change the memory, and store it."""
    with changing(_path(home)):
        memory = recall(home)
        yield memory
        text = json.dumps({"format": FORMAT, **asdict(memory)}, indent=2, default=date.isoformat)
        write_whole(_path(home), text.encode())
