"""Hands a message to a mail server."""

import base64
import ipaddress
import os
import re
import smtplib
import ssl
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage

from surefoot import InputError, OutcomeUnknown
from surefoot.apps.chase.memory import Sender
from surefoot.apps.chase.text import ascii_address, one_line

PASSWORD_VARIABLE = "SUREFOOT_SMTP_PASSWORD"
_IMPLICIT_TLS_PORT = 465
_TIMEOUT = 30
_TOKEN_TIMEOUT = 60
_LONGEST_FIRST_REPLY = 360  # In base64 and with its command, this fits SMTP's line of 512.


class NoLogin(InputError):
    """No message can go until the owner has mended something."""


class Postman:
    """One sender's way to a server. An `InputError` means that the message certainly did not go."""

    def __init__(self, sender: Sender, token_command: str) -> None:
        assert sender.smtp
        self._smtp, self._token_command = sender.smtp, token_command
        self._from = ascii_address(sender.address)
        self._secret = os.environ.get(PASSWORD_VARIABLE) or sender.smtp.password
        self._handed_over = False

    def try_login(self) -> None:
        with self._session():
            pass

    def send(self, message: EmailMessage) -> list[str]:
        """What the server said of each recipient that it refused, if it took the mail for the client.

        Raises `OutcomeUnknown` if the connection broke after the message was handed over.
        """
        to, cc, bcc = (
            [one.addr_spec for one in getattr(message[name], "addresses", ())] for name in ("To", "Cc", "Bcc")
        )
        del message["Bcc"]
        with self._session() as server:
            _expect(server.mail(self._from))
            replies = {address: server.rcpt(address) for address in dict.fromkeys([*to, *cc, *bcc])}
            refused = {
                a: f"{a} ({self._words(*reply)})" for a, reply in replies.items() if reply[0] // 100 != 2
            }
            # A copy to the owner alone would look like a reminder that went.
            if refused.keys() >= set(to):
                raise InputError(f"{self._smtp.host} refused the recipient {refused[to[0]]}")
            self._handed_over = True
            _expect(server.data(message.as_bytes()))
        return list(refused.values())

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        self._handed_over = False
        if self._token_command:
            self._secret = _token(self._token_command)
        try:
            with closing(self._connect()) as server:
                self._secure(server)
                self._log_in(server)
                yield server
                with suppress(OSError):
                    server.quit()
        except (OSError, UnicodeError) as error:
            cause = self._explain(error)
            if isinstance(error, smtplib.SMTPAuthenticationError):
                raise NoLogin(cause) from None
            is_lost = self._handed_over and getattr(error, "smtp_code", 0) < 400
            raise (OutcomeUnknown if is_lost else InputError)(cause) from None

    def _connect(self) -> smtplib.SMTP:
        # Servers refuse "localhost", and a laptop's own name is seldom one that they can look up.
        host, port, name = self._smtp.host, self._smtp.port, self._from.partition("@")[2] or None
        if port == _IMPLICIT_TLS_PORT:
            return smtplib.SMTP_SSL(host, port, name, timeout=_TIMEOUT, context=ssl.create_default_context())
        return smtplib.SMTP(host, port, name, timeout=_TIMEOUT)

    def _secure(self, server: smtplib.SMTP) -> None:
        server.ehlo_or_helo_if_needed()
        if isinstance(server, smtplib.SMTP_SSL):
            return
        if server.has_extn("starttls"):
            server.starttls(context=ssl.create_default_context())
            server.ehlo_or_helo_if_needed()
        elif not _is_loopback(self._smtp.host):
            raise InputError(
                f"{self._smtp.host} offers no TLS on port {self._smtp.port}; "
                "try port 587 or 465 in chase --setup"
            )

    @property
    def _user(self) -> str:
        return self._smtp.user or self._from

    def _log_in(self, server: smtplib.SMTP) -> None:
        if self._token_command:
            if "XOAUTH2" not in server.esmtp_features.get("auth", "").upper():
                raise NoLogin(
                    f'{self._smtp.host} does not offer OAuth; pass --token-command "" to use a password'
                )
            proof = f"user={self._user}\1auth=Bearer {self._secret}\1\1"
            replies = iter([proof])  # A second challenge is a refusal, which takes an empty reply.
            server.auth(
                "XOAUTH2",
                lambda _=None: next(replies, ""),
                initial_response_ok=len(proof) < _LONGEST_FIRST_REPLY,
            )
        elif self._smtp.user:
            server.login(self._smtp.user, self._secret)

    def _words(self, code: int, reply: bytes | str) -> str:
        """A server may quote what it was sent."""
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        for word in re.findall(r"[A-Za-z0-9+/]{8,}=*", text) if self._secret else ():
            with suppress(ValueError):
                text = text.replace(word, "***") if self._secret.encode() in base64.b64decode(word) else text
        return one_line(f"{code} {text.replace(self._secret, '***') if self._secret else text}")[:400]

    def _explain(self, error: Exception) -> str:
        host = self._smtp.host
        match error:
            case smtplib.SMTPAuthenticationError():
                way = (
                    "check the token of --token-command"
                    if self._token_command
                    else "correct it with chase --setup"
                )
                words = self._words(error.smtp_code, error.smtp_error)
                return f"{host} refused the login of {self._user} ({words}); {way}"
            case smtplib.SMTPResponseException():
                return f"{host} refused the message ({self._words(error.smtp_code, error.smtp_error)})"
            case ssl.SSLCertVerificationError():
                return f"the TLS certificate of {host} cannot be verified ({error.verify_message})"
            case UnicodeError():
                return "the SMTP host, user and password must be plain ASCII; correct them with chase --setup"
        return one_line(f"the connection to {host}:{self._smtp.port} failed ({error})")


def _expect(reply: tuple[int, bytes]) -> None:
    if reply[0] // 100 != 2:
        raise smtplib.SMTPResponseException(*reply)


def _token(command: str) -> str:
    """The first line that the owner's command prints, as for msmtp's `passwordeval`."""
    try:
        done = subprocess.run(
            command, shell=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=_TOKEN_TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise NoLogin(f"the command of --token-command did not finish in {_TOKEN_TIMEOUT} seconds") from None
    token = done.stdout.decode(errors="replace").strip().partition("\n")[0].strip()
    if done.returncode == 0 and re.fullmatch(r"[!-~]+", token):
        return token
    said = one_line(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    said = re.sub(r"\S{24,}", "***", said.replace(token, "***") if token else said)[:200]
    cause = f"ended with status {done.returncode}" if done.returncode else "printed no token"
    raise NoLogin(f"the command of --token-command {cause}{f' ({said})' if said else ''}; try it by hand")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
