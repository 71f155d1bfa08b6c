"""A suite: its cases, and how they are read from a YAML or TOML file."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from surefoot import InputError
from surefoot.evals.case import Case
from surefoot.evals.formats import SUFFIXES, read_mapping
from surefoot.evals.shipped import shipped_suites

_SUITE_KEYS = ("description", "include", "cases")


@dataclass(frozen=True)
class Suite:
    name: str
    path: Path
    cases: Sequence[Case]

    def select(self, ids: Sequence[str] = (), tags: Sequence[str] = ()) -> "Suite":
        """The cases that have one of `ids` and one of `tags`. An empty filter lets all through."""
        for noun, wanted, known in (
            ("case", ids, {case.id for case in self.cases}),
            ("tag", tags, {tag for case in self.cases for tag in case.tags}),
        ):
            for name in wanted:
                if name not in known:
                    raise InputError(f'{self.name} has no {noun} "{name}". {suggest(name, known)}')
        cases = [c for c in self.cases if (not ids or c.id in ids) and (not tags or set(tags) & set(c.tags))]
        if not cases:
            raise InputError("None of those cases has one of those tags. Leave out --case or --tag.")
        return replace(self, cases=cases)


def suggest(name: str, known: Iterable[str]) -> str:
    """The way out of a misspelt name."""
    names = sorted(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f'Did you mean "{close[0]}"?'
    return (
        f"Use one of: {', '.join(names[:20])}{', ...' * (len(names) > 20)}." if names else "There are none."
    )


def load_suite(name: str) -> Suite:
    """Read a suite, given its path or the name of one that ships."""
    path = shipped_suites().get(name) or Path(name).expanduser()
    if not path.is_file() or path.suffix.lower() not in SUFFIXES:
        cause = "is not a suite file" if path.exists() else "does not exist"
        raise InputError(
            f"{name} {cause}. Give a .yaml or .toml file, or one of: {', '.join(shipped_suites())}."
        )
    cases = list(_read_cases(path, set()))
    if not cases:
        raise InputError(f'{name} has no cases. List them under "cases", each with a "question".')
    for case_id, count in Counter(case.id for case in cases).items():
        if count > 1:
            raise InputError(f'{name}: {count} cases have the id "{case_id}". Give each an "id" of its own.')
    return Suite(path.stem, path.resolve(), cases)


def _read_cases(path: Path, seen: set[Path]) -> Iterator[Case]:
    if path.resolve() in seen:
        raise InputError(f'{path} is included twice. Remove it from one "include".')
    seen.add(path.resolve())
    data = read_mapping(path)
    _check_keys(data, [*Case.model_fields, *_SUITE_KEYS], str(path))
    defaults = {key: value for key, value in data.items() if key not in _SUITE_KEYS}
    included, entries = data.get("include") or [], data.get("cases") or []
    for other in included if isinstance(included, list) else [included]:
        yield from _read_cases(path.parent / str(other), seen)
    if not isinstance(entries, list):
        raise InputError(
            f'{path}: "cases" must be a list. Start each with "- " in YAML, or [[cases]] in TOML.'
        )
    for number, entry in enumerate(entries, 1):
        yield _read_case(entry, defaults, path, number)


def _read_case(entry: Any, defaults: dict[str, Any], path: Path, number: int) -> Case:
    where = f"{path}, case {number}"
    if not isinstance(entry, dict):
        raise InputError(f'{where}: expected keys such as "question", but got {entry!r:.60}.')
    if "id" in entry:
        where += f" ({entry['id']})"
    _check_keys(entry, list(Case.model_fields), where)
    given = {key: value for key, value in {**defaults, **entry}.items() if value is not None}
    # The question is a steadier name than the position, for comparing results after the suite is edited.
    given.setdefault("id", " ".join(str(given.get("question", "")).split()))
    try:
        return Case.model_validate(given, context=path.parent)
    except ValidationError as error:
        raise InputError(f"{where}: {_explain(error)}") from None


def _check_keys(data: dict[Any, Any], known: list[str], where: str) -> None:
    for key in data:
        if key not in known:
            raise InputError(f'{where}: "{key}" is not a key of a suite. {suggest(str(key), known)}')


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = f'"{first["loc"][0]}"' if first["loc"] else "the case"
    if first["type"] == "missing":
        return f"{key} is missing. Add it."
    if first["type"] == "value_error":
        return f"in {key}, {first['ctx']['error']}"
    _, _, rule = first["msg"].partition(" ")  # As in "Input should be a valid string".
    return f"{key} {rule}, but got {first['input']!r:.60}."
