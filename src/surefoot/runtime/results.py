"""Whatever a tool returned, as text."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files import MAX_FILES, File, checked, label

JOURNAL_LIMIT = 1_000_000  # The characters of one result that the journal keeps.
MAX_ITEMS = 100_000  # Taken from a table, or from a generator, which may never end.


def as_text(value: Any, files: list[File]) -> str:
    """Each `File` in the value is named in the text, and added to `files`.

    It raises whatever the value's own methods do.
    """
    if value is None:
        return "Done; nothing was returned."
    rest = (item for item in value if not isinstance(item, str)) if isinstance(value, list | tuple) else ()
    if {isinstance(item, File) for item in rest} == {True}:  # Texts and files, one to a line.
        return "\n".join(item if isinstance(item, str) else _attach(item, files) for item in value)
    try:
        return _text(value, partial(_jsonable, files=files)) or "(empty)"
    except (TypeError, ValueError, RecursionError):  # Keys that JSON cannot have, or a cycle.
        return str(value)


def _text(value: Any, jsonable: Callable[[Any], Any]) -> str:
    if isinstance(value, bytes | bytearray):
        return value[: JOURNAL_LIMIT + 1].decode(errors="replace")
    if not isinstance(value, str | int | float | list | tuple | dict):
        value = jsonable(value)  # A date or a Decimal becomes text, which needs no quotes.
    if isinstance(value, str):
        return value
    pieces, size = [], 0
    for piece in json.JSONEncoder(ensure_ascii=False, default=jsonable).iterencode(value):
        pieces.append(piece[: JOURNAL_LIMIT + 1])
        if (size := size + len(piece)) > JOURNAL_LIMIT:
            break
    return "".join(pieces)


def _jsonable(value: Any, files: list[File]) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(
        value, fallback=lambda other: _attach(other, files) if isinstance(other, File) else _unpacked(other)
    )


def _attach(file: File, files: list[File]) -> str:
    """A file that cannot be used is no reason to make the call again, so it is only reported."""
    if len(files) == MAX_FILES:
        return f"[A file is left out: one result takes {MAX_FILES} at most.]"
    try:
        files.append(checked(file, "The tool's file"))
    except InputError as error:
        return f"[{error}]"
    return f"[File: {label(files[-1])}]"


def _unpacked(value: Any) -> Any:
    """Tables and arrays print themselves shortened, so their rows are taken out."""
    homes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(value).__mro__}
    if homes & {("pandas", "DataFrame"), ("pandas", "Series")}:
        return _pandas_rows(value.head(MAX_ITEMS))
    if ("polars", "DataFrame") in homes:
        return value.head(MAX_ITEMS).to_dicts()
    if homes & {("polars", "Series"), ("pandas", "Index"), ("pandas", "ExtensionArray")}:
        return list(value[:MAX_ITEMS])
    if homes & {("numpy", "ndarray"), ("numpy", "generic")}:
        value = value[:MAX_ITEMS] if value.ndim else value
        if names := value.dtype.names:
            return {name: value[name] for name in names} if not value.ndim else list(value)
        return (value.astype(str) if value.dtype.kind in "mM" else value).tolist()
    if hasattr(value, "to_pylist"):  # Arrow.
        return value[:MAX_ITEMS].to_pylist()
    return dict(value) if ("sqlite3", "Row") in homes else str(value)


def _pandas_rows(table: Any) -> list[dict[str, Any]]:
    if table.ndim == 1:
        table = table.to_frame("value" if table.name is None else table.name)
    # Row numbers say nothing, but any other index is a column.
    is_numbering = table.index.names == [None] and list(table.index) == list(range(len(table)))
    table = table.reset_index(drop=is_numbering, allow_duplicates=True)
    names: list[str] = []
    for column in table.columns:
        name = " ".join(map(str, column)).strip() if isinstance(column, tuple) else str(column)
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    cells = table.astype(object).where(table.notna(), None)
    return [dict(zip(names, row, strict=True)) for row in cells.itertuples(index=False, name=None)]
