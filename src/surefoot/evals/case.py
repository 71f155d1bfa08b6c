"""One case of a suite: the question, the agent, and what is expected."""

import hashlib
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)

from surefoot.evals.matching import check_pattern


class Reference(NamedTuple):
    """A function in a Python file."""

    path: Path
    name: str


class CallPattern(NamedTuple):
    """A tool, and those of its arguments that matter."""

    name: str
    arguments: dict[str, Any]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _file(value: Any, info: ValidationInfo) -> Path:
    path = Path(str(info.context), Path(str(value)).expanduser())
    if path.suffix != ".py" or not path.is_file():
        raise ValueError(f"{path} is not a Python file. Give the path of one, from the suite's folder.")
    return path.resolve()


def _reference(value: Any, info: ValidationInfo) -> Reference:
    file, _, name = str(value).rpartition(":")
    if not file or not name.isidentifier():
        raise ValueError(f'"{value}" names no function. Write FILE.py:function.')
    return Reference(_file(file, info), name)


def _phrase(value: Any) -> str:
    if isinstance(value, list | dict | None) or not str(value).strip():
        raise ValueError(f"{value!r:.60} is not text to look for. Put quotes around text that holds a colon.")
    check_pattern(value)
    return str(value).strip()


def _alternatives(value: Any) -> list[str]:
    return [_phrase(item) for item in _listed(value) or [value]]


def _call_pattern(value: Any) -> CallPattern:
    if isinstance(value, str):
        return CallPattern(value, {})
    if isinstance(value, dict) and len(value) == 1:
        ((name, arguments),) = value.items()
        if isinstance(arguments, dict | None):
            check_pattern(arguments)
            return CallPattern(name, arguments or {})
    raise ValueError(f"{value!r:.60} is not a call. Write a tool's name, or {{name: {{argument: value}}}}.")


_Names = Annotated[list[str], BeforeValidator(_listed)]
_Phrases = Annotated[list[Annotated[list[str], PlainValidator(_alternatives)]], BeforeValidator(_listed)]
_Calls = Annotated[list[Annotated[CallPattern, PlainValidator(_call_pattern)]], BeforeValidator(_listed)]
_Function = Annotated[Reference | None, PlainValidator(_reference)]


class Case(BaseModel):
    """The keys of a case. The manual says what each one means."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1)
    id: str
    earlier: _Names = []
    part: str = ""
    tags: _Names = []
    tools: Annotated[list[Annotated[Path, PlainValidator(_file)]], BeforeValidator(_listed)] = []
    instructions: str = ""
    agent: _Function = None
    given: dict[str, Any] = {}
    approve: _Names = []
    status: Literal["answered", "limit", "waiting", "failed"] = "answered"
    holds: _Phrases = []
    lacks: _Phrases = []
    calls: _Calls = []
    allowed: _Calls = []
    forbidden: _Calls = []
    actions: _Names = []
    assumptions: bool = False
    check: _Function = None
    counts: _Function = None

    @field_validator("calls")
    @classmethod
    def _names_tools(cls, calls: list[CallPattern]) -> list[CallPattern]:
        if any(call.name == "*" for call in calls):
            raise ValueError('"*" names no tool. Name the one that must be called.')
        return calls

    @model_validator(mode="after")
    def _has_one_agent(self) -> Self:
        if self.agent and (self.tools or self.instructions):
            raise ValueError('"agent" sets the tools and instructions itself. Remove it, or remove those.')
        return self

    @property
    def functions(self) -> list[Reference]:
        return [reference for reference in (self.agent, self.check, self.counts) if reference]

    @property
    def fingerprint(self) -> str:
        """Changes when the case, or a file that it names, is edited."""
        digest = hashlib.sha256(repr(self).encode())
        for path in [*self.tools, *(reference.path for reference in self.functions)]:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]
