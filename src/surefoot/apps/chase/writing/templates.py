"""The template of each stage, ours or the owner's, in sandboxed Jinja."""

import hashlib
import re
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from surefoot import InputError
from surefoot.apps.chase.text import listed, one_line, printable, quoted
from surefoot.apps.chase.writing.locales import texts
from surefoot.apps.chase.writing.stages import LANGUAGES, STAGES
from surefoot.text.decoding import decode

MAX_CHARACTERS = 100_000
_NOTHING = "\ue000"  # Stands for an empty phrase, until the space beside it is taken away.
_FRAME = """Subject: %(subject)s

{{ greeting }}

%(opening)s

{{ thanks }} {{ facts }}

{{ promise }} {{ reminded }} %(request)s

{{ attached }}
{{ links }}

{{ payment }}

{{ signature }}
"""
_NOT_TEMPLATES = ("~", ".bak", ".md", ".ini", ".db")  # Backups, notes, and what Windows leaves.
_FILE = re.compile(rf"({'|'.join(STAGES)})(?:\.({'|'.join(LANGUAGES)}))?\.txt")


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or any(isinstance(side, int) and side > 1000 for side in (left, right)):
            raise jinja2.TemplateError(f"this use of {operator} is too large for a mail")
        return left * right


def _printed(value: object) -> str:
    """`{{ invoices }}` or `{{ client.title }}` would put Python's own notation in a mail."""
    if not isinstance(value, str | int | float | jinja2.Undefined):
        raise jinja2.TemplateError("it prints a list or a function, where text is needed")
    return str(value) or _NOTHING


_JINJA = _Sandbox(undefined=jinja2.StrictUndefined, finalize=_printed)
_JINJA.globals.clear()
_compiled = lru_cache(maxsize=256)(_JINJA.from_string)


@dataclass(frozen=True)
class Template:
    """`name` is the stage and the language, as in `firm.de`. `file` is the owner's, if it is theirs."""

    name: str
    source: str
    file: Path | None = None

    @property
    def digest(self) -> str:
        """It changes with any word that the template can produce."""
        phrases = texts(self.name[-2:])["phrases"]
        return hashlib.sha256(f"{self.source}{phrases}".encode()).hexdigest()[:16]

    @property
    def is_own(self) -> bool:
        return self.source != default(self.name).source

    @property
    def has_own_subject(self) -> bool:
        return self.source.partition("\n")[0] != default(self.name).source.partition("\n")[0]

    def render(self, variables: Mapping[str, Any]) -> tuple[str, str]:
        """The subject and the body."""
        try:
            parts, size = [], 0
            for part in _compiled(self.source).generate(variables):
                parts.append(part)
                if (size := size + len(part)) > MAX_CHARACTERS:
                    raise jinja2.TemplateError(f"it makes a mail of over {MAX_CHARACTERS:,} characters")
        except Exception as error:  # A template can raise whatever an expression can.
            raise self._fault(error) from None
        first, _, body = printable(tidy("".join(parts))).strip().partition("\n")
        subject = re.fullmatch(r"(?i)subject\s*:(.*\S)\s*", first)
        if not (subject and body.strip()):
            raise InputError(
                f'{self._where}: it needs a first line such as "Subject: Reminder", and then the mail.'
            )
        return one_line(subject[1]), body.strip("\n")

    def check(self, samples: list[dict[str, Any]]) -> None:
        """Raise `InputError` for a fault, even in a branch that today's invoices would not reach."""
        try:
            unknown = sorted(meta.find_undeclared_variables(_JINJA.parse(self.source)) - samples[0].keys())
        except (jinja2.TemplateError, RecursionError) as error:
            raise self._fault(error) from None
        if unknown:
            line = self.source.count("\n", 0, _place_of(unknown[0], self.source)) + 1
            near = get_close_matches(unknown[0], list(samples[0]), 1)
            hint = (
                f'Did you mean "{near[0]}"?' if near else f"The names are {listed(sorted(samples[0]), 40)}."
            )
            raise InputError(f"{self._where}, line {line}: there is no {quoted(unknown[0])}. {hint}")
        for sample in samples:
            self.render(sample)

    @property
    def _where(self) -> str:
        return f"The template {self.file or self.name}"

    def _fault(self, error: Exception) -> InputError:
        frames = (
            at
            for frame, at in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == "<template>"
        )
        line = getattr(error, "lineno", None) or next(frames, None)
        cause = (
            one_line(str(error) or type(error).__name__).replace("'dict object'", "an invoice").rstrip(".")
        )
        if "no loader" in cause:
            cause = "a template cannot include another file"
        return InputError(
            f"{self._where}{f', line {line}' if line else ''}: {cause[:200]}. Correct it, or delete it."
        )


def _place_of(name: str, source: str) -> int:
    found = re.search(rf"\{{[{{%][^}}]*\b{re.escape(name)}\b", source)
    return found.end() if found else 0


def tidy(text: str) -> str:
    """Close up the gaps that empty phrases leave."""
    text = re.sub(rf"(?m)(?:^|(?<= ))(?:{_NOTHING} )+|{_NOTHING}", "", text)
    lines = (line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def phrase(source: str, variables: Mapping[str, Any]) -> str:
    return tidy(_compiled(source).render(variables))


@cache
def default(name: str) -> Template:
    stage, language = name.split(".")
    return Template(name, _FRAME % texts(language)["stages"][stage])


def read_templates(folder: Path, language: str) -> dict[str, Template]:
    """The owner's, by name. A file that names no language is in `language`."""
    found: dict[str, Template] = {}
    try:
        for file in sorted(folder.iterdir()):
            if file.name[0] in ".#" or file.name.endswith(_NOT_TEMPLATES) or file.is_dir():
                continue
            if not (named := _FILE.fullmatch(file.name.lower())):
                raise InputError(
                    f"{file} is not named as a template is: a stage ({', '.join(STAGES)}), perhaps a "
                    f'language ({", ".join(LANGUAGES)}), and .txt, as in "firm.de.txt". Rename or move it.'
                )
            name = f"{named[1]}.{named[2] or language}"
            if name in found:
                raise InputError(f"{found[name].file} and {file.name} are the same template. Delete one.")
            source = decode(file.read_bytes()) if file.stat().st_size <= MAX_CHARACTERS else None
            if source is None or source.startswith("{\\rtf"):
                raise InputError(
                    f"The template {file} is not plain text of under 100 kB. Save it as UTF-8 text."
                )
            found[name] = Template(name, "\n".join(source.splitlines()).strip() + "\n", file)
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. "
            'Name the folder with --templates, or pass --templates "".'
        ) from error
    return found


def copy_defaults(folder: Path, language: str, usual: str) -> list[Path]:
    """Write our templates for the owner to change. Those that are there stay."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        there = read_templates(folder, usual)
        new = {
            folder / f"{name}.txt": name for stage in STAGES if (name := f"{stage}.{language}") not in there
        }
        for file, name in new.items():
            file.write_text(default(name).source, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Name another folder.") from error
    return list(new)
