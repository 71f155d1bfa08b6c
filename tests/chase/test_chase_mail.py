import base64
import shutil
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult
from chasing import HEADER, ISLAND, MARIA, Inbox, agent_for, chase, mail_server, surefoot, weekly, write

from surefoot.apps.ask.toolsets import build
from surefoot.apps.chase import GOAL, drafts, mail, outcomes

PASSWORD = "planted-smtp-secret"
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture
def path(tmp_path):
    return write(tmp_path, HEADER + MARIA.replace("Maria Santos", "María 青葉"))


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the test's certificate")
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    arguments = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run([*request.split(), *arguments], check=True, capture_output=True)
    return pem


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    return {"tls_context": context, "require_starttls": True, "authenticator": check}


def test_mail_goes_over_verified_tls_with_the_signature_and_payment_details(
    path, home, tls, certificate, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with mail_server(home, "jo", PASSWORD, **tls) as inbox:
        run = chase(path, home)
        assert not drafts(chase(path, home, again_before=2e9))
    [(recipients, message)] = inbox.received
    assert (recipients, message["From"], outcomes(run)[0].result) == (
        ["maria@example.com"],
        "Jo Reyes <jo@example.com>",
        "sent",
    )
    lines = message.get_content().splitlines()
    assert lines[0] == "Dear María 青葉,"
    assert lines[-5:] == ["Pay to 0012-3456.", "", "Kind regards,", "Jo Reyes", "Reyes Design"]
    assert not any(PASSWORD in file.read_text("utf-8") for file in (home / "runs").glob("*.jsonl"))


def test_an_untrusted_certificate_gets_no_mail(path, home, tls):
    with mail_server(home, "jo", PASSWORD, **tls) as inbox:
        [row] = outcomes(chase(path, home))
    assert (row.result, inbox.received) == ("not sent", []) and "cannot be verified" in row.detail


def test_only_a_server_on_this_machine_may_do_without_tls(path, home, monkeypatch):
    monkeypatch.setattr(mail, "_is_loopback", lambda host: False)
    with mail_server(home) as inbox:
        assert "offers no TLS" in outcomes(chase(path, home))[0].detail and not inbox.received


def test_a_refused_login_is_not_sent_and_does_not_show_the_password(
    path, home, tls, certificate, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with mail_server(home, "jo", "wrong-password", **tls):
        run = chase(path, home)
    assert "refused the login" in outcomes(run)[0].detail and "wrong-password" not in str(run.to_dict())


def test_a_refused_recipient_keeps_the_draft_for_another_try(path, home):
    with mail_server(home) as inbox:
        inbox.refuse = True
        agent = agent_for(path, home)
        run = agent.run(GOAL)
        assert outcomes(run)[0].result == "not sent" and "550 No such user" in outcomes(run)[0].detail
        inbox.refuse = False
        run = agent.resume(run.id, "try again")
    assert (len(drafts(run)), outcomes(run)[0].result, len(inbox.received)) == (1, "sent", 1)


def test_a_connection_lost_after_the_message_waits_for_the_owner(path, home):
    with mail_server(home) as inbox:
        inbox.hang_up = True
        run = chase(path, home)
        assert (run.status, run.pending[0].outcome, outcomes(run)[0].result) == (
            "waiting",
            "unknown",
            "unknown",
        )
        assert "may have gone out" in outcomes(chase(path, home))[0].detail
    assert len(inbox.received) == 1


class OAuthInbox(Inbox):
    """Refuses as Gmail does: with a challenge that the client must answer, and then the error."""

    def __init__(self, token):
        super().__init__()
        self.expected, self.logins = f"user=jo\1auth=Bearer {token}\1\1".encode(), 0

    async def auth_XOAUTH2(self, server, arguments):
        self.logins += 1
        proof = base64.b64decode(arguments[1]) if arguments[1:] else await server.challenge_auth("")
        if proof == self.expected:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        echo = f"{proof.split()[-1][:-2].decode()} {base64.b64encode(proof).decode()}"
        return AuthResult(success=False, handled=False, message=f"535 5.7.3 Token has expired: {echo}")


@pytest.fixture
def secure(tls, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    return tls


@pytest.mark.parametrize("token", ["ya29.short-token", "eyJ0." + "long" * 150], ids=["short", "long"])
def test_oauth_takes_its_token_from_the_owners_command(path, home, secure, token):
    surefoot("chase", "--token-command", f"echo {token}")
    with mail_server(home, "jo", inbox=OAuthInbox(token), auth_required=True, **secure) as inbox:
        assert outcomes(chase(path, home))[0].result == "sent" and len(inbox.received) == 1
    assert not any(token in file.read_text("utf-8") for file in (home / "runs").glob("*.jsonl"))


def test_a_refused_login_fails_a_resume_in_the_servers_words_and_is_tried_once(tmp_path, home, secure):
    surefoot("chase", "--token-command", "echo stale-token")
    with mail_server(home, "jo", inbox=OAuthInbox("fresh"), **secure) as inbox:
        weekly(write(tmp_path, HEADER + MARIA + ISLAND))
        surefoot("approve", "last")
        result = surefoot("resume", "last")
    assert (result.exit_code, inbox.logins) == (1, 1)
    assert "535 5.7.3 Token has expired: *** ***" in result.stdout and "stale-token" not in result.output


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "refused the login of jo (535"),
        ("echo Sign in first >&2; exit 3", "status 3 (Sign in first)"),
        ("true", "no token"),
    ],
)
def test_at_a_terminal_the_login_is_tried_before_the_first_draft(
    path, home, secure, at_terminal, command, cause
):
    surefoot("chase", "--token-command", command)
    with mail_server(home, "jo", "wrong", **secure):
        result = weekly(path, typed="y\n")
    assert result.exit_code == 2 and cause in result.stderr and "Subject:" not in result.stderr


def test_copies_go_where_they_should_and_the_server_is_greeted_by_name(path, home):
    with mail_server(home) as inbox:
        surefoot("chase", "--bcc", "me", "--reply-to", "books@example.com")
        surefoot("chase", path, "--client", "María", "--cc", "boss@example.com", "--greeting", "Hi María,")
        chase(path, home)
    [(recipients, message)] = inbox.received
    assert recipients == ["maria@example.com", "boss@example.com", "jo@example.com"]
    assert (message["Cc"], message["Bcc"], message["Reply-To"]) == (
        "boss@example.com",
        None,
        "books@example.com",
    )
    assert message.get_content().startswith("Hi María,") and set(inbox.greetings) == {"example.com"}


@pytest.mark.parametrize(("unknown", "received"), [("maria@example.com", 0), ("jo@example.com", 1)])
def test_a_refused_recipient_fails_a_resume_and_a_copy_never_goes_alone(path, home, unknown, received):
    with mail_server(home) as inbox:
        inbox.unknown = {unknown}
        weekly(path, "--bcc", "me")
        surefoot("approve", "last")
        result = surefoot("resume", "last")
    assert (result.exit_code, len(inbox.received)) == (1, received)
    assert f"{unknown} (550 No such user)" in result.stdout


def test_a_yes_to_the_outbox_does_not_send_through_a_server_that_was_set_since(path, home):
    assert "Nothing leaves this machine" in weekly(path).stderr
    surefoot("approve", "last")
    with mail_server(home) as inbox:
        result = surefoot("resume", "last")
    assert (result.exit_code, inbox.received) == (4, []) and "A yes sends it from" in result.stderr


def test_a_refused_mail_fails_ask_too(path, home):
    with mail_server(home) as inbox:
        inbox.refuse = True
        refused = chase(path, home)
    setup = build({"invoices": str(path), "tools": [], "notes": None, "mcp": None})
    assert (setup.exit_status(refused), setup.exit_status(chase(path, home, decide=False))) == (1, 0)
