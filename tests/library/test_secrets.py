import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from surefoot import Agent, Context, tool
from surefoot.testing import ScriptedModel, call

KEY = 'Zq7/x"K9+w&é 3Lm'
ENCODINGS = {
    "url": quote,
    "form": quote_plus,
    "url twice": lambda text: quote(quote(text, safe="")),
    "url in lower case": lambda text: quote(text, safe="").replace("%2F", "%2f").replace("%2B", "%2b"),
    "json in json": lambda text: json.dumps({"body": json.dumps({"key": text})}),
    "json in a url": lambda text: quote(json.dumps(text)),
    "json from php": lambda text: json.dumps(text).replace("/", "\\/"),
    "json from go": lambda text: json.dumps(text).replace("&", "\\u0026"),
    "bytes": lambda text: repr(text.encode()),
    "html": html.escape,
    "hex": lambda text: text.encode().hex(),
    **{
        f"basic {user}": lambda text, user=user: base64.b64encode(f"{user}:{text}".encode()).decode()
        for user in ("a", "ab", "abc")
    },
}


def journal(home):
    return (home / "runs" / "r.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_no_usual_encoding_of_a_key_reaches_the_journal(encode, home, monkeypatch):
    monkeypatch.setenv("BANK_API_KEY", KEY)
    leak = tool(lambda: {"before": encode(KEY)}, name="leak")
    result = Agent(ScriptedModel([call("leak"), "Done."]), [leak]).run("Go", "r").calls[0].result
    assert "[secret]" in result
    assert not any(piece in journal(home) for piece in ("Zq7", "3Lm", encode(KEY)[8:20]))


@pytest.fixture
def office(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "administrator")
    got = []

    def book(title: str, context: Context):
        got.append((title, context.state.get("last")))
        context.state["last"] = title
        return f"Booked {title}."

    return lambda *script: Agent(ScriptedModel(script), [tool(book, approval=True)]), got


def approve_and_resume(agent):
    agent.approve("r")
    return agent.resume("r")


def test_a_tool_gets_its_arguments_and_state_unchanged_in_another_process(office, home):
    make, got = office
    make(call("book", title="administrator meeting")).run("Go", "r")
    approve_and_resume(make(call("book", title="lunch")))
    approve_and_resume(make("Done."))
    assert got == [("administrator meeting", None), ("lunch", "administrator meeting")]
    assert "administrator" not in journal(home)


def test_what_the_person_typed_reaches_the_tool_but_not_the_model(office):
    make, got = office
    agent = make(lambda request: call("book", title=request.said[0].removeprefix("Book ")), "Done.")
    assert "administrator" not in agent.run("Book administrator meeting", "r").question
    assert agent.run("Book administrator meeting", "r").status == "waiting"
    approve_and_resume(agent)
    assert got == [("administrator meeting", None)]


def test_a_call_whose_secret_is_gone_is_not_run(office, monkeypatch):
    make, got = office
    make(call("book", title="administrator meeting")).run("Go", "r")
    monkeypatch.setenv("DB_PASSWORD", "Something else 1")
    assert (approve_and_resume(make("Sorry.")).calls[0].outcome, got) == ("error", [])


def test_a_model_cannot_pass_on_what_was_blanked_out_of_a_result(office):
    make, got = office
    make(call("book", title="administrator")).run("Go", "r")
    run = approve_and_resume(make(call("book", title="[secret]"), "Sorry."))
    assert ([one.outcome for one in run.calls], len(got)) == (["ok", "invalid"], 1)


def test_a_tool_may_be_named_like_a_secret(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "administrator")
    named = tool(lambda: "Ana", name="find_administrator")
    assert (
        Agent(ScriptedModel([call("find_administrator"), "Ana."]), [named]).run("Who?").calls[0].result
        == "Ana"
    )


def test_an_action_is_not_run_on_state_whose_secret_is_gone(office, monkeypatch):
    make, got = office
    make(call("book", title="administrator")).run("Go", "r")
    approve_and_resume(make(call("book", title="lunch")))
    monkeypatch.delenv("DB_PASSWORD")
    assert (approve_and_resume(make("Sorry.")).calls[1].outcome, len(got)) == ("error", 1)


def test_a_password_inside_an_address_reaches_the_tool_after_a_resume(office, monkeypatch):
    make, got = office
    monkeypatch.setenv("DB_PASSWORD", KEY)
    make(call("book", title=(address := f"postgres://ana:{quote(KEY, safe='')}@db"))).run("Go", "r")
    approve_and_resume(make("Done."))
    assert got == [(address, None)]


def test_no_part_of_a_long_key_is_kept_in_a_refusal_or_in_wrapped_base64(home, monkeypatch):
    monkeypatch.setenv("LONG_TOKEN", key := "sk-" + "Ab3xY" * 24)

    def wrap(n: int):
        return base64.encodebytes(key.encode())

    run = Agent(ScriptedModel([[call("wrap", n=key), call("wrap", n=1)], "Done."]), [wrap]).run("Go", "r")
    assert ([one.outcome for one in run.calls], run.calls[1].result.strip()) == (
        ["invalid", "ok"],
        "[secret]",
    )
    assert "Ab3xY" not in journal(home)


def test_text_that_only_looks_blanked_is_passed_on():
    echo = tool(lambda text: text, name="echo")
    model = ScriptedModel([call("echo", text="[secret]"), call("echo", text="[secret] 2"), "Done."])
    assert [one.outcome for one in Agent(model, [echo]).run("Go").calls] == ["ok", "ok"]
