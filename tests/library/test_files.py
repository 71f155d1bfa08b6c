import json

import pytest
from sample_files import PDF, PNG

from surefoot import Agent, Backend, File, InputError, Model, Reply, ToolCall, tool
from surefoot.runtime.runs import Runs
from surefoot.testing import ScriptedModel, call

PICTURE = File(PNG, "image/png", "lid.png")


class Blind(Backend):
    """It calls each tool once, and then repeats the last message."""

    async def complete(self, request, emit):
        if request.tools and not request.calls:
            return Reply(calls=(ToolCall(request.tools[0].name, {}),))
        return Reply(request.messages[-1].text)


BLIND = Model("blind", backend=Blind)


def test_file_is_stored_once_outside_the_journal_and_is_there_after_a_resume(home, tmp_path):
    (path := tmp_path / "photo.jpg").write_bytes(PNG)
    Agent(ScriptedModel(["Seen."])).run("Look", "r", files=[path])
    path.unlink()
    model = ScriptedModel(["The same."])
    Agent(model).resume("r", "And this?", files=[PICTURE])

    first, _, second = model.requests[0].messages
    assert [(file.data, file.media_type) for file in first.files + second.files] == [(PNG, "image/png")] * 2
    assert [file.read_bytes() for file in (home / "runs" / "r.files").iterdir()] == [PNG]
    assert b"iVBOR" not in (home / "runs" / "r.jsonl").read_bytes()
    Runs().delete("r")
    assert not list((home / "runs").iterdir())


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (PICTURE, "[File: lid.png (image/png)]"),
        (["Here.", PICTURE], "Here.\n[File: lid.png (image/png)]"),
        ({"photo": PICTURE, "n": 1}, '{"photo": "[File: lid.png (image/png)]", "n": 1}'),
    ],
)
def test_tool_returns_a_file_alone_or_among_other_things(value, text):
    model = ScriptedModel([call("photo"), "Seen."])
    run = Agent(model, [tool(lambda: value, name="photo")]).run("Go")
    assert (run.calls[0].result, run.calls[0].files) == (text, (PICTURE,))
    assert model.requests[1].messages[-1].files[0].data == PNG
    assert json.loads(json.dumps(run.to_dict()))["calls"][0]["files"][0]["name"] == "lid.png"


def test_unusable_file_from_a_tool_does_not_make_its_call_fail():
    run = Agent(BLIND, [tool(lambda: File(b"text", "text/plain"), name="export")]).run("Go")
    assert (run.calls[0].outcome, run.calls[0].files) == ("ok", ())
    assert "is not a PNG" in run.answer


def test_model_that_cannot_see_refuses_the_persons_file_until_they_move_on():
    agent = Agent(BLIND)
    run = agent.run("What is this?", files=[PICTURE])
    assert (run.status, run.steps) == ("failed", 0)
    assert run.reason.startswith("blind cannot see lid.png (image/png).")
    assert agent.resume(run.id, "Never mind.").answer == "Never mind."


def test_fallback_looks_at_what_the_first_model_cannot():
    assert Agent(BLIND, fallback=ScriptedModel(["A lid."])).run("What?", files=[PICTURE]).answer == "A lid."


def test_model_and_person_are_told_of_a_tools_file_that_it_cannot_see():
    events = list(Agent(BLIND, [tool(lambda: PICTURE, name="photo")]).stream("Go"))
    assert "[You cannot see lid.png (image/png)." in events[-1].answer
    assert [event.text for event in events if event.type == "notice"] == [
        "blind cannot see lid.png (image/png), and is told so."
    ]


def test_retry_must_bring_the_same_files():
    agent = Agent(ScriptedModel(["Seen."]))
    assert [agent.run("Look", "r", files=[PICTURE]).answer for _ in range(2)] == ["Seen."] * 2
    with pytest.raises(InputError, match="another question"):
        agent.run("Look", "r", files=[File(PDF, "application/pdf")])


def test_damaged_stored_file_fails_the_run_and_is_named(home):
    agent = Agent(ScriptedModel(["Seen."]))
    agent.run("Look", "r", files=[PICTURE])
    (home / "runs" / "r.files" / PICTURE.digest).write_bytes(PNG[:9])
    assert f"The file {PICTURE.digest[:12]} of" in agent.resume("r", "Again").reason


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        ("missing.png", ": there is no file at 'missing.png'"),
        (".", ": there is no file at"),
        (PNG, " must be a path or a File"),
        (File("text", "image/png"), " must hold bytes"),
        (File(b"", "image/png", "a.png"), r" \(a.png\) is empty"),
        (File(b"<svg/>", "image/svg+xml"), " is not a PNG, JPEG, GIF, WebP or PDF file"),
        (File(PNG + bytes(20_000_000), "image/png"), " is over the limit"),
    ],
    ids=range(7),
)
def test_bad_file_is_refused_by_its_place(bad, told):
    with pytest.raises(InputError, match=rf"^files\[1\]{told}"):
        Agent(BLIND).run("Look", files=[PICTURE, bad])
