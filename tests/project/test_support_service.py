"""examples/support_service.py, over HTTP, with its model behind HTTP too."""

import json
import runpy
import threading
from pathlib import Path

import pytest
from sample_files import PNG64
from serving import events_of, served

from surefoot.testing import call

EXAMPLE = Path(__file__).parents[2] / "examples" / "support_service.py"


class Desk:
    def __init__(self, client, shops):
        self.client, self.acme, self.birch = client, shops["acme"], shops["birch"]

    def put(self, path, token="acme-site", **body):
        return self.client.put(f"/tickets/t1/{path}", json=body, headers={"Authorization": f"Bearer {token}"})

    def say(self, text, message="m1", token="acme-site", **more):
        return events_of(self.put(f"messages/{message}", token, text=text, **more))

    def ticket(self, token="acme-site"):
        return self.client.get("/tickets/t1", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def desk(chat_server):
    example = runpy.run_path(str(EXAMPLE))
    with served(example["app"]) as client:
        yield Desk(client, example["SHOPS"])


def test_each_shop_has_its_own_instructions_orders_and_tickets(desk, chat_server):
    chat_server.script(*[call("get_order", order="A7"), lambda body: body["messages"][-1]["content"]] * 2)
    assert "kettle" in desk.say("What is order A7?")[-1]["answer"]
    assert (desk.ticket("birch-site").status_code, desk.ticket("nobody").status_code) == (404, 401)
    assert desk.say("What is order A7?", token="birch-site")[-1]["answer"] == "Birch Books has no order A7."
    first, _, third, _ = (request["messages"][0]["content"] for request in chat_server.requests)
    assert "Acme Kitchen" in first and "Birch Books" in third


def test_events_arrive_while_the_run_is_going_and_a_dropped_request_pays_once(desk, chat_server):
    asked, hung_up = threading.Event(), threading.Event()
    chat_server.script(call("refund", order="A7"), lambda _: asked.set() or (hung_up.wait(30) and "Lost."))
    request = {"json": {"text": "Refund A7"}, "headers": {"Authorization": "Bearer acme-site"}}
    with desk.client.stream("PUT", "/tickets/t1/messages/m1", **request) as response:
        lines = response.iter_lines()
        assert json.loads(next(lines).removeprefix("data: ")) == {"type": "start"}
        assert asked.wait(30) and desk.ticket().json()["status"] == "running"
    while desk.ticket().json()["status"] == "running":
        pass
    hung_up.set()

    chat_server.script("I refunded 30.00.")
    *_, text, end = desk.say("Refund A7")
    assert (text["text"], end["status"], end["unchecked"]) == ("I refunded 30.00.", "answered", [])
    assert desk.say("Refund A7") == [end]
    assert (list(desk.acme.payments.values()), len(chat_server.requests)) == ([30], 3)
    assert desk.put("messages/m1", text="Refund A8").status_code == 400


def test_refund_over_the_limit_waits_for_the_shops_own_approver(desk, chat_server):
    chat_server.script("Hello.", call("refund", order="A8"), "I refunded 420.00.")
    desk.say("Hello")
    *_, asked, end = desk.say("Refund A8", "m2")
    assert (asked["arguments"], end["status"]) == ({"order": "A8"}, "waiting")

    path = f"decisions/{asked['id']}"
    assert [desk.put(path, token, approve=True).status_code for token in ("acme-site", "birch-tom")] == [
        403,
        404,
    ]
    assert (desk.say("Refund A8", "m2")[-1]["status"], desk.acme.payments) == ("waiting", {})
    for _ in range(2):
        assert events_of(desk.put(path, "acme-maria", approve=True))[-1]["answer"] == "I refunded 420.00."
    assert desk.say("Refund A8", "m2")[-1]["answer"] == "I refunded 420.00."
    assert [(one["outcome"], one["by"]) for one in desk.ticket().json()["calls"]] == [("ok", "maria")]
    assert list(desk.acme.payments.values()) == [420]


def test_sub_agent_works_for_the_same_shop_and_its_guess_is_flagged(desk, chat_server):
    answer = "It is held at the Leeds depot, and will come in 12 days."
    chat_server.script(call("shipping", task="Trace A8"), call("track_parcel", order="A8"), answer, answer)
    *others, end = desk.say("Where is A8?")
    assert (end["answer"], end["unchecked"]) == (answer, ["12"])
    assert [event["text"] for event in others if event["type"] == "text"] == [answer]


def test_uploaded_image_reaches_the_model_and_a_bad_one_is_named(desk, chat_server):
    chat_server.script("That lid is cracked.")
    upload = {"name": "lid.png", "media_type": "image/png", "data": PNG64}
    refused = desk.put("messages/m1", text="Look", files=[upload | {"data": "SGVsbG8="}])
    assert (refused.status_code, refused.json()["detail"][:26]) == (400, "files[0] (lid.png) is not ")
    assert desk.say("Look", files=[upload])[-1]["answer"] == "That lid is cracked."
    assert chat_server.requests[0]["messages"][-1]["content"][1]["image_url"]["url"].endswith(PNG64)
