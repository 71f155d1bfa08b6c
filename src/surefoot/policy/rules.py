"""`Rules`: everything about an agent that deciding depends on."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from surefoot.core.events import plain
from surefoot.core.messages import Due, ToolSpec
from surefoot.core.run import Run
from surefoot.core.state import State
from surefoot.tools.schema import schema_of
from surefoot.tools.tool import Tool

if TYPE_CHECKING:
    from pydantic import BaseModel

Grounding = Literal["flag", "repair", "off"]


@dataclass(frozen=True, kw_only=True)
class Rules:
    """An agent's options, with its models reduced to what routing needs to know."""

    instructions: str
    tools: Mapping[str, Tool]
    require: tuple[str, ...]
    max_steps: int
    timeout: float | None
    max_cost: float | None
    grounding: Grounding
    check_answer: Callable[[str, Run], str | None] | None
    output: "type[BaseModel] | None"
    fallback: str | None
    has_tool_model: bool

    @cached_property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(tool._signature.spec for tool in self.tools.values())

    @cached_property
    def output_schema(self) -> dict[str, Any] | None:
        return schema_of(self.output) if self.output else None

    @cached_property
    def preamble(self) -> bytes:
        """What every request holds besides the history."""
        specs = [
            {name: part for name, part in spec.items() if name != "declared"} for spec in plain(self.specs)
        ]
        return json.dumps([self.instructions, specs, self.output_schema], default=str).encode()

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.preamble):08x}"

    def owed(self, state: State) -> dict[str, Due]:
        """The calls that have to be made before an answer counts."""
        run = state.view()
        owed = {name: due for name, tool in self.tools.items() if tool.due and (due := tool.due(run))}
        for name in self.require:
            if not any(
                call.name == name and call.outcome not in ("invalid", "skipped") for call in run.calls
            ):
                owed.setdefault(name, Due(f"Call {name} before you answer."))
        return owed

    def conclusion(self, state: State) -> str | None:
        """The answer that a tool has written in code, if any."""
        texts = (tool.conclude(state.view()) for tool in self.tools.values() if tool.conclude)
        return next((text for text in texts if text is not None), None)
