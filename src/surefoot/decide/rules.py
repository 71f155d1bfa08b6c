"""`Rules`: everything about an agent that deciding depends on, as plain data."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from surefoot.core.events import plain
from surefoot.core.messages import ToolSpec

Grounding = Literal["flag", "repair", "off"]


@dataclass(frozen=True, kw_only=True)
class Rules:
    """An agent's options. Of its models and callbacks, it holds only that they are there.

    Attributes:
        consults_tools: Some tool has a `due` or a `conclude`.
        checks_answers: There is a `check_answer` or an `output` model.
    """

    instructions: str
    tools: Mapping[str, ToolSpec]
    require: tuple[str, ...]
    max_steps: int
    timeout: float | None
    max_cost: float | None
    grounding: Grounding
    output_name: str
    output_schema: dict[str, Any] | None
    fallback: str | None
    has_tool_model: bool
    consults_tools: bool
    checks_answers: bool

    @cached_property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(self.tools.values())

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
