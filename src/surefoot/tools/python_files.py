"""Load a user's Python file, and take its functions as tools."""

import contextlib
import inspect
import itertools
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from surefoot.core.errors import InputError
from surefoot.tools.tool import Tool, tool

_serial = itertools.count(1)


def load_module(path: str | os.PathLike[str]) -> ModuleType:
    """Run a Python file afresh. Whatever goes wrong in it is an `InputError` that names the line."""
    file = Path(path).expanduser().absolute()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a Python file.") from None
    # A name of its own, so that a file called json.py shadows nothing.
    module = ModuleType(f"surefoot_tools_{next(_serial)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # Dataclasses and pydantic resolve type hints through this.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(source, str(file), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}{_describe(error, str(file))}. Mend the file and try again.") from error
    return module


def _describe(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, text = [error.lineno], error.msg
    place = f", line {lines[-1]}" if lines and lines[-1] else ""
    return f"{place}: {type(error).__name__}: {text.rstrip('.')}"


def load_tools(path: str | os.PathLike[str]) -> list[Tool]:
    """The tools of a file: those in `__all__`, or else its `Tool`s and its own public functions."""
    module = load_module(path)
    names = getattr(module, "__all__", None) or [
        name for name, value in vars(module).items() if _is_offered(name, value, module)
    ]
    found = {id(value): value for name in names if (value := getattr(module, name, None)) is not None}
    # A function that the file wraps in a Tool is offered only as that Tool, which may ask for approval.
    wrapped = [value.function for value in found.values() if isinstance(value, Tool)]
    try:
        tools = [
            value if isinstance(value, Tool) else tool(value)
            for value in found.values()
            if isinstance(value, Tool) or (_is_function(value) and value not in wrapped)
        ]
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: {error} To leave a function out, start its name with _.") from error
    if not tools:
        raise InputError(f"{path} has no tools. Define a function there whose name does not start with _.")
    return tools


def _is_offered(name: str, value: object, module: ModuleType) -> bool:
    if name.startswith("_"):
        return False
    own = _is_function(value) and value.__module__ == module.__name__ and name != "main"
    return own or isinstance(value, Tool)


def _is_function(value: object) -> bool:
    return callable(value) and inspect.isfunction(inspect.unwrap(value))
