"""A saved mail: who wrote it, when, and its body."""

import email
import email.policy
from email.message import EmailMessage
from pathlib import Path

from surefoot.apps.ask.notes.formats.document import Document, Places, Unreadable, lines_of
from surefoot.text.decoding import decode_all


def read(path: Path) -> Document:
    source = decode_all(data := path.read_bytes())
    # The parser reads each part in its own charset, but knows no byte order mark.
    data = source.encode() if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")) else data
    try:
        return _document(email.message_from_bytes(data.lstrip(), policy=email.policy.default), source)
    except (LookupError, ValueError, AttributeError, TypeError, RecursionError):
        raise Unreadable("is a damaged mail") from None


def _document(mail: EmailMessage, source: str) -> Document:
    from surefoot.apps.ask.notes.formats.web import from_html

    head = [f"{name}: {mail[name]}" for name in ("From", "To", "Cc", "Subject") if mail[name]]
    lines = sorted(
        (Places(source).of(line), decode_all(line.encode(errors="surrogateescape"))) for line in head
    )
    places = Places(source)
    places.skip_to("\n\n")
    if body := mail.get_body(("plain", "html")):
        has_charset = body.get_content_charset()
        text = body.get_content() if has_charset else decode_all(body.get_payload(decode=True))  # type: ignore[arg-type]
        if body.get_content_subtype() == "html":
            lines += from_html(text, places).pages[None]
        else:
            lines += [(places.of(line), line) for _, line in lines_of(text) if line.strip()]
    sent = getattr(mail["Date"], "datetime", None)
    attached = [part.get_filename() or "one with no name" for part in mail.iter_attachments()]
    gap = f"has attachments, which are not searched: {', '.join(attached)[:100]}" if attached else ""
    return Document({None: lines}, [str(mail["Subject"] or "")], str(sent.date()) if sent else "", gap)
