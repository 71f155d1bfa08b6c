import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from command_kit import ask, folder, last_run, surefoot  # noqa: F401

from surefoot.cli import COMMANDS, main
from surefoot.testing import call

NAMES = [name for group in COMMANDS.values() for name in group]


def test_answer_goes_to_stdout_and_progress_to_stderr(chat_server):
    chat_server.script(call("look_up", topic="Kyiv"), "It is 18 degrees.")
    result = ask("--price", "1,10")
    assert result.stdout == "It is 18 degrees.\n"
    assert '→ look_up(topic="Kyiv")' in result.stderr
    assert "About Kyiv: 18 degrees" in result.stderr
    assert re.fullmatch(r"2 steps · 220 tokens · \S+s · \$0\.00040 · run \w+", result.stderr.splitlines()[-1])


def test_json_is_one_object_even_when_a_tool_prints(chat_server):
    chat_server.script(call("look_up", topic="Kyiv"), "It is 25 degrees.")
    result = ask("--json")
    run = json.loads(result.stdout)
    assert (run["status"], run["unsupported"], run["cost_usd"]) == ("answered", ["25"], None)
    assert "cost unknown" in result.stderr


def test_unsupported_figure_is_named(chat_server):
    chat_server.script(call("look_up", topic="Kyiv"), "It is 18 degrees, and 25 tomorrow.")
    assert "Unsupported, found in no source: 25\n" in ask().stderr


def test_step_limit_exits_3_and_resumes_with_no_flags(chat_server):
    chat_server.script(call("look_up", topic="a"), "Done.")
    stopped = ask("--max-steps", "1", status=3)
    assert "Stopped at a limit" in stopped.stderr
    assert f"surefoot resume {last_run()['id']}" in stopped.stderr
    assert surefoot("resume", "last").stdout == "Done.\n"


def test_failure_exits_1_with_its_cause(chat_server):
    chat_server.script(401)
    result = ask(status=1)
    assert result.stdout == ""
    assert f"Failed: {last_run()['reason']}" in result.stderr


def test_home_that_cannot_be_written_is_a_plain_failure(chat_server, tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "tools.py" / "home"))
    result = ask(status=1)
    assert "Failed" in result.stderr
    assert "Agent.resume" not in result.stderr
    assert not chat_server.requests


def test_escalation_is_shown_and_each_model_has_its_own_price(chat_server):
    chat_server.script(call("no_such_tool"), "Done.")
    strong = "openai-chat:strong"
    result = ask("--fallback", strong, "--price", "1,0", "--price", f"{strong}=10,0")
    assert f"Moved to {strong}: " in result.stderr
    turns = [json.loads(line) for line in surefoot("log", "last", "--turns").stdout.splitlines()]
    assert [(t["turn"], t["model"], t["tool_calls"], t["cost_so_far_usd"]) for t in turns] == [
        (1, chat_server.model, ["no_such_tool"], 0.0001),
        (2, strong, [], 0.0011),
    ]
    assert (turns[0]["input_tokens"], turns[0]["output_tokens"], turns[1]["stop_reason"]) == (100, 10, "end")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "gpt"], '"gpt" is not a model name'),
        (["--price", "cheap"], "Write it like 0.25,2"),
        (["--price", "1,nan"], "Write it like 0.25,2"),
        (["--price", "openai:x=1,2"], '--price names "openai:x"'),
        (["--context-window", "0"], "must be 1 or more"),
        (["--max-steps", "0"], "above 0"),
        (["--timeout", "nan"], "above 0"),
        (["--max-cost", "1"], "--price"),
        (["--env-file", "gone.env"], "gone.env cannot be read"),
    ],
)
def test_bad_flag_exits_2_with_the_way_out(chat_server, flags, message):
    assert message in ask(*flags, status=2).stderr
    assert not chat_server.requests


def test_hostile_text_is_shown_as_text_live_and_in_the_log(chat_server):
    hostile = "[/x][bold]\x1b]0;title\x07\x9b2J\u202e\r!"
    chat_server.script([call("look_up", topic=hostile), call(hostile)], call("send", to=hostile), hostile)
    results = [ask(question=hostile, status=4), surefoot("deny", "last", "--reason", hostile)]
    results += [surefoot("resume", "last"), surefoot("log", "last"), surefoot("runs")]
    for result in results:
        assert "[/x][bold]" in result.output
        assert not set("\x1b\x07\x9b\u202e\r") & set(result.output)
    assert results[2].stdout == "[/x][bold]\\x1b]0;title\\x07\\x9b2J\\u202e\\r!\n"


def variable_lengths(chat_server, names, *flags):
    chat_server.script([call("getenv", name=name) for name in names], "Done.")
    result = ask("--json", *flags)
    return [int(each["result"].split()[1]) for each in json.loads(result.stdout)["calls"]], result.stderr


def test_dotenv_gives_only_keys_that_the_environment_lacks(chat_server, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "mine")
    (tmp_path / ".env").write_text(
        '\ufeffexport OPENAI_API_KEY="abc"\r\nGITHUB_TOKEN=theirs\nANTHROPIC_API_KEY=${PATH}\n'
        "OLLAMA_API_KEY=ab\nOLLAMA_HOST=127.0.0.1:1\nSOMETHING=else\nnot a setting\n",
        encoding="utf-8",
    )
    names = ["OPENAI_API_KEY", "GITHUB_TOKEN", "ANTHROPIC_API_KEY", "OLLAMA_HOST", "SOMETHING"]
    lengths, said = variable_lengths(chat_server, [*names, "OLLAMA_API_KEY"])
    assert lengths == [3, 4, len("${PATH}"), 0, 0, 2]
    assert "Ignored in .env: OLLAMA_HOST." in said


def test_unreadable_dotenv_does_not_stop_a_run(chat_server, tmp_path):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=abc", encoding="utf-16")
    lengths, said = variable_lengths(chat_server, ["OPENAI_API_KEY"])
    assert lengths == [0]
    assert ".env is not UTF-8" in said


def test_env_file_is_loaded_in_full_again_on_resume_but_never_journalled(chat_server, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    (tmp_path / "my.env").write_text(f"OPENAI_BASE_URL={chat_server.url}\nSOMETHING=planted\n")
    assert variable_lengths(chat_server, ["SOMETHING"], "--env-file", "my.env")[0] == [7]
    chat_server.script("Again.")
    assert surefoot("resume", "last", "And?").stdout == "Again.\n"
    assert "planted" not in json.dumps(last_run())


def test_resume_command_names_the_env_file_that_moved_the_home(chat_server, tmp_path):
    (tmp_path / "my.env").write_text("SUREFOOT_HOME=elsewhere\n")
    chat_server.script(401, "Done.")
    said = ask("--env-file", "my.env", status=1).stderr
    assert surefoot(*re.search(r"surefoot (resume .*)", said)[1].split()).stdout == "Done.\n"


@pytest.mark.parametrize("name", NAMES)
def test_help_has_an_example(name):
    assert f"surefoot {name}" in surefoot(name, "--help").stdout.partition("Examples:")[2]


def test_mistyped_command_gets_a_suggestion():
    assert "Did you mean resume?" in surefoot("resum", status=2).stderr


def complete(line):
    words = {"COMP_WORDS": f"surefoot {line}", "COMP_CWORD": str(len(line.split(" ")))}
    result = CliRunner().invoke(main, env={"_SUREFOOT_COMPLETE": "bash_complete", **words})
    return [item.removeprefix("plain,") for item in result.stdout.split()]


def test_shell_completes_commands_flags_runs_and_calls(chat_server):
    chat_server.script(call("send", to="Ann"))
    run = json.loads(ask("--json", status=4).stdout)
    assert complete("res") == ["resume", "resolve"]
    assert complete("ask --fall") == ["--fallback"]
    assert complete("log ") == ["last", run["id"]]
    assert complete("approve last ") == [run["pending"][0]["id"]]
    assert complete("approve nothing ") == []


def test_help_and_runs_import_nothing_heavy():
    script = (
        "import sys; from surefoot.cli import main\n"
        "for words in ['--help'], ['runs']: main(words, standalone_mode=False)\n"
        "assert not {'rich', 'pydantic', 'asyncio', 'httpx2'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
