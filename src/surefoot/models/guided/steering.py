"""Drafting calls one decision at a time, with an eye on the model's probabilities.

A small model nearly always calls something, and stops early. Its doubts show only in the odds.
"""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from surefoot.core.errors import ModelError
from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.models.guided.checks import merged
from surefoot.models.guided.drafting import MOST_CALLS, Drafter
from surefoot.models.guided.engine import Turn
from surefoot.models.guided.intent import changes_things
from surefoot.models.guided.leads import suppliers
from surefoot.models.guided.need import GRAVE_DOUBT, needs_tool
from surefoot.models.guided.pen import read_object
from surefoot.models.guided.prompts import OPEN
from surefoot.models.guided.redrafting import tightened
from surefoot.models.guided.schemas import Schema, only_required
from surefoot.models.guided.tracing import Source, Traced

_TRUSTED = 0.007  # Up to this doubt, a value that nothing gave is taken for an inference.
_PLAUSIBLE = 0.003  # The odds that make a tool worth a look.
_NEARLY = 0.15  # The odds that make a tool worth a try once the first choice has missed.
_BETTER_THAN_A_GUESS = 0.05
_ANOTHER_CALL = 0.1
_TRIES = 2
_LAST, _MORE = "}]", "},"
_START = OPEN + "["
_Ranking = list[tuple[ToolSpec, float]]


@dataclass(frozen=True)
class _Draft:
    """A call, and the reply up to the end of its arguments."""

    traced: Traced
    text: str
    more: bool


class SteeredDrafter(Drafter):
    tagged = True

    @cached_property
    def _turns(self) -> list[Turn]:
        return self.prompts.calling(tagged=True)

    async def first_calls(self) -> list[ToolCall]:
        doubt = await self._doubt()
        if doubt > GRAVE_DOUBT:
            return []
        ranked = await self._rank(_START, self.prompts.tools)
        if not await needs_tool(self.pen, self.scene.now.question, doubt, *ranked[0]):
            return []
        self.runner_up = next((tool.name for tool, chance in ranked[1:] if chance > _NEARLY), "")
        try:
            return await self._draft_step(ranked, trusting=doubt <= _TRUSTED)
        except ModelError as error:
            if error.fault == "garbled" and doubt > _TRUSTED:
                return []  # With nothing to go on, the model invents arguments without end.
            raise

    async def next_calls(self, tools: list[ToolSpec]) -> list[ToolCall]:
        return await self._draft_step(await self._rank(_START, tools), trusting=False)

    async def fill(self, turns: list[Turn], name: str, schema: Schema) -> dict[str, Any]:
        reply = await self.pen.extend(turns, _opening(_START, name), schema, [_LAST, _MORE])
        return read_object(reply)[0]

    async def _doubt(self) -> float:
        """The model can decline in words or with an empty list. This is the geometric mean of the two."""
        opens = sum((await self.pen.weigh(self._turns, "", [OPEN, "["])).values())
        if opens < 0.25:
            return 1.0
        empty = (await self.pen.weigh(self._turns, OPEN, ["[]", "[{"]))["[]"]
        return 1.0 if empty > 0.5 else math.sqrt(max(1 - opens, 0) * empty)

    async def _draft_step(self, ranked: _Ranking, *, trusting: bool) -> list[ToolCall]:
        draft = await self._lead_call(ranked, trusting)
        if not draft:
            return []
        calls, latest = [draft.traced.call], self.scene.now.latest
        is_detour = bool(self.held_back) or self.scene.just_missed
        if is_detour and len(latest) == 1:
            return calls
        for _ in range(MOST_CALLS - 1):
            if (chance := await self._chance_of_more(draft)) <= _ANOTHER_CALL:
                break
            pushed, text = chance < 0.5, f"{draft.text}{_MORE} "
            tool, _ = (await self._rank(text, [tool for tool, _ in ranked]))[0]
            if self._is_unasked(tool.name) or (is_detour and tool.name != calls[0].name):
                break
            draft = await self._draft(text, tool)
            traced = draft.traced
            if self._is_repeat(traced.call, calls) or (pushed and not self._adds_to(calls, traced)):
                break
            if traced.invented or (traced.lacking and (tool.name != calls[0].name or not trusting)):
                self.held_back.setdefault(tool.name, traced.lacking)
                break
            calls = merged(calls, traced.call) if self.checked else [*calls, traced.call]
        return calls

    async def _lead_call(self, ranked: _Ranking, trusting: bool) -> _Draft | None:
        """The likeliest call that passes the checks, or else a lookup of the argument that it lacks."""
        allowed = [(tool, chance) for tool, chance in ranked if not self._is_unasked(tool.name)]
        tries = [
            tool
            for tool, chance in allowed[:_TRIES]
            if tool is ranked[0][0] or chance >= _PLAUSIBLE or self.scene.now.results
        ]
        for tool in tries:
            try:
                draft = await self._draft(_START, tool)
            except ModelError as error:
                if error.fault != "garbled" or tool is tries[-1]:
                    raise
                continue  # An argument without end is one that the model had to invent.
            traced = draft.traced
            if self._is_repeat(traced.call, []):
                continue
            if not traced.lacking:
                return draft
            lookup = await self._look_up(traced, {other.name for other, odds in ranked if odds > _PLAUSIBLE})
            if lookup or (traced.invented and trusting):
                self.held_back[tool.name] = traced.lacking
                return lookup
            if traced.guessed and (better := await self._founded(allowed[1:_TRIES], tool)):
                return better
            return None if traced.invented or (traced.guessed and not trusting) else draft
        return None

    async def _founded(self, others: _Ranking, guessing: ToolSpec) -> _Draft | None:
        """A call to a tool that was nearly chosen, and that needs no guess."""
        for tool, chance in others:
            if tool is not guessing and chance > _BETTER_THAN_A_GUESS and not changes_things(tool):
                draft = await self._draft(_START, tool)
                if not draft.traced.lacking and not self._is_repeat(draft.traced.call, []):
                    return draft
        return None

    async def _look_up(self, wanted: Traced, plausible: set[str]) -> _Draft | None:
        """A call that may supply what another lacks. A mere guess gives way only to a plausible tool."""
        for tool in suppliers(wanted.lacking, self.prompts.tools, self.scene)[:_TRIES]:
            if wanted.invented or wanted.misfit or tool.name in plausible:
                draft = await self._draft(_START, tool)
                call = draft.traced.call
                is_founded = wanted.invented or self.scene.source.quotes(list(call.object.values()))
                if is_founded and not draft.traced.lacking and not self._is_repeat(call, []):
                    return draft
        return None

    async def _rank(self, text: str, tools: list[ToolSpec]) -> _Ranking:
        if len(tools) == 1:
            return [(tools[0], 1.0)]
        names = [json.dumps(tool.name, ensure_ascii=False)[1:] for tool in tools]
        odds = await self.pen.weigh(self._turns, text + '{"name": "', names)
        return sorted(zip(tools, odds.values(), strict=True), key=lambda pair: -pair[1])

    async def _draft(self, text: str, tool: ToolSpec) -> _Draft:
        opening = _opening(text, tool.name)
        schema = self._schema(tool)
        reply = await self.pen.extend(self._turns, opening, schema, [_LAST, _MORE])
        if reply.cut and (bare := only_required(schema)) != schema:
            reply = await self.pen.extend(self._turns, opening, bare, [_LAST, _MORE])
        arguments, ending = read_object(reply)
        traced = self._trace(ToolCall(tool.name, arguments))
        if self.checked and (tight := tightened(schema, traced, tool, self.scene.now.question)) != schema:
            reply = await self.pen.extend(self._turns, opening, tight, [_LAST, _MORE])
            arguments, ending = read_object(reply)
            traced = self._trace(ToolCall(tool.name, arguments))
        return _Draft(traced, opening + reply.text.removesuffix(ending), ending == _MORE)

    async def _chance_of_more(self, draft: _Draft) -> float:
        if draft.more:
            return 1.0
        # The closing marks often share a token with the comma, so the look starts before them.
        head = draft.text.rstrip('"]}')
        tail = draft.text[len(head) :]
        odds = await self.pen.weigh(self._turns, head, [tail + _MORE, tail + _LAST])
        return odds[tail + _MORE] / (sum(odds.values()) or 1.0)

    def _adds_to(self, calls: list[ToolCall], traced: Traced) -> bool:
        """Whether a call takes up something that was said, and that the others leave out."""
        used = Source(json.dumps([call.arguments for call in calls], ensure_ascii=False))
        values = traced.call.object.values()
        return not traced.lacking and any(self.scene.source.quotes(v) and not used.quotes(v) for v in values)


def _opening(text: str, name: str) -> str:
    return f'{text}{{"name": {json.dumps(name, ensure_ascii=False)}, "arguments":'
