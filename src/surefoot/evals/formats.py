"""From a YAML or TOML file to JSON values."""

import json
import re
import tomllib
from collections.abc import Hashable
from pathlib import Path
from typing import Any, ClassVar

import yaml

from surefoot import InputError

SUFFIXES = (".yaml", ".yml", ".toml")
MAX_BYTES = 5_000_000


class _Loader(yaml.SafeLoader):
    """Reads `no`, `17:30`, `007` and dates as the text that they are, where YAML 1.1 would change them."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def compose_mapping_node(self, anchor: str | None) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, Hashable):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f'"{key.value}" is given twice', problem_mark=key.start_mark, note="Keep one."
                    )
                seen.add(key.value)
        return node


for _tag, _form in {
    "null": "~|null|",
    "bool": "[Tt]rue|[Ff]alse|TRUE|FALSE",
    "int": r"-?(0|[1-9]\d*)",
    "float": r"-?\d+\.\d+",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_form})$"), None)


def read_mapping(path: Path) -> dict[str, Any]:
    """The file's top-level keys and their values."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f'{path} holds more than {MAX_BYTES // 1_000_000} MB. Split it, and use "include".'
            )
        data = _as_json(_parse(path.read_text(encoding="utf-8-sig"), path), path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
    if not isinstance(data, dict | None):
        raise InputError(f'{path} must hold keys, with the list of cases under "cases".')
    return data or {}


def _parse(text: str, path: Path) -> Any:
    try:
        return tomllib.loads(text) if path.suffix.lower() == ".toml" else yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "Put quotes around text that holds a colon or starts with a symbol, and indent with spaces."
        message = f"{path}{line}: {error.problem}. {error.note or advice}"
    except ValueError as error:
        message = f"{path}: {error}. Correct it."
    if found := re.search(r"(?m)^[ -]*+\w*+[ :=]*+\xa0", text):
        line_number = text.count("\n", 0, found.end()) + 1
        message = f"{path}, line {line_number} has a no-break space. Type a plain one in its place."
    raise InputError(message)


def _as_json(data: Any, path: Path) -> Any:
    """Dates become text. The size is taken first, since a few YAML aliases can stand for gigabytes."""
    sizes: dict[int, int] = {}

    def size(value: Any) -> int:
        if id(value) not in sizes:
            inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            sizes[id(value)] = (len(value) if isinstance(value, str) else 1) + sum(map(size, inner))
        return sizes[id(value)]

    if size(data) > MAX_BYTES:
        raise InputError(f"{path}: its aliases stand for more than {MAX_BYTES // 1_000_000} MB. Use fewer.")
    return json.loads(json.dumps(data, default=str, skipkeys=True))
