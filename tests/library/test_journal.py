import json
import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import quote_plus

import effects_program as program
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from surefoot import Agent, Context, InputError, Model, Notice, Price, TextDelta, ToolError, Usage, tool
from surefoot.cli import main
from surefoot.testing import ModelError, Reply, ScriptedModel, call

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def journal(home):
    program.finish(home)
    return home / "runs" / "r.jsonl"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_can_read_it(journal):
    assert (journal.stat().st_mode & 0o777, journal.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize("stride", [23, pytest.param(1, marks=pytest.mark.slow)])
def test_journal_cut_at_any_byte_opens(journal, stride):
    whole, agent = journal.read_bytes(), Agent()
    for size in range(0, len(whole), stride):
        journal.write_bytes(whole[:size])
        finished = sum(call.outcome == "ok" for call in agent.get("r").calls)
        assert finished == whole[: size + 1].rpartition(b"\n")[0].count(b'"call_finished"')


def test_tail_torn_inside_a_character_is_set_aside(journal, home):
    whole = journal.read_bytes()
    journal.write_bytes(whole[: whole.rindex("✓".encode()) + 1])
    assert program.finish(home).status == "answered"
    assert all(json.loads(line) for line in journal.read_text(encoding="utf-8").splitlines())
    assert b'"did 4' in journal.with_suffix(".torn").read_bytes()
    assert program.effects(home) == program.EFFECTS


def test_record_that_lacks_only_its_line_end_is_kept(journal):
    journal.write_bytes(journal.read_bytes().rstrip())
    agent = Agent(ScriptedModel(["More."]))
    assert agent.resume("r", "And?").answer == agent.get("r").answer == "More."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"model_replied"', b'"model_repl', "line 2 is damaged"),
        (b'"call_id":"call_1"', b'"call_id":"call_9"', "line 3 is damaged"),
        (b'"format":1', b'"format":99', "newer surefoot"),
    ],
)
def test_damage_elsewhere_is_a_clear_error_and_changes_nothing(journal, old, new, message):
    damaged = journal.read_bytes().replace(old, new, 1)
    journal.write_bytes(damaged)
    with pytest.raises(InputError, match=message):
        Agent(ScriptedModel([])).resume("r", "Go on")
    assert journal.read_bytes() == damaged


@pytest.mark.parametrize("run_id", ["../x", "/tmp/x", "a/b", "a\\b", "..", "", "C:x", "a\n", "a" * 200])
def test_run_id_cannot_leave_its_folder(run_id, home):
    with pytest.raises(InputError, match="cannot be a run id"):
        Agent(ScriptedModel(["Hi."])).run("Go", run_id)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("escape", [repr, json.dumps, quote_plus])
def test_escaped_secret_is_hidden_too(escape, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", password := 'p@ss"wörd\\123')
    leak = tool(lambda: escape(password), name="leak")
    run = Agent(ScriptedModel([call("leak"), "Done."]), [leak]).run("Go")
    assert run.calls[0].result.strip("'\"") == "[secret]"


def test_record_is_one_line_to_any_reader(home):
    Agent(ScriptedModel(["Done."])).run(question := "a\u2028b\x85c", "r")
    first, _, _ = (home / "runs" / "r.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(first)["question"] == question


def test_planted_secrets_reach_no_journal_prompt_or_error(home, monkeypatch):
    secrets = {
        "GITHUB_TOKEN": "ghp_Planted123",
        "SMTP_PASSWORD": 'pla"nted\\Pass1',
        "MY_API_KEY": "sk-planted-9",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)

    def leak(ctx: Context):
        ctx.state["kept"] = secrets
        return secrets

    def crash():
        raise OSError("key-planted-7 was refused")

    model = ScriptedModel([[call("leak"), call("crash")], ModelError("sk-planted-9 is bad")])
    agent = Agent(model, [leak, crash], "Use sk-planted-9", fallback=Model("local", api_key="key-planted-7"))
    stream = agent.stream("Is ghp_Planted123 valid?", "r")
    events = [next(stream) for _ in range(7)]
    stream.close()
    failed = Agent(model, [leak, crash]).resume("r")
    assert failed.reason == "[secret] is bad"
    assert "nted" not in repr([events, failed.to_dict(), model.requests]).replace("granted", "")
    assert "nted" not in (home / "runs" / "r.jsonl").read_text().replace("granted", "")


def test_format_1_sample_opens_whole_and_continues(home):
    (home / "runs").mkdir()
    shutil.copy(SAMPLES / "journal-format-1.jsonl", home / "runs" / "sample.jsonl")
    model = ScriptedModel(["Again."], price=Price(1, 1))
    run = Agent(model).get("sample")
    assert [(c.name, c.outcome) for c in run.calls] == [
        *(("read", "ok"), ("read", "ok"), ("lookup", "invalid")),
        *(("send", "ok"), ("send", "denied")),
    ]
    assert (run.status, run.answer, run.unsupported) == ("answered", "Sent 1 of 99.", ["99"])
    assert (run.state, run.meta) == ({"page": 2, "note": "é"}, {"by": "test"})
    assert (run.usage, run.cost_usd) == (Usage(600, 60), 0.00066)
    assert Agent(model).resume("sample", "Once more").answer == "Again."


def miss():
    raise ToolError("Nothing.")


def remember(n: int, ctx: Context):
    ctx.state[f"key{n % 2}"] = n


TOOLS = [
    tool(lambda n=0: "x" * n, name="read", effect="read"),
    tool(lambda: "sent", name="send", approval=True),
    tool(lambda: 1 / 0, name="crash"),
    miss,
    remember,
]
CALLS = st.builds(
    type(call("any")),
    name=st.sampled_from(["read", "send", "crash", "miss", "remember", "other", ""]),
    arguments=st.sampled_from(
        [{}, {"n": 1}, {"n": 2}, {"n": 3000}, {"n": "x"}, "", '{"n": ', "[1]", '{"n": NaN}']
    ),
)
REPLIES = st.builds(
    Reply,
    text=st.sampled_from(["", "It is 7.", '{"name": "read", "arguments": {}}', "\ud800"]),
    calls=st.lists(CALLS, max_size=4).map(tuple),
    stop_reason=st.sampled_from(["end", "end", "tool_calls", "length", "refusal"]),
) | st.builds(ModelError, st.just("Fault."), st.sampled_from(["outage", "garbled", "overflow"]), st.just(0))


@given(
    st.lists(REPLIES, max_size=10),
    st.lists(st.sampled_from(["approve", "deny", "say", "resume"]), max_size=5),
)
def test_any_replies_leave_one_result_a_call_and_a_journal_that_replays(replies, moves):
    with tempfile.TemporaryDirectory() as home:
        model = ScriptedModel(replies, context_window=1500)
        agent = Agent(model, TOOLS, home=home, grounding="repair", max_steps=4)
        run = agent.run("Go", "r")
        for move in [*moves, "say"]:
            assert agent.get("r") == run
            if move in ("approve", "deny") and run.pending:
                getattr(agent, move)("r", run.pending[-1].id)
            run = agent.resume("r", "More" if move == "say" else None)
        records = map(json.loads, (Path(home) / "runs" / "r.jsonl").read_text().splitlines())
        finished = [record["call_id"] for record in records if record["type"] == "call_finished"]
    assert sorted(finished) == sorted(c.id for c in run.calls if c.outcome != "pending")
    assert run.status == "waiting" or len(finished) == len(run.calls)
    for request in model.requests:
        owed = []
        for message in request.messages:
            if hasattr(message, "call"):
                assert owed.pop(0) == message.call.id
            else:
                assert owed == []
                owed = [c.id for c in getattr(message, "calls", ())]
        assert owed == []


def test_what_is_no_run_is_passed_over_in_the_list_of_runs(home):
    Agent(ScriptedModel(["Hi."])).run("Go", "x")
    (home / "runs" / "._x.jsonl").write_bytes(b"\0\5")
    shutil.copy(home / "runs" / "x.jsonl", home / "runs" / "x (conflicted copy).jsonl")
    shutil.copy(home / "runs" / "x.jsonl", home / "runs" / "x.sync-conflict-20261227.jsonl")
    (home / "runs" / "loop.jsonl").symlink_to(home / "runs" / "loop.jsonl")
    (home / "runs" / "folder.jsonl").mkdir()
    (home / "runs" / "link.jsonl").symlink_to(home / "gone")
    assert [run["id"] for run in json.loads(CliRunner().invoke(main, ["runs", "--json"]).stdout)] == ["x"]
    assert "Hi." in CliRunner().invoke(main, ["log", "last"]).stdout


@pytest.mark.parametrize("kind", [str, Path])
def test_a_database_address_is_no_home(kind):
    with pytest.raises(InputError, match="store=") as raised:
        Agent(ScriptedModel([]), home=kind("postgresql://ana:hunter2@db/runs"))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("preview", [1250, {"to": "Ana"}])
def test_the_log_shows_a_preview_that_is_not_text(home, preview):
    records = map(json.loads, (SAMPLES / "journal-format-1.jsonl").read_bytes().splitlines())
    lines = [json.dumps(one | {"preview": preview} if "preview" in one else one) for one in records]
    (home / "runs").mkdir(exist_ok=True)
    (home / "runs" / "r.jsonl").write_text("\n".join(lines) + "\n")
    assert str(preview) in CliRunner().invoke(main, ["log", "r"], catch_exceptions=False).stdout


@given(st.data())
def test_a_damaged_journal_opens_or_is_refused_by_its_line(home, data):
    lines = (SAMPLES / "journal-format-1.jsonl").read_bytes().splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    record = json.loads(lines[at])
    odd = st.sampled_from([None, True, -1, 1.5, "", "x", [], [None], [{}], {}, {"x": 1}])
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(odd)
    lines[at] = data.draw(
        st.just(json.dumps(record).encode()) | st.sampled_from([*lines, b"[" * 10**5, b"\xff"])
    )
    (home / "runs").mkdir(exist_ok=True)
    (home / "runs" / "r.jsonl").write_bytes(b"\n".join(lines) + b"\n")
    for arguments in (["log", "r"], ["log", "r", "--json"], ["runs"]):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0 or "is damaged" in result.stderr or "newer" in result.stderr


def test_events_compare_and_print_by_their_fields():
    notice = Notice(at=1.0, text="Hi")
    assert repr(notice) == "Notice(type='notice', at=1.0, text='Hi')"
    assert notice == Notice(at=1.0, text="Hi") != Notice(at=1.0, text="Ho")
    assert notice != TextDelta(type="notice", at=1.0, text="Hi")
