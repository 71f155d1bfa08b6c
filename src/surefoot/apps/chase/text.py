"""Small helpers for the words that people type and read."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

# Not strftime: the screen is in English whatever the machine's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+", re.ASCII)
_ADDRESS = re.compile(r"[A-Za-z0-9_+'%&=#$!~^-]+(?:\.[A-Za-z0-9_+'%&=#$!~^-]+)*@(?P<domain>.+)")


def printable(text: str) -> str:
    """Drop control characters and colour codes, keeping line breaks."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    """Text that is safe in a mail header."""
    return " ".join((text if text.isascii() and text.isprintable() else printable(text)).split())


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, for matching what was typed against a list."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(re.findall(r"[^\W_]+", plain))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What two spellings of one client share. Not `casefold`, to which Weiß and Weiss are one."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split())


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    """The words by which a name can be typed. Signs and vowel marks stay: they tell names apart."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).lower()
    return frozenset(re.findall(r"[^\s.,;:!?()\[\]\"'’/&-]+", plain))


def id_key(invoice_id: str) -> str:
    """What two exports of one invoice share: a spreadsheet drops leading zeros."""
    return invoice_id.casefold().lstrip("#").lstrip("0")


@lru_cache(maxsize=4096)
def addresses(text: str) -> tuple[str, ...]:
    """The e-mail addresses in a cell, or none unless every part of it is one."""
    if len(text) > 1000:
        return ()
    named = re.fullmatch(r"[^<>@]*<([^<>]+)>", text.strip())
    parts = re.split(r"[,;\s]+", (named[1] if named else text).strip(",; "))
    found = [part.removeprefix("mailto:") for part in parts]
    return tuple(dict.fromkeys(found)) if all(map(ascii_address, found)) else ()


def ascii_address(address: str) -> str:
    """An address as a mail server takes it, or nothing if it is none."""
    if not (parts := _ADDRESS.fullmatch(address)):
        return ""
    if not (domain := parts["domain"]).isascii():
        import idna  # Python's own codec is IDNA 2003, which sends weiß.example to weiss.example.

        try:
            domain = idna.encode(domain, uts46=True).decode()
        except idna.IDNAError:
            return ""
    return address[: parts.start("domain")] + domain if _HOST.fullmatch(domain) else ""


def is_link(text: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s<>\"/]+[^\s<>\"]*", text))


def distinct_addresses(cells: Iterable[str]) -> list[str]:
    """The different recipients that some cells name."""
    found = (", ".join(addresses(text)) for text in dict.fromkeys(cells))
    return list({to.lower(): to for to in found if to}.values())


def long_date(day: date) -> str:
    """A date that reads the same in every country."""
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 day", "2 days"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """A list in prose, cut short after `most` items."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(value: object) -> str:
    """A value as an error message shows it."""
    text = str(value)
    return f'"{text[:60]}..."' if len(text) > 60 else f'"{text}"'
