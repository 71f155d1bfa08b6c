"""`File`: an image or a PDF in a conversation."""

import base64
import hashlib
import os
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from surefoot.core.errors import InputError

MAX_BYTES = 20_000_000
MAX_FILES = 100
PDF = "application/pdf"
_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    PDF: rb".{0,1024}%PDF-",
}
MEDIA_TYPES = frozenset(_SIGNATURES)
ReadFile = Callable[[str], bytes]
"""Gives a stored file's bytes by their digest, or raises `InputError`."""


class File:
    """A PNG, JPEG, GIF or WebP image, or a PDF. A tool may return one.

    Args:
        media_type: Such as `image/png`. If the bytes show another of these types, that one is used.
        name: What to call it in logs and errors.
    """

    def __init__(self, data: bytes, media_type: str, name: str = "") -> None:
        self._data, self.media_type, self.name = data, media_type, name

    @property
    def data(self) -> bytes:
        return self._data

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the bytes, in hex."""
        return hashlib.sha256(self.data).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and (self.digest, self.media_type) == (other.digest, other.media_type)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<File {label(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return File, (self.data, self.media_type, self.name)


class StoredFile(File):
    """A file that a journal names. Its bytes are read when they are first needed."""

    def __init__(self, entry: dict[str, Any], read: ReadFile | None) -> None:
        self.digest, self.media_type, self.name = entry["digest"], entry["media_type"], entry["name"]
        self._read = read

    @cached_property
    def data(self) -> bytes:
        assert self._read
        return self._read(self.digest)


def entry(file: File) -> dict[str, Any]:
    """A file as a journal names it."""
    return {"digest": file.digest, "media_type": file.media_type, "name": file.name}


def label(file: File) -> str:
    return f"{file.name} ({file.media_type})" if file.name else str(file.media_type)


def in_base64(file: File) -> str:
    return base64.b64encode(file.data).decode()


def data_url(file: File) -> str:
    return f"data:{file.media_type};base64,{in_base64(file)}"


def checked(given: object, place: str) -> File:
    """The file at a path, or a `File`, with the type that its bytes show. `place` names it in an error."""
    file = _read(given, place) if isinstance(given, str | os.PathLike) else given
    if not isinstance(file, File):
        raise InputError(f"{place} must be a path or a File(data, media_type), not {type(file).__name__}.")
    place += f" ({file.name!s:.200})" if file.name else ""
    if not isinstance(data := file.data, bytes | bytearray | memoryview):
        raise InputError(f"{place} must hold bytes, but its data is {type(data).__name__}.")
    if len(data) > MAX_BYTES:
        raise InputError(f"{place} is over the limit of {MAX_BYTES:,} bytes. Make it smaller.")
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return File(bytes(data), media_type, str(file.name or "")[:200])
    fault = "is not a PNG, JPEG, GIF, WebP or PDF file" if data else "is empty"
    raise InputError(f"{place} {fault}. Convert it, or send what it says as text.")


def _read(path: "str | os.PathLike[str]", place: str) -> File:
    try:
        if not os.path.isfile(whole := os.path.expanduser(path)):  # A pipe or a device might never end.
            raise InputError(f"{place}: there is no file at {os.fspath(path)!r:.200}. Check the path.")
        with open(whole, "rb") as file:
            return File(file.read(MAX_BYTES + 1), "", os.path.basename(whole))
    except OSError as error:
        raise InputError(f"{place}: {os.fspath(path)!r:.200} cannot be read: {error.strerror}.") from None
