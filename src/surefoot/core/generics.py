"""The type variables of the public classes. Only a checker needs their defaults, which 3.11 lacks."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import ParamSpec, TypeVar

    Deps = TypeVar("Deps", default=Any)
    ReadDeps = TypeVar("ReadDeps", default=Any, covariant=True)
    Output = TypeVar("Output", default=Any, covariant=True)
    Returned = TypeVar("Returned", default=Any, covariant=True)
    Parameters = ParamSpec("Parameters", default=...)
else:
    from typing import ParamSpec, TypeVar

    Deps, ReadDeps, Output, Returned = map(TypeVar, ("Deps", "ReadDeps", "Output", "Returned"))
    Parameters = ParamSpec("Parameters")
