"""`Tool` and `@tool`."""

import copy
import functools
import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from types import GenericAlias
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypedDict,
    Unpack,
    cast,
    get_args,
    overload,
)

from surefoot.core.errors import InputError
from surefoot.core.generics import Parameters, Returned
from surefoot.core.messages import Due, Effect, Evidence, ToolSpec
from surefoot.core.run import Call, Run
from surefoot.tools import schema as schemas
from surefoot.tools.argument_repair import mend
from surefoot.tools.context import Context
from surefoot.tools.validation import SchemaChecker, check_with_model

DEFAULT_TIMEOUT = 60.0
Approval = bool | Callable[[dict[str, Any], Context[Any]], bool | Awaitable[bool]]
Rest = ParamSpec("Rest")


class _Undeclared(str):
    """An effect that nobody stated. It equals "unsafe", and only a guide tells the two apart."""


UNDECLARED = cast(Effect, _Undeclared("unsafe"))


@dataclass(frozen=True, repr=False, eq=False)
class _Signature:
    spec: ToolSpec
    parameters: list[inspect.Parameter]
    check: Callable[[dict[str, Any]], dict[str, Any]]


class Tool(Generic[Parameters, Returned]):
    """A function that a model can call. It can still be called as the function itself.

    Args:
        name: By default, the function's.
        description: By default, from the docstring.
        parameters: A JSON Schema. By default, from the type hints and the docstring.
        function: Sync or async. It gets the arguments by keyword.
        effect: `read` changes nothing, `idempotent` is safe to run twice, and `unsafe` is not.
        approval: A person must say yes to each call, or to those for which this function of the arguments
            and the `Context` returns true.
        timeout: The seconds that a call may take; 60 by default.
        preview: Gives the text that a person sees before approving. A `ToolError` ends the call as a miss.
        evidence: How grounding takes the results. `computed` ones are checked facts only if the figures in
            the arguments were; `passages` are lines of files, which become `Run.sources`; `none` is for a
            tool that echoes the model's own words.
        due: Asked before each step whether this tool has to be called before an answer counts.
        conclude: Asked when nothing is due. Text that it returns is a guided model's answer; after
            an empty text, that model calls nothing more and writes its own.
        max_result: The characters of a result that the model sees, in place of the agent's `max_result`.
    """

    if not TYPE_CHECKING:
        __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        name: str | None = None,
        description: str | None = None,
        parameters: dict[str, Any] | None = None,
        function: Callable[Parameters, Returned] | None = None,
        *,
        effect: Effect = UNDECLARED,
        approval: Approval = False,
        timeout: float | None = None,
        preview: Callable[[Call, Run], str] | None = None,
        evidence: Evidence = "source",
        due: Callable[[Run], Due | None] | None = None,
        conclude: Callable[[Run], str | None] | None = None,
        max_result: int | None = None,
    ) -> None:
        if not callable(function):
            raise InputError(f"A tool needs a function, but got {function!r}.")
        self.function: Callable[..., Any] = function.function if isinstance(function, Tool) else function
        self.name: str = _name_of(self.function) if name is None else name
        if not re.fullmatch(r"\w[\w./:-]{0,127}", self.name):
            raise InputError(f"{self.name!r} cannot name a tool. Pass name=, with letters, digits and _ . -")
        for option, value, allowed in (("effect", effect, Effect), ("evidence", evidence, Evidence)):
            if value not in get_args(allowed):
                raise InputError(f"{self.name}: {option} must be one of {get_args(allowed)}, not {value!r}.")
        if timeout is not None and timeout <= 0:
            raise InputError(f"{self.name}: timeout must be above 0 seconds, but got {timeout}.")
        if max_result is not None and not (isinstance(max_result, int) and max_result > 0):
            raise InputError(f"{self.name}: max_result must be a whole number above 0, not {max_result!r}.")
        self.effect, self.timeout, self.max_result = effect, timeout or DEFAULT_TIMEOUT, max_result
        self.approval, self._approval = bool(approval), approval if callable(approval) else None
        self.preview, self.evidence, self.due, self.conclude = preview, evidence, due, conclude
        self._description, self._schema = description, parameters
        self._local_types = schemas.local_types(self.function)
        functools.update_wrapper(self, self.function, updated=())

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        return cast(Returned, self.function(*args, **kwargs))

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(
        self: "Tool[Concatenate[Any, Rest], Returned]", instance: object, owner: type | None = None
    ) -> "Tool[Rest, Returned]": ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Self: ...
    def __get__(self, instance: object, owner: type | None = None) -> "Tool":
        """Bind to the instance, so that `@tool` works on a method."""
        if instance is None or owner is None or not _defined_in(self.function, owner):
            return self
        return self._around(self.function.__get__(instance, owner))

    def _around(self, function: Callable[..., Any]) -> "Tool":
        other = copy.copy(self)
        other.function = function
        vars(other).pop("_signature", None)
        return other

    def __repr__(self) -> str:
        return f"Tool({self.name!r}, effect={self.effect!r}, approval={self.approval})"

    @property
    def description(self) -> str:
        return self._signature.spec.description

    @property
    def parameters(self) -> dict[str, Any]:
        return self._signature.spec.parameters

    @functools.cached_property
    def _signature(self) -> _Signature:
        try:
            return self._read_signature()
        except (InputError, TypeError, RuntimeError) as error:  # pydantic's are of the last two kinds.
            cause = str(error).split(". Set `")[0].splitlines()[0]
            raise InputError(f"{self.name} cannot be a tool: {cause}.") from None

    def _read_signature(self) -> _Signature:
        every = schemas.parameters_of(self.function, self._local_types)
        named = [p for p in every if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        description, notes = schemas.read_docstring(self.function)
        if self._schema is None:
            model = schemas.arguments_model([p for p in named if not schemas.is_context(p)])
            schema = schemas.tidied(model.model_json_schema())
            for name in notes.keys() & schema["properties"].keys():
                schema["properties"][name]["description"] = notes[name]
            check: Callable[..., dict[str, Any]] = functools.partial(check_with_model, model, schema=schema)
        else:
            checker = SchemaChecker(self._schema)
            schema = {"type": "object", "properties": {}, **schemas.inline_refs(self._schema)}
            takes_any = any(p.kind is p.VAR_KEYWORD for p in every) or (named and not schema["properties"])
            strict = schema if takes_any else {"additionalProperties": False, **schema}
            check = functools.partial(checker.check, schema=strict)
        description = description if self._description is None else self._description
        declared = not isinstance(self.effect, _Undeclared)
        spec = ToolSpec(self.name, description, schema, self.effect, self.approval, self.evidence, declared)
        return _Signature(spec, named, check)

    def _validate(self, arguments: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The arguments as JSON values and as Python ones. Raises `Invalid`."""
        mended = mend(arguments, self.parameters, self.parameters)
        return mended, self._signature.check(mended)

    def _bind(self, values: dict[str, Any], context: Context) -> Callable[[], Any]:
        parameters = self._signature.parameters
        named = {**values, **{p.name: context for p in parameters if schemas.is_context(p)}}
        positional = [named.pop(p.name, p.default) for p in parameters if p.kind is p.POSITIONAL_ONLY]
        return functools.partial(self.function, *positional, **named)


def as_tool(function: Callable[..., Any]) -> Tool:
    """A `partial` or a decorator around a tool keeps that tool's options: above all, its need of approval."""
    inner: object = function
    while inner is not None and not isinstance(inner, Tool):
        inner = inner.func if isinstance(inner, functools.partial) else getattr(inner, "__wrapped__", None)
    if inner is None:
        return Tool(function=function)
    return inner if inner is function else inner._around(function)


def _defined_in(function: Callable[..., Any], owner: type) -> bool:
    home = getattr(function, "__qualname__", "").rpartition(".")[0]
    return any(base.__qualname__ == home for base in owner.__mro__)


def _name_of(function: Callable[..., Any]) -> str:
    name: str = schemas.underlying(function).__name__
    return type(function).__name__ if name == "__call__" else name


class _Options(TypedDict, total=False):
    name: str
    description: str
    effect: Effect
    approval: Approval
    timeout: float | None
    preview: Callable[[Call, Run], str] | None
    evidence: Evidence
    due: Callable[[Run], Due | None] | None
    conclude: Callable[[Run], str | None] | None
    max_result: int | None


class _Decorator(Protocol):
    def __call__(self, function: Callable[Parameters, Returned], /) -> Tool[Parameters, Returned]: ...


@overload
def tool(
    function: Callable[Parameters, Returned], /, **options: Unpack[_Options]
) -> Tool[Parameters, Returned]: ...
@overload
def tool(**options: Unpack[_Options]) -> _Decorator: ...
def tool(function: Callable[..., Any] | None = None, /, **options: Unpack[_Options]) -> Any:
    """Make a `Tool` of a function, as `@tool` or as `@tool(effect="read")`. The options are `Tool`'s."""
    if function is None:
        return lambda function: Tool(function=function, **options)
    return Tool(function=function, **options)
