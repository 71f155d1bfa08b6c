"""What the owner has told us once, and which exports have been seen."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from datetime import date
from pathlib import Path
from typing import Any

from surefoot import InputError
from surefoot.apps.chase.files import changing, write_whole
from surefoot.apps.chase.records import Choices

FORMAT = 1
_REQUIRED = {"sender", "smtp", "contacts", "holds", "layouts"}  # Other fields are written once they are set.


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


@dataclass(frozen=True)
class Preferences:
    """Each is a flag of the command. `file` may be a folder or a pattern."""

    file: str = ""
    contacts: str = ""
    outbox: str = ""
    pdfs: str = ""
    templates: str = ""
    language: str = "en"
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""
    pay_link: str = ""
    courtesy: int = 0
    max_age: int = 3
    no_model: bool = False
    token_command: str = ""


@dataclass(frozen=True)
class Client:
    name: str = ""
    address: str = ""
    language: str = ""
    cc: str = ""
    greeting: str = ""


@dataclass(frozen=True)
class Promise:
    """`invoices` are those that were overdue when it was made, if that is known."""

    day: date
    invoices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Allowance:
    """An approval in advance: of the template with this `digest`, up to an amount in each currency."""

    digest: str
    amounts: dict[str, str]
    count: int
    has_ended: bool = False


@dataclass(frozen=True)
class Export:
    """The Unix times at which a file was saved, and at which it was first read."""

    modified: float
    seen: float
    layout: str


@dataclass
class Memory:
    """All of `settings.json`.

    Attributes:
        contacts: Addresses that earlier releases stored, by `fold`.
        holds: A client or an invoice, and the hold's last day.
        held_addresses: The address of a client on hold, by which a respelled name is still known.
        clients: By `name_key`.
        allowances: By the template's name.
    """

    sender: Sender = field(default_factory=Sender)
    contacts: dict[str, str] = field(default_factory=dict)
    holds: dict[str, date | None] = field(default_factory=dict)
    layouts: dict[str, Choices] = field(default_factory=dict)
    preferences: Preferences = field(default_factory=Preferences)
    held_addresses: dict[str, str] = field(default_factory=dict)
    clients: dict[str, Client] = field(default_factory=dict)
    promises: dict[str, Promise] = field(default_factory=dict)
    allowances: dict[str, Allowance] = field(default_factory=dict)
    exports: dict[str, Export] = field(default_factory=dict)


def _path(home: Path) -> Path:
    return home / "chase" / "settings.json"


def recall(home: Path) -> Memory:
    return _read(_path(home))[0]


def stored_bytes(home: Path) -> bytes | None:
    """What tells whether `recall` would give anything new."""
    try:
        return _path(home).read_bytes()
    except OSError:
        return None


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
        _each(Choices, data["layouts"]),
        _build(Preferences, data.get("preferences", {})),
        dict(data.get("held_addresses", {})),
        _each(Client, data.get("clients", {})),
        {
            name: _build(Promise, promise | {"day": date.fromisoformat(promise["day"])})
            for name, promise in data.get("promises", {}).items()
        },
        _each(Allowance, data.get("allowances", {})),
        _each(Export, data.get("exports", {})),
    )


def _each(kind: Any, data: dict[str, Any]) -> dict[str, Any]:
    return {name: _build(kind, value) for name, value in data.items()}


def _build(kind: Any, data: dict[str, Any]) -> Any:
    for each in fields(kind):
        if each.type in (str, int) and not isinstance(data.get(each.name, each.type()), each.type):
            raise TypeError(f'"{each.name}" must be {"text" if each.type is str else "a whole number"}')
    return kind(**{each.name: data[each.name] for each in fields(kind) if each.name in data})


def _default(each: Field[Any]) -> Any:
    return each.default if each.default_factory is MISSING else each.default_factory()


def _stored(value: Any, before: Any) -> Any:
    """A value as JSON, with the fields that a later version had given it."""
    before = before if isinstance(before, dict) else {}
    if is_dataclass(value):
        own = {each.name: getattr(value, each.name) for each in fields(value)}
        unset = {each.name for each in fields(value) if own[each.name] == _default(each)} - _REQUIRED
        return before | _stored(
            {name: own[name] for name in own if name in before or name not in unset}, before
        )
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
