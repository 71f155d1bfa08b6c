"""Run every case on every configuration, keeping each score as it comes."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from surefoot import Event
from surefoot.evals.case import Case
from surefoot.evals.results import FORMAT
from surefoot.evals.scoring import Score
from surefoot.evals.suite import Suite
from surefoot.evals.trial import run_case

_FAILURES_IN_A_ROW = 3


class ModelUnreachable(Exception):
    """The runs fail before their first step, so nothing is being measured."""


@dataclass(frozen=True, eq=False)
class Configuration:
    """One column of the report. `options` are the `Agent`'s: its models and its limits."""

    name: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Trial:
    configuration: Configuration
    case: Case
    key: str


class Evaluation:
    """A suite on some configurations. Until `forget`, the same arguments continue where it stopped."""

    def __init__(self, suite: Suite, configurations: Sequence[Configuration], home: Path) -> None:
        self._home = home
        identity = repr((FORMAT, suite.path, [case.id for case in suite.cases], configurations))
        self._file = home / "evals" / f"unfinished-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.jsonl"
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # One configuration after another, so that a local model is loaded once.
        self.trials = [
            Trial(configuration, case, f"{index}:{case.fingerprint}")
            for index, configuration in enumerate(configurations)
            for case in suite.cases
        ]
        self._scores: dict[str, Score] = {}

    def recall(self) -> list[Score]:
        """Take up the scores of an earlier try, but for the cases that have been edited since."""
        reader = TypeAdapter(tuple[str, Score])
        for line in self._file.read_bytes().splitlines() if self._file.exists() else []:
            try:
                key, score = reader.validate_json(line)
            except ValidationError:  # Cut short by the interruption: that case runs again.
                continue
            self._scores[key] = score
        return [self._scores[trial.key] for trial in self.trials if trial.key in self._scores]

    def remaining(self) -> Iterator[Trial]:
        return (trial for trial in self.trials if trial.key not in self._scores)

    def run(self, trial: Trial, watch: Callable[[Event], None]) -> Score:
        options = {**trial.configuration.options, "home": self._home}
        score = self._scores[trial.key] = run_case(trial.case, options, watch)
        if _reached_model(score):
            self._keep(trial.key, score)
        else:
            self._check_reachable(trial.configuration)
        return score

    def scores(self, configuration: Configuration) -> list[Score]:
        keys = (trial.key for trial in self.trials if trial.configuration == configuration)
        return [self._scores[key] for key in keys if key in self._scores]

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def _keep(self, key: str, score: Score) -> None:
        with self._file.open("a", encoding="utf-8") as file:
            # The line break comes first, to end a line that an interruption cut short.
            file.write("\n" + json.dumps([key, asdict(score)]))

    def _check_reachable(self, configuration: Configuration) -> None:
        cases = sum(trial.configuration == configuration for trial in self.trials)
        last = self.scores(configuration)[-_FAILURES_IN_A_ROW:]
        if len(last) == min(cases, _FAILURES_IN_A_ROW) and not any(map(_reached_model, last)):
            raise ModelUnreachable(f"{configuration.name}: run {last[-1].run_id} {last[-1].problems[0]}")


def _reached_model(score: Score) -> bool:
    return score.passed or score.status != "failed" or score.steps > 0
