"""The usual notes, which `ask` and `chat` search when they are given no tools."""

import json
import uuid
from pathlib import Path
from typing import Any

from surefoot import InputError

FORMAT = 1
_NAME = "notes.json"


def recall(home: Path) -> list[str]:
    paths: list[str] = _stored(home)["paths"]
    return paths


def remember(home: Path, paths: list[str]) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = home / f".{uuid.uuid4().hex}.partial"
    draft.write_text(json.dumps(_stored(home) | {"paths": paths}, indent=2), "utf-8")
    draft.replace(home / _NAME)


def forget(home: Path) -> None:
    (home / _NAME).unlink(missing_ok=True)


def _stored(home: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads((home / _NAME).read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"{home / _NAME} is from a newer surefoot. Upgrade to read it.")
        if not isinstance(stored["paths"], list) or not all(isinstance(one, str) for one in stored["paths"]):
            raise TypeError
    except (FileNotFoundError, NotADirectoryError):
        return {"format": FORMAT, "paths": []}
    except (json.JSONDecodeError, UnicodeError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{home / _NAME} is damaged. Delete it, and run: surefoot notes --remember PATH"
        ) from None
    return stored
