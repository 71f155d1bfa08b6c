"""`Rules`: everything about an agent that deciding depends on, as plain data."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from surefoot.core.errors import InputError
from surefoot.core.events import plain
from surefoot.core.history import RESULT_LIMIT
from surefoot.core.messages import ToolSpec

Grounding = Literal["flag", "repair", "off"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Rules:
    """An agent's options. Of its models and callbacks, it holds only that they are there.

    Attributes:
        consults_tools: Some tool has a `due` or a `conclude`.
        checks_answers: There is a `check_answer` or an `output` type.
        screened: The tools whose `approval` is a function.
        agents: The tools that are sub-agents.
        deadline: For a sub-agent, the run's seconds at which its parent's time is up.
        recalled: For a sub-agent, the person has moved on: it only sees through what was approved.
    """

    instructions: str
    tools: Mapping[str, ToolSpec] = field(default_factory=dict)
    require: tuple[str, ...]
    max_steps: int
    timeout: float | None
    max_cost: float | None
    grounding: Grounding
    output_name: str
    output_schema: dict[str, Any] | None
    fallback: str | None
    has_tool_model: bool
    consults_tools: bool = False
    checks_answers: bool
    max_result: int = RESULT_LIMIT
    screened: frozenset[str] = frozenset()
    agents: frozenset[str] = frozenset()
    deadline: float | None = None
    recalled: bool = False

    def check(self, *, all_tools: bool) -> None:
        """Raises `InputError` for an option that cannot be used."""
        if self.grounding not in get_args(Grounding):
            raise InputError(f'grounding must be "flag", "repair" or "off", but got {self.grounding!r}.')
        timeout = 1 if self.timeout is None else self.timeout
        for name, value in (("max_steps", self.max_steps), ("timeout", timeout)):
            if not (isinstance(value, int | float) and value > 0):
                raise InputError(f"{name} must be a number above 0, but got {value!r}.")
        if not (isinstance(self.max_result, int) and self.max_result > 0):
            raise InputError(f"max_result must be a whole number above 0, but got {self.max_result!r}.")
        if self.max_cost is not None and not self.max_cost >= 0:
            raise InputError(f"max_cost must be 0 or more, but got {self.max_cost}.")
        if all_tools and (missing := [name for name in self.require if name not in self.tools]):
            raise InputError(
                f'require names "{missing[0]}", but the tools are: {", ".join(self.tools) or "none"}.'
            )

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
