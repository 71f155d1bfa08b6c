"""The result of an evaluation, as it is printed, saved and read back for a comparison."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from surefoot import InputError
from surefoot.evals import summary
from surefoot.evals.scoring import Score
from surefoot.evals.summary import Change, Summary

FORMAT = 1


class Comparison(BaseModel):
    """`before` is the saved configuration's summary, and `name` its name."""

    name: str
    before: Summary
    changes: list[Change]


class Column(BaseModel):
    """One configuration's results."""

    name: str
    summary: Summary
    parts: dict[str, Summary]
    tags: dict[str, Summary]
    cases: list[Score]
    comparison: Comparison | None = None

    @classmethod
    def of(cls, name: str, scores: Sequence[Score], saved: "Column | None" = None) -> "Column":
        column = cls(
            name=name,
            summary=summary.summarise(scores),
            parts=summary.by_part(scores),
            tags=summary.by_tag(scores),
            cases=list(scores),
        )
        if saved:
            changes = summary.changes(saved.cases, scores)
            column.comparison = Comparison(name=saved.name, before=saved.summary, changes=changes)
        return column


class _Versioned(BaseModel):
    format: int


class Results(_Versioned):
    suite: str
    configurations: list[Column]

    def counterpart(self, name: str) -> Column:
        """The saved configuration that one called `name` is compared with."""
        for column in self.configurations:
            if column.name == name or len(self.configurations) == 1:
                return column
        saved = "; ".join(column.name for column in self.configurations)
        raise InputError(f'The saved result has no configuration "{name}". Run one of its own: {saved}.')


def read_results(path: Path) -> Results:
    try:
        data = path.read_text(encoding="utf-8-sig")
        if (version := _Versioned.model_validate_json(data).format) > FORMAT:
            raise InputError(f"{path} has format {version}, from a newer surefoot. Upgrade to read it.")
        return Results.model_validate_json(data)
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Give the path of a saved result."
        ) from None
    except (ValidationError, UnicodeDecodeError):
        raise InputError(f"{path} is not a result of surefoot eval. Give a file that --save wrote.") from None
