"""What the tests of chase share."""

import email
import email.policy
import json
import socket
import zipfile
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from xml.sax.saxutils import escape

from aiosmtpd.controller import Controller
from click.testing import CliRunner

from surefoot import Agent
from surefoot.apps.chase import GOAL, INSTRUCTIONS, Desk, Job, chase_tools
from surefoot.apps.chase.memory import Sender, Smtp, remembering
from surefoot.cli import main
from surefoot.testing import ScriptedModel, call

SAMPLES = Path(__file__).parent / "samples"
AS_OF = date(2026, 9, 27)
HEADER = "id,client,email,amount,currency,due,status\n"
MARIA = "1042,Maria Santos,maria@example.com,18500,PHP,2026-09-10,unpaid\n"
ISLAND = "1043,Island Supply Co.,island@example.com,7200,PHP,2026-09-18,unpaid\n"
GOOD = "Invoice 1042, for PHP 18,500.00, was due on 10 September 2026. Could you arrange payment?"


def surefoot(*arguments, typed=None):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], input=typed, catch_exceptions=False
    )


def write(folder, text, name="invoices.csv"):
    path = folder / name
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def listing(path, *flags):
    return surefoot("chase", path, "--as-of", AS_OF, "--list", *flags)


def overdue(path, *flags):
    """Each overdue invoice as one line: number, client, currency, balance and due date."""
    result = listing(path, "--json", *flags)
    assert result.exit_code == 0, result.output
    rows = json.loads(result.stdout)["overdue"]
    return [f"{r['id']} {r['client']} {r['currency']} {r['balance']} {r['due']}" for r in rows]


def weekly(*arguments, day=AS_OF, typed=None):
    """A run with no model. With `typed`, use the `at_terminal` fixture."""
    return surefoot("chase", *arguments, "--no-model", "--as-of", day, typed=typed)


def text_of(message):
    return message.get_body().get_content().replace("\r\n", "\n")


def workbook(path, sheets, extra=""):
    """A minimal .xlsx file. `extra` is XML that follows each sheet's rows."""
    space = "http://schemas.openxmlformats.org"

    def cell(value, place):
        if value == "#REF!":
            return f'<c r="{place}" t="e"><f>Gone!A1</f><v>{value}</v></c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
        return f'<c r="{place}"><v>{value}</v></c>'

    with zipfile.ZipFile(path, "w") as archive:
        names = "".join(
            f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1)
        )
        relations = f"{space}/officeDocument/2006/relationships"
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{relations}"><sheets>{names}</sheets></workbook>'
        )
        link = '<Relationship Id="r{}" Type="' + relations + '/{}" Target="{}"/>'
        links = "".join(link.format(n, "worksheet", f"worksheets/{n}.xml") for n in range(1, len(sheets) + 1))
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        root = link.format(1, "officeDocument", "xl/workbook.xml")
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        for n, rows in enumerate(sheets.values(), 1):
            numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
            xml = "".join(
                f'<row r="{r}">' + "".join(cell(v, f"{chr(65 + c)}{r}") for c, v in enumerate(row)) + "</row>"
                for r, row in numbered
            )
            archive.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{xml}</sheetData>{extra}</worksheet>"
            )
    return path


def obedient(request):
    """A model that does what is due, as a guided one is made to."""
    for name, due in request.due.items():
        return call(name, **due.arguments)
    return request.conclusion or "Done."


def agent_for(path, home, script=obedient, decide=True, as_of=AS_OF, **job):
    """`decide` answers every approval, or is a function of the call. None leaves the run waiting."""
    return Agent(
        model=script if isinstance(script, ScriptedModel) else ScriptedModel(script),
        tools=chase_tools(Desk(Job(str(path), as_of, **job), home)),
        instructions=INSTRUCTIONS,
        on_approval=decide if callable(decide) else lambda call: decide,
    )


def chase(path, home, question=GOAL, **options):
    return agent_for(path, home, **options).run(question)


def parse(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def outbox(home):
    return [parse(path.read_bytes()) for path in sorted((home / "outbox").glob("*.eml"))]


class Inbox:
    def __init__(self):
        self.received = []
        self.refuse = False
        self.unknown = set()
        self.greetings = []
        self.on_message = None
        self.hang_up = False

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.greetings.append(session.host_name)
        if self.refuse or address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, parse(envelope.content)))
        if self.on_message:
            self.on_message()
        if self.hang_up:
            server.transport.close()
        return "250 OK"


@contextmanager
def mail_server(home, user="", password="", inbox=None, **options):
    """A real SMTP server on loopback, which `home` is set up to send through."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    controller = Controller(
        inbox or Inbox(), hostname="127.0.0.1", port=port, server_hostname="localhost", **options
    )
    controller.start()
    with remembering(home) as memory:
        smtp = Smtp("127.0.0.1", port, user, password)
        memory.sender = Sender(
            "Jo Reyes", "jo@example.com", "Jo Reyes\nReyes Design", "Pay to 0012-3456.", smtp
        )
    try:
        yield controller.handler
    finally:
        controller.stop()
