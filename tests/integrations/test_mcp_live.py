"""The reference servers for git, time and files, each found on PATH. No model is needed."""

import json
import shutil
import subprocess

import pytest

from surefoot import Agent
from surefoot.testing import ScriptedModel, call

pytestmark = pytest.mark.live


def installed(command, *args):
    if not shutil.which(command):
        pytest.skip(f"{command} is not on PATH")
    return {"command": command, "args": list(map(str, args)), "trusted": True}


def calls_to(servers, *calls):
    with Agent(ScriptedModel([*calls, "Done."]), mcp=servers) as agent:
        events = list(agent.stream("Go."))
        assert [event.text for event in events if event.type == "notice"] == []
        return agent.get(events[-1].run_id).calls


@pytest.fixture
def repository(tmp_path):
    for command in (["init"], ["config", "user.name", "Ada Quill"], ["config", "user.email", "a@b.example"]):
        subprocess.run(["git", "-C", tmp_path, *command], check=True, capture_output=True)
    return tmp_path


def test_git_commits_and_shows_the_commit(repository):
    (repository / "a.txt").write_text("one\n")
    here = {"repo_path": str(repository)}
    made = calls_to(
        {"git": installed("mcp-server-git", "--repository", repository)},
        call("git_add", files=["a.txt"], **here),
        call("git_commit", message="Add the first line", **here),
        call("git_log", max_count="1", **here),
        call("git_log"),
    )

    assert [each.outcome for each in made] == ["ok", "ok", "ok", "invalid"]
    assert "Ada Quill" in made[2].result and made[2].result.count("Add the first line") == 1


def test_time_is_converted_and_an_unknown_zone_is_a_miss():
    right, wrong = calls_to(
        {"time": installed("mcp-server-time", "--local-timezone", "UTC")},
        call("convert_time", source_timezone="UTC", time="12:00", target_timezone="Asia/Tokyo"),
        call("get_current_time", timezone="Atlantis/Capital"),
    )

    assert "T21:00" in json.loads(right.result)["target"]["datetime"]
    assert wrong.outcome == "miss"


def test_files_are_written_and_their_text_comes_back_once(tmp_path):
    (tmp_path / "dot.png").write_bytes(b"not really a picture")
    written, read, picture, absent = calls_to(
        {"files": installed("mcp-server-filesystem", tmp_path)},
        call("write_file", path=str(tmp_path / "a.txt"), content="Café\nau lait"),
        call("read_text_file", path=str(tmp_path / "a.txt")),
        call("read_media_file", path=str(tmp_path / "dot.png")),
        call("read_text_file", path=str(tmp_path / "b.txt")),
    )

    assert (written.outcome, read.result, absent.outcome) == ("ok", "Café\nau lait", "miss")
    assert picture.result.startswith("[The tool's file is not a PNG, JPEG, GIF, WebP or PDF file.")


def test_the_three_serve_one_agent_with_the_effects_that_they_declare(repository):
    servers = {
        "git": installed("mcp-server-git", "--repository", repository),
        "time": installed("mcp-server-time"),
        "files": installed("mcp-server-filesystem", repository),
    }
    with Agent(ScriptedModel([]), mcp=servers) as agent:
        effects = {tool.name: tool.effect for tool in agent.tools}

    assert {effects[name] for name in ("git_log", "get_current_time", "read_text_file")} == {"read"}
    assert {effects[name] for name in ("git_commit", "move_file")} == {"unsafe"}
