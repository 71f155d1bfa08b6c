"""Turns a draft into a message, and writes one to the outbox."""

import hashlib
import secrets
from collections.abc import Sequence
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.attachments import MAX_BYTES
from surefoot.apps.chase.files import write_whole
from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.memory import Sender
from surefoot.apps.chase.progress import Draft
from surefoot.apps.chase.text import addresses, ascii_address, one_line

_LONGEST_LINE = 998  # RFC 5322.
_LONGEST_DOMAIN = 38  # A longer id would be folded as encoded words, which mail programs do not match.


def compose(draft: Draft, sender: Sender, thread: Sequence[Entry]) -> EmailMessage:
    """Raises `InputError` if an attachment is not the one that was approved."""
    message, own = EmailMessage(policy=SMTP), ascii_address(sender.address)
    if own:
        message["From"] = Address(_header(sender.name), addr_spec=own)
    for header, text in (
        ("To", draft.to),
        ("Cc", draft.cc),
        ("Bcc", draft.bcc),
        ("Reply-To", draft.reply_to),
    ):
        if text:
            message[header] = ", ".join(map(ascii_address, addresses(text)))
    message["Subject"] = _header(draft.subject)
    message["Date"] = formatdate(localtime=True)
    domain = own.partition("@")[2][-_LONGEST_DOMAIN:].lstrip(".-") or "surefoot.invalid"
    message["Message-ID"] = f"<{secrets.token_hex(12)}@{domain}>"
    if earlier := [one_line(entry.message_id) for entry in thread if entry.message_id]:
        message["In-Reply-To"], message["References"] = earlier[-1], " ".join(earlier[-10:])
    is_plain = draft.body.isascii() and all(len(line) <= _LONGEST_LINE for line in draft.body.splitlines())
    message.set_content(draft.body, cte="7bit" if is_plain else "quoted-printable")
    _attach(message, draft)
    return message


def digest_of(path: Path) -> str:
    return hashlib.sha256(_read(path)).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot attach {path}: {error.strerror}.") from error


def _attach(message: EmailMessage, draft: Draft) -> None:
    size = 0
    for name, digest in draft.attachments.items():
        data = _read(path := Path(name))
        if hashlib.sha256(data).hexdigest() != digest:
            raise InputError(f"{path} has changed since the draft was written. Run chase again.")
        if (size := size + len(data)) > MAX_BYTES:
            raise InputError(f"The attachments come to over {MAX_BYTES // 10**6} MB, which servers refuse.")
        message.add_attachment(data, "application", "pdf", filename=_header(path.name))


def _header(text: str) -> str:
    """A line break can also hide in an encoded word, which the parser would decode."""
    return one_line(text).replace("=?", "= ?")


def write_to_outbox(message: EmailMessage, folder: Path, name: str) -> Path:
    """Write a file that a mail program opens as a message to be sent."""
    message["X-Unsent"] = "1"
    path = folder / f"{name}.eml"
    try:
        write_whole(path, message.as_bytes())
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    return path
