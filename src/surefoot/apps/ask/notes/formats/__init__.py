"""Reading a file as text. Each format's library is imported when a file first needs it."""

import importlib
import os
from pathlib import Path

from surefoot.apps.ask.notes.formats.document import Document, Unreadable
from surefoot.apps.ask.notes.formats.pdf import PdfWorker

MAX_TEXT_BYTES = 20_000_000
MAX_DOCUMENT_BYTES = 200_000_000
_NOT_READ = {".rtf": "RTF", ".mht": "a web archive", ".mhtml": "a web archive", ".mbox": "a mailbox"}
_MODULES = {
    ".csv": "table",
    ".tsv": "table",
    ".docx": "word",
    ".eml": "mail",
    ".htm": "web",
    ".html": "web",
    ".xhtml": "web",
}


def read(path: Path, pdfs: PdfWorker) -> Document:
    """Raises `Unreadable`."""
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file:
            head, size = file.read(8192), os.fstat(file.fileno()).st_size
        if kind := _NOT_READ.get(".rtf" if head.startswith(b"{\\rtf") else suffix):
            raise Unreadable(f"is {kind}, which is not read")
        is_pdf = head.startswith(b"%PDF-") or suffix == ".pdf"
        is_packed = is_pdf or suffix == ".docx"
        if not is_packed and _is_binary(head):
            raise Unreadable("is not a text file, a PDF or a DOCX")
        if size > (MAX_DOCUMENT_BYTES if is_packed else MAX_TEXT_BYTES):
            raise Unreadable("is too big to search")
        reader = pdfs if is_pdf else importlib.import_module(f"{__name__}.{_MODULES.get(suffix, 'plain')}")
        document: Document = reader.read(path)
        return document
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from None


def _is_binary(head: bytes) -> bool:
    """A stray byte does not make it so."""
    controls = len(head) - len(head.translate(None, bytes([*range(9), *range(14, 27), *range(28, 32)])))
    return not head.startswith((b"\xff\xfe", b"\xfe\xff")) and controls > 1 + len(head) // 100
