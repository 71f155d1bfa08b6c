"""Finds an invoice's PDF by its number. Another invoice's would be worse than none, so doubt is a fault."""

import filecmp
import os
import re
from collections import Counter
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import fold, listed

MAX_BYTES = 18_000_000  # Encoded, this is the 25 MB that most servers take.
_MAX_FILES = 200_000
_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])\1[0-3]\d|[0-3]\d([-_.])[0-3]\d\2(?:19|20)\d\d)(?!\d)"
)
_COPY = re.compile(r"\(\d\)$")
_INVOICE = re.compile(r"invoice|inv|bill|rechnung|re|rg|fa[ck]tu+r[ae]?|fatt?ura")
_FILLER = {"no", "nr", "n", "number", "for", "to", "from", "copy", "final"}
_OTHER_PAPER = re.compile(
    r"quot(e|ation)|estimate|receipt|credit|cn|po|order|contract|proposal|statement|remittance|timesheet"
    r"|draft|void|cancell?ed|proforma|angebot|gutschrift|quittung|storno|entwurf|devis|avoir|presupuesto|recibo"
)
Words = tuple[str, ...]


class Pdfs:
    def __init__(self, folder: Path, book: Book) -> None:
        if not folder.is_dir():
            raise InputError(
                f'The folder of PDFs, {folder}, is not there. Name it with --pdfs, or pass --pdfs "".'
            )
        self._folder = folder
        self._numbers = Counter(_words(i.id) for invoices in book.numbers.values() for i in invoices)
        self._clients: dict[str, set[frozenset[str]]] = {}  # The words of each name, by each of them.
        for client in {frozenset(_words(key)) for key in book.clients}:
            for word in client:
                self._clients.setdefault(word, set()).add(client)
        self._by_word: dict[str, list[Path]] = {}
        seen = 0
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            if (seen := seen + len(names)) > _MAX_FILES:
                raise InputError(
                    f"{folder} holds over {_MAX_FILES:,} files. Give --pdfs a folder of invoices."
                )
            for name in sorted(names):
                if name.lower().endswith(".pdf") and not name.startswith("."):
                    for word in set(_words(name[:-4])):
                        self._by_word.setdefault(word, []).append(Path(parent, name))

    def find(self, invoice: Invoice) -> Path | str:
        """The file, or why there is none."""
        number = _words(invoice.id)
        near = min((self._by_word.get(word, []) for word in number), key=len, default=[])
        own = set(_words(f"{invoice.client} {invoice.job}"))
        named = {
            path: rest
            for path in near
            if (rest := self._beside(path.stem, number, own)) is not None and not self._is_foreign(rest, own)
        }
        found = list(named)
        try:
            if not any(self._is_sure(number, rest, own) for rest in named.values()):
                return f"no PDF in {self._folder} has its number as its name"
            if not all(filecmp.cmp(found[0], other, shallow=False) for other in found[1:]):
                names = listed([str(path.relative_to(self._folder)) for path in found])
                return f"its PDF could be {names}; keep one in {self._folder}"
            with found[0].open("rb") as file:
                if b"%PDF" not in file.read(1024):
                    return f"{found[0]} is not a PDF; save it again"
            if found[0].stat().st_size > MAX_BYTES:
                return f"{found[0]} is over {MAX_BYTES // 10**6} MB, too large to attach"
        except OSError as error:
            return f"cannot read {error.filename}: {error.strerror}"
        return found[0]

    def _beside(self, stem: str, number: Words, own: set[str]) -> set[str] | None:
        """A name's other words, if it has the number whole, in no longer one, and with no other figure."""
        stem = _COPY.sub("", stem)
        for words in (_words(_DATE.sub(" ", stem)), _words(stem)):
            for at in range(len(words)):
                end = at + len(number)
                if words[at:end] != number:
                    continue
                longer = {words[start:stop] for start in range(at + 1) for stop in range(end, len(words) + 1)}
                rest = set(words[:at] + words[end:])
                has_suffix = any(len(word) == 1 for word in set(words[end : end + 1]) - own)
                has_figure = any(word[0].isdigit() for word in rest - own)
                if not (has_suffix or has_figure or any(one in self._numbers for one in longer - {number})):
                    return rest - _FILLER
        return None

    def _is_foreign(self, rest: set[str], own: set[str]) -> bool:
        """Whether the words name another kind of paper, or another client."""
        words = {word for word in rest if not _INVOICE.fullmatch(word)}
        return any(
            _OTHER_PAPER.fullmatch(word)
            or any(client <= rest or words <= client for client in self._clients.get(word, ()))
            for word in words - own
        )

    def _is_sure(self, number: Words, rest: set[str], own: set[str]) -> bool:
        """A bare figure can be in any file's name, and two invoices' numbers can make the same words."""
        if self._numbers[number] > 1:
            return bool(rest & own)
        has_prefix = any(map(str.isalpha, number))
        return bool(not rest or rest & own or has_prefix or any(map(_INVOICE.fullmatch, rest)))


def _words(text: str) -> Words:
    """`INV-0042`, `inv_42` and `INV42` are the same, and `42a` is another."""
    return tuple(word.lstrip("0") or "0" for word in re.findall(r"\d+[^\W\d]*|[^\W\d]+", fold(text)))
