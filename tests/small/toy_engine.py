"""A stand-in for a small model: a few whole replies with their probabilities, read out token by token."""

import json
import re
from dataclasses import dataclass

from surefoot import Agent, Model, Usage
from surefoot.core.errors import ModelError
from surefoot.models.base import Backend
from surefoot.models.guided import Techniques, take_turn
from surefoot.models.guided.engine import Odds, Written


def calls(*pairs):
    """A reply that makes calls: `calls("a", {"x": 1}, "b", {})`."""
    listed = [{"name": name, "arguments": given} for name, given in zip(pairs[::2], pairs[1::2], strict=True)]
    return f"<tool_call>{json.dumps(listed)}</tool_call>"


class PlainToy:
    """`script` maps a text to the replies for a prompt that holds it. The last key that is found wins."""

    def __init__(self, script, answers=("Done.",), kind="lookup", window=4096):
        self.script, self.answers, self.kind, self.window = script, list(answers), kind, window
        self.prompts, self.schemas = [], []

    def replies(self, turns, opening=""):
        self.prompts.append("\n".join(turn.content for turn in turns))
        if len(self.prompts[-1].encode()) > self.window * 2:
            raise ModelError("too long", "overflow")
        if turns[0].content.startswith("Sort each message"):
            return {f"{opening} {self.kind}": 1.0}
        found = [replies for text, replies in self.script.items() if text in turns[-1].content] or [calls()]
        return found[-1] if isinstance(found[-1], dict) else {found[-1]: 1.0}

    async def write(self, turns, *, max_tokens, schema=None, on_text=None):
        replies = self.replies(turns)
        if schema and "calls" in schema["properties"]:
            listed = re.sub("</?tool_call>", "", max(replies, key=replies.get))
            return Written(f'{{"calls": {listed}}}', Usage(10, 1))
        text = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        pieces = re.findall(r"\s*\S+", text)
        for piece in pieces[:max_tokens] if on_text else ():
            on_text(piece)
        return Written("".join(pieces[:max_tokens]), Usage(10, 1), len(pieces) > max_tokens)


class Toy(PlainToy):
    def rests(self, turns, opening):
        replies = self.replies(turns, opening)
        return {text[len(opening) :]: p for text, p in replies.items() if text.startswith(opening)}

    async def odds(self, turns, opening):
        rests, tokens = self.rests(turns, opening), {}
        for rest, chance in rests.items():
            tokens[rest[:3]] = tokens.get(rest[:3], 0) + chance / sum(rests.values())
        return Odds(tokens, Usage(1, 1))

    async def extend(self, turns, opening, *, max_tokens, schema, endings):
        self.schemas.append(schema)
        rests = self.rests(turns, opening) or {
            f" {json.dumps(dict.fromkeys(schema['required'], 'x0x'))}}}]": 1
        }
        rest = max(rests, key=rests.get)
        _, end = json.JSONDecoder().raw_decode(rest, 1)
        return Written(rest[: end + 2], Usage(1, 1))


class ToyBackend(Backend):
    name, window = "toy", None

    def __init__(self, model):
        self.model = model

    async def complete(self, request, emit):
        model = self.model
        techniques = Techniques.from_options(model.options or {})
        return await take_turn(
            model.engine, request, emit, max_tokens=model.max_output_tokens, techniques=techniques
        )

    def cost(self, usage):
        return 0.0


@dataclass(frozen=True, eq=False)
class ToyModel(Model):
    engine: PlainToy = None

    def _connect(self):
        return ToyBackend(self)


def agent(engine, *tools, cap=None, options=None, **settings):
    return Agent(
        model=ToyModel("local", engine, max_output_tokens=cap, options=options), tools=tools, **settings
    )
