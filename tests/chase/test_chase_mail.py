import shutil
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult
from chasing import HEADER, MARIA, agent_for, chase, mail_server, write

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
