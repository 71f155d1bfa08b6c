import json
import re
import runpy
import socket
import threading
from pathlib import Path

import httpx2
import pytest

from surefoot import Model
from surefoot.testing import ScriptedModel, call

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in PAGES
    for number, code in enumerate(
        re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8")), 1
    )
]


@pytest.mark.parametrize("code", BLOCKS)
def test_python_in_the_manual_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Model, "_connect", lambda model: ScriptedModel(lambda request: "Done.")._connect())
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    assert runpy.run_path("example.py", run_name="__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_minimal_agent_answers_in_under_30_lines(chat_server, capsys):
    example = ROOT / "examples" / "minimal.py"
    chat_server.script(call("check_stock", product="Kettle"), "There are 12.")
    runpy.run_path(str(example))
    assert capsys.readouterr().out.endswith("-> 12 in stock\nThere are 12.\n")
    assert len(example.read_text().splitlines()) < 30


@pytest.fixture
def service(chat_server):
    import uvicorn

    example = runpy.run_path(str(ROOT / "examples" / "web_service.py"))
    server = uvicorn.Server(uvicorn.Config(example["app"], log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with httpx2.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=30) as client:
            yield client, example["refunds"]
        server.should_exit = True
        thread.join()


def events_of(response):
    return [json.loads(line.removeprefix("data: ")) for line in response.text.splitlines() if line]


def test_web_service_streams_events_and_takes_an_approval(service, chat_server):
    client, refunds = service
    chat_server.script(call("refund", order="A7"), "Refunded.")
    *_, asked, stopped = events_of(client.put("/runs/r", json={"text": "Refund A7"}))
    assert (asked["type"], stopped["status"], refunds) == ("approval_requested", "waiting", [])

    assert client.post(f"/runs/r/calls/{asked['call_id']}", json={"approve": True}).status_code == 204
    assert events_of(client.post("/runs/r/resume"))[-1]["answer"] == "Refunded."
    assert events_of(client.put("/runs/r", json={"text": "Refund A7"}))[-1]["answer"] == "Refunded."
    assert (client.get("/runs/r").json()["status"], refunds) == ("answered", ["A7"])
    assert client.post("/runs/other/resume").status_code == 400
