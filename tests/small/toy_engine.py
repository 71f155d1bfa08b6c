"""A stand-in for a small model, which writes what its script says as far as the grammar lets it."""

import json
import re
from contextlib import nullcontext
from dataclasses import dataclass

from surefoot import Agent, Model, Usage
from surefoot.core.errors import ModelError
from surefoot.models.base import Backend
from surefoot.models.engine import Written


def call(name, /, **arguments):
    return name, arguments


def held_to(schema, value):
    if "enum" in schema:
        return next((one for one in schema["enum"] if str(one) == str(value)), schema["enum"][-1])
    if "properties" not in schema:
        return (
            {"string": "x0x0", "boolean": True}.get(schema.get("type"), 1234567890)
            if value is None
            else value
        )
    parts = schema["properties"].items()
    return {
        name: held_to(part, value.get(name)) for name, part in parts if name in (*value, *schema["required"])
    }


class Toy:
    """It makes the calls of `wanted` whatever it is asked. If the grammar allows none, it invents one."""

    continues = True

    def __init__(self, *wanted, answers=("As an AI, I cannot say.",), window=4096, cap=None):
        self.wanted, self.answers, self.window, self.cap = wanted, list(answers), window, cap
        self.prompts = []

    async def write(self, turns, *, max_tokens, schema=None, on_text=None, opening="", endings=()):
        self.prompts.append("\n".join(turn.content for turn in turns))
        if len(self.prompts[-1].encode()) > self.window * 2:
            raise ModelError("too long", "overflow")
        if "<tools>" in turns[0].content:
            return Written(self.calling(schema, opening), Usage(10, 1))
        text = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        pieces = re.findall(r"\s*\S+", text)
        for piece in pieces[:max_tokens] if on_text else ():
            on_text(piece)
        return Written("".join(pieces[:max_tokens]), Usage(10, 1), len(pieces) > max_tokens)

    def calling(self, schema, opening):
        if schema is None:
            return '[{"name": ' if self.wanted else "[]"
        if not opening:
            forms = schema["properties"]["calls"]["items"]["anyOf"]
            schemas = {
                form["properties"]["name"]["enum"][0]: form["properties"]["arguments"] for form in forms
            }
            made = [one for one in self.wanted if one[0] in schemas] or [(next(iter(schemas)), {})]
            return json.dumps(
                {
                    "calls": [
                        {"name": name, "arguments": held_to(schemas[name], given)} for name, given in made
                    ]
                }
            )
        names = re.findall(r'"name": "([^"]+)"', opening)
        if opening.endswith('"name":'):
            allowed = [name for name, _ in self.wanted if name in schema["enum"]] or schema["enum"]
            return f' "{allowed[min(len(names), len(allowed) - 1)]}",'
        own = [given for name, given in self.wanted if name == names[-1]] or [{}]
        place = min(names.count(names[-1]), len(own))
        return f" {json.dumps(held_to(schema, own[place - 1]))}" + ("}," if place < len(own) else "}]")


class PlainToy(Toy):
    """As Ollama, it cannot go on from an opening."""

    continues = False


class ToyBackend(Backend):
    name, window, guided = "toy", None, True

    def __init__(self, toy):
        self.toy = toy

    async def complete(self, request, emit):
        raise AssertionError("A guided model is reached through its engine.")

    def engine(self):
        return nullcontext(self.toy)

    def cost(self, usage):
        return 0.0


@dataclass(frozen=True, eq=False)
class ToyModel(Model):
    toy: Toy = None

    def _connect(self):
        return ToyBackend(self.toy)


def agent(toy, *tools, **settings):
    return Agent(model=ToyModel("local", toy), tools=tools, **settings)


def made(run):
    return [(one.name, one.arguments) for one in run.calls]
