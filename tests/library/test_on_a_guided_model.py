"""Histories, files, output types and sub-agents, on a model that code guides."""

from typing import Literal

from sample_files import PNG
from small.toy_engine import Toy, agent, call

from surefoot import Agent, File
from surefoot.testing import ScriptedModel


def test_history_is_in_its_prompt():
    toy = Toy(answers=["Oksana."])
    history = [{"role": "user", "content": "I am Oksana."}, {"role": "assistant", "content": "Hello!"}]
    assert agent(toy).run("Who am I?", history=history).answer == "Oksana."
    assert "I am Oksana.\nHello!\nWho am I?" in toy.prompts[-1]


def test_image_is_refused_before_it_is_asked():
    toy = Toy()
    run = agent(toy).run("What is this?", files=[File(PNG, "image/png")])
    assert (run.reason.startswith("toy cannot see image/png"), toy.prompts) == (True, [])


def test_grammar_holds_a_tuple_to_its_items_and_the_output_is_streamed():
    class Watched(Toy):
        async def write(self, turns, **settings):
            self.schema = settings["schema"]
            return await super().write(turns, **settings)

    toy = Watched(answers=['["angry", 3]'])
    events = agent(toy, output=tuple[Literal["calm", "angry"], int]).stream("My mood, the 3rd time?")
    assert [event.value for event in events if event.type == "partial_output"] == [["angry"], ["angry", 3]]
    assert (toy.schema["prefixItems"][1], toy.schema["minItems"]) == ({"type": "integer"}, 2)


def test_its_sub_agents_guess_stays_flagged():
    question, said = "Where is the parcel of order A8?", "The parcel of order A8 comes in 12 days."
    child = Agent(ScriptedModel([said])).as_tool("shipping", "Find out where the parcel of an order is.")
    run = agent(Toy(call("shipping", task=question), answers=[said]), child).run(question)
    assert (run.calls[0].outcome, "12 days" in run.answer, run.unsupported) == ("ok", True, ["12"])
