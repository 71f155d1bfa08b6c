"""A saved mail: who wrote it, when, and its body."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path
from typing import cast

from surefoot.apps.ask.notes.formats.document import Document, Places, Unreadable, lines_of
from surefoot.text.decoding import decode_all

# Mail programs have names for these that Python lacks.
_CHARSETS = {
    "windows_874": "cp874",
    "windows_31j": "cp932",
    "iso_8859_8_i": "iso8859_8",
    "iso_8859_6_i": "iso8859_6",
}
codecs.register(lambda name: codecs.lookup(_CHARSETS[name]) if name in _CHARSETS else None)


def read(path: Path) -> Document:
    source = decode_all(data := path.read_bytes())
    # The parser reads each part in its own charset, but knows no byte order mark.
    data = source.encode() if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")) else data
    try:
        return _document(email.message_from_bytes(data.lstrip(), policy=email.policy.default), source)
    except (LookupError, ValueError, AttributeError, TypeError, RecursionError):
        raise Unreadable("is a damaged mail") from None


def _document(mail: EmailMessage, source: str) -> Document:
    from surefoot.apps.ask.notes.formats.web import from_html, without_markup

    lines = sorted(
        (_line_of(name, source), decode_all(f"{name}: {mail[name]}".encode(errors="surrogateescape")))
        for name in ("From", "To", "Cc", "Subject")
        if mail[name]
    )
    parts = list(_parts(mail))
    bodies = list(filter(_is_body, parts))
    has_html = any(body.get_content_subtype() == "html" for body in bodies)
    places = Places(without_markup(source) if has_html else source)
    places.skip_to("\n\n")
    for body in bodies:
        if body.get_content_subtype() == "html":
            lines += from_html(_text(body), places).pages[None]
        else:
            lines += [(places.of(line), line) for _, line in lines_of(_text(body)) if line.strip()]
    sent = getattr(mail["Date"], "datetime", None)
    attached = [part.get_filename() or "one with no name" for part in parts if not _is_body(part)]
    gap = f"has attachments, which are not searched: {', '.join(attached)[:100]}" if attached else ""
    return Document({None: lines}, [str(mail["Subject"] or "")], str(sent.date()) if sent else "", gap)


def _line_of(header: str, source: str) -> int:
    found = re.search(rf"^{header}:", source, re.IGNORECASE | re.MULTILINE)
    return source.count("\n", 0, found.start() if found else 0) + 1


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Those that a mail program shows or lists."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    inner = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_subtype() == "alternative":
        inner = [one for one in inner if one.get_body(("plain",))][:1] or [
            one for one in inner if one.get_body(("html",))
        ][:1]
    elif part.get_content_subtype() == "related":
        inner = [one for one in inner if one.get_content_maintype() != "image"]
    for one in inner:
        yield from _parts(one)


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()


def _text(part: EmailMessage) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    try:
        return data.decode(part.get_content_charset(""), "replace")
    except LookupError:
        return decode_all(data)
