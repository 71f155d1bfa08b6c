"""`chase --setup`. The answers may also be piped in, one to a line."""

import getpass
from collections.abc import Callable
from pathlib import Path

from surefoot.apps.chase.mail import PASSWORD_VARIABLE
from surefoot.apps.chase.memory import Sender, Smtp, recall, remembering
from surefoot.apps.chase.text import addresses, printable
from surefoot.core.errors import InputError
from surefoot.terminal import prompts
from surefoot.terminal.console import note, stdout, text
from surefoot.terminal.text import one_line


def set_up(home: Path) -> None:
    """Ask for the sender's details and store them."""
    old = recall(home).sender
    note('Enter keeps what is in brackets, and "-" clears it.')
    try:
        name = _line("Your name or business?", old.name)
        address = _line("Your e-mail address?", old.address, lambda typed: addresses(typed) == (typed,))
        signature = _lines("Signature?", old.signature or name)
        payment = _lines("Payment details?", old.payment)
        smtp = _smtp(old.smtp)
    except EOFError:
        raise InputError("The answers ended early, so nothing was stored. Run chase --setup again.") from None
    if smtp and not address:
        raise InputError("Sending by SMTP needs your e-mail address. Run chase --setup again.")
    with remembering(home) as memory:
        memory.sender = Sender(name, address, signature, payment, smtp)
    route = (
        f"be sent through {smtp.host}" if smtp else "go to the outbox, and nothing will leave this machine"
    )
    stdout().print(text(f"Stored. Approved mail will {route}."))


def _smtp(old: Smtp | None) -> Smtp | None:
    old = old or Smtp("", 587)
    host = _line(
        "SMTP server, or none to use the outbox?", old.host, lambda typed: not set(typed) & set(" /@")
    )
    if host.lower() in ("", "none"):
        return None
    port = _line("SMTP port?", str(old.port), lambda typed: typed.isdecimal() and 0 < int(typed) < 65536)
    user = _line("SMTP user, if it needs a login?", old.user)
    password = ""
    if user:
        question = f"SMTP password? (Enter: {'keep it' if old.password else f'use {PASSWORD_VARIABLE}'})"
        password = getpass.getpass(f"{question} ") if prompts.interactive() else prompts.ask(question)
        password = "" if password == "-" else password or old.password
    return Smtp(host, int(port or 587), user, password)


def _line(question: str, old: str, is_valid: Callable[[str], bool] = bool) -> str:
    while True:
        typed = printable(prompts.ask(question, _hint(old)))
        if typed in ("", "-"):
            return "" if typed else old
        if is_valid(typed):
            return typed
        if not prompts.interactive():
            raise InputError(f'"{typed}" does not answer "{question}" Nothing was stored.')
        note("That does not look right.")


def _lines(question: str, old: str) -> str:
    lines = [prompts.ask(question, _hint(old))]
    if lines[0] in ("", "-"):
        return "" if lines[0] else old
    while line := prompts.ask("", "Next line, or Enter to finish:"):
        lines.append(line)
    return printable("\n".join(lines))


def _hint(old: str) -> str:
    return f"[{one_line(old, 40)}]" if old else ""
