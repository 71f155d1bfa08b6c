"""Turns a draft into a message, and puts it in the outbox or hands it to a mail server."""

import ipaddress
import os
import smtplib
import ssl
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from pathlib import Path

from surefoot import OutcomeUnknown
from surefoot.apps.chase.files import write_whole
from surefoot.apps.chase.memory import Sender, Smtp
from surefoot.apps.chase.progress import Draft
from surefoot.apps.chase.text import addresses, one_line

PASSWORD_VARIABLE = "SUREFOOT_SMTP_PASSWORD"
_IMPLICIT_TLS_PORT = 465
_TIMEOUT = 30
_LONGEST_LINE = 998  # RFC 5322.


class NotSent(Exception):
    """The message certainly did not go."""


def compose(draft: Draft, sender: Sender) -> EmailMessage:
    message = EmailMessage(policy=SMTP)
    if sender.address:
        message["From"] = Address(_header(sender.name), addr_spec=_ascii(sender.address))
    message["To"] = ", ".join(map(_ascii, addresses(draft.to)))
    message["Subject"] = _header(draft.subject)
    message["Date"] = formatdate(localtime=True)
    # The default domain is this machine's name, which is slow to look up and nobody's business.
    message["Message-ID"] = make_msgid(domain=_ascii(sender.address).partition("@")[2] or "surefoot.invalid")
    is_plain = draft.body.isascii() and all(len(line) <= _LONGEST_LINE for line in draft.body.splitlines())
    message.set_content(draft.body, cte="7bit" if is_plain else "quoted-printable")
    return message


def _header(text: str) -> str:
    """A line break can also hide in an encoded word, which the parser would decode."""
    return one_line(text).replace("=?", "= ?")


def _ascii(address: str) -> str:
    name, at, domain = address.partition("@")
    return name + at + domain.encode("idna").decode()


def write_to_outbox(message: EmailMessage, folder: Path, name: str) -> Path:
    """Write a file that a mail program opens as a message to be sent."""
    message["X-Unsent"] = "1"
    path = folder / f"{name}.eml"
    try:
        write_whole(path, message.as_bytes())
    except OSError as error:
        raise NotSent(f"cannot write to {folder}: {error.strerror}") from error
    return path


def send(message: EmailMessage, smtp: Smtp) -> list[str]:
    """Send a message. Returns the recipients that the server refused, if it took the others.

    Raises `NotSent`, or `OutcomeUnknown` if the connection broke after the message was handed over.
    """
    password = os.environ.get(PASSWORD_VARIABLE) or smtp.password
    handed_over = False
    try:
        with closing(_connect(smtp)) as server:
            _secure(server, smtp)
            if smtp.user:
                server.login(smtp.user, password)
            handed_over = True
            refused = server.send_message(message)
            with suppress(OSError):
                server.quit()
            return list(refused)
    except (OSError, UnicodeError) as error:
        answered = isinstance(error, smtplib.SMTPResponseException | smtplib.SMTPRecipientsRefused)
        cause = one_line(_explain(error, smtp))
        cause = cause.replace(password, "***") if password else cause
        raise (OutcomeUnknown if handed_over and not answered else NotSent)(cause) from None


def _connect(smtp: Smtp) -> smtplib.SMTP:
    if smtp.port == _IMPLICIT_TLS_PORT:
        return smtplib.SMTP_SSL(
            smtp.host, smtp.port, "localhost", timeout=_TIMEOUT, context=ssl.create_default_context()
        )
    return smtplib.SMTP(smtp.host, smtp.port, "localhost", timeout=_TIMEOUT)


def _secure(server: smtplib.SMTP, smtp: Smtp) -> None:
    if isinstance(server, smtplib.SMTP_SSL):
        return
    server.ehlo_or_helo_if_needed()
    if server.has_extn("starttls"):
        server.starttls(context=ssl.create_default_context())
    elif not _is_loopback(smtp.host):
        raise NotSent(f"{smtp.host} offers no TLS on port {smtp.port}; try port 587 or 465 in chase --setup")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _explain(error: Exception, smtp: Smtp) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"{smtp.host} refused the login of {smtp.user}; correct it with chase --setup"
        case smtplib.SMTPRecipientsRefused():
            address, (code, reply) = next(iter(error.recipients.items()))
            return f"{smtp.host} refused the recipient {address} ({code} {reply.decode(errors='replace')})"
        case smtplib.SMTPResponseException(smtp_error=bytes(reply)):
            return f"{smtp.host} refused the message ({error.smtp_code} {reply.decode(errors='replace')})"
        case ssl.SSLCertVerificationError():
            return f"the TLS certificate of {smtp.host} cannot be verified ({error.verify_message})"
        case UnicodeError():
            return "the SMTP host, user and password must be plain ASCII; correct them with chase --setup"
    return f"the connection to {smtp.host}:{smtp.port} failed ({error})"
