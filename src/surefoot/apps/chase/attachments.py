"""Finds an invoice's PDF by its number. Another invoice's would be worse than none, so doubt is a fault."""

import filecmp
import os
import re
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import fold, listed

MAX_BYTES = 18_000_000  # Encoded, this is the 25 MB that most servers take.
_MAX_FILES = 200_000
_DATE_OR_COPY = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])\1[0-3]\d|[0-3]\d([-_.])[0-3]\d\2(?:19|20)\d\d)(?!\d)|\(\d\)$"
)
Words = tuple[str, ...]


class Pdfs:
    def __init__(self, folder: Path, book: Book) -> None:
        if not folder.is_dir():
            raise InputError(
                f'The folder of PDFs, {folder}, is not there. Name it with --pdfs, or pass --pdfs "".'
            )
        self._folder = folder
        self._numbers = {_words(number) for number in book.numbers}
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
        found = [path for path in near if self._is_named_for(path.stem, number, invoice.client)]
        try:
            if not found:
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

    def _is_named_for(self, stem: str, number: Words, client: str) -> bool:
        """The number must be there whole, be no part of a longer one, and have no other figure beside it."""
        for words in (_words(_DATE_OR_COPY.sub(" ", stem)), _words(stem)):
            for at in range(len(words)):
                end = at + len(number)
                if words[at:end] != number:
                    continue
                longer = {words[start:stop] for start in range(at + 1) for stop in range(end, len(words) + 1)}
                others = set(words[:at] + words[end:]) - set(_words(client))
                if not (longer - {number}) & self._numbers and not any(word[0].isdigit() for word in others):
                    return True
        return False


def _words(text: str) -> Words:
    """`INV-0042`, `inv_42` and `INV42` are the same, and `42a` is another."""
    return tuple(word.lstrip("0") or "0" for word in re.findall(r"\d+[^\W\d]*|[^\W\d]+", fold(text)))
