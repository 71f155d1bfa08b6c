"""`surefoot eval`."""

import contextlib
import itertools
import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot.evals.shipped import shipped_suites
from surefoot.launcher.commands import BELOW_THRESHOLD, FAILED, continuable, examples
from surefoot.launcher.options import Settings, print_json, shared_settings_options

if TYPE_CHECKING:
    from surefoot.evals.results import Results
    from surefoot.evals.runner import Configuration, Evaluation

Names = tuple[str, ...]


def model_options(ctx: click.Context, param: click.Parameter, values: Names) -> dict[str, Any]:
    """KEY=VALUE pairs. A value is JSON where it reads as JSON, and otherwise text."""
    options = {}
    for pair in values:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE. Write it like temperature=0.")
        try:
            options[key] = json.loads(value)
        except ValueError:
            options[key] = value
    return options


def _percent(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    with contextlib.suppress(ValueError):
        value = float(text.strip().removesuffix("%"))
        if 0 <= value <= 100:
            return value if value <= 1 and "%" not in text else value / 100
    raise click.BadParameter(f"{text!r} is not a success rate. Write it like 90% or 0.9.")


def _result_file(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    if path and not path.lower().endswith(".json"):  # So that a slip cannot write over a suite.
        raise click.BadParameter(f"{path!r} must end in .json.")
    if path and not Path(path).parent.is_dir():
        raise click.BadParameter(f"there is no folder {Path(path).parent}. Make it, or name another.")
    return path


@click.command(
    "eval",
    epilog=f"Suites that ship: {', '.join(shipped_suites())}.\n\n"
    + examples(
        "surefoot eval general --tag chain",
        "surefoot eval my-suite.yaml --model local --model ollama:qwen3:8b",
        "surefoot eval my-suite.yaml --tool-model none --tool-model local",
        "surefoot eval my-suite.yaml --compare before.json --fail-below 90%",
    ),
)
@click.argument("name", metavar="SUITE", type=click.Path())
@click.option("--model", "-m", "models", metavar="M", multiple=True, help="A model to score. Repeatable.")
@click.option("--tool-model", "tool_models", metavar="M", multiple=True, help="Repeatable; none for none.")
@click.option("--fallback", "fallbacks", metavar="M", multiple=True, help="Repeatable; none for none.")
@click.option(
    "--option", metavar="KEY=VALUE", multiple=True, callback=model_options, help="An option for each --model."
)
@click.option("--case", "ids", metavar="ID", multiple=True, help="Run only this case. Repeatable.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Run only cases with this tag. Repeatable.")
@click.option(
    "--save",
    metavar="FILE",
    type=click.Path(dir_okay=False),
    callback=_result_file,
    help="Write the result here.",
)
@click.option("--compare", metavar="FILE", type=click.Path(), help="Show what changed since this result.")
@click.option("--fail-below", metavar="RATE", callback=_percent, help="Exit with 5 below this, such as 90%.")
@click.option("--fresh", is_flag=True, help="Start again, and do not continue an interrupted evaluation.")
@shared_settings_options
def command(
    name: str,
    models: Names,
    tool_models: Names,
    fallbacks: Names,
    option: dict[str, Any],
    ids: Names,
    tags: Names,
    save: str | None,
    compare: str | None,
    fail_below: float | None,
    fresh: bool,
    settings: Settings,
) -> None:
    """Score an agent on a suite of cases, with each combination of the models that are named.

    SUITE is a YAML or TOML file, or the name of one that ships.
    """
    from surefoot.evals.results import FORMAT, Column, Results, read_results
    from surefoot.evals.runner import Evaluation
    from surefoot.evals.suite import load_suite
    from surefoot.evals.trial import check_names
    from surefoot.runtime.runs import home_folder

    suite = load_suite(name)
    check_names(suite)
    suite = suite.select(ids, tags)
    configurations = _configurations(settings, models, tool_models, fallbacks, option)
    earlier = read_results(Path(compare)) if compare else None
    saved = {each: earlier.counterpart(each.name) if earlier else None for each in configurations}
    home = home_folder()
    evaluation = Evaluation(suite, configurations, home)
    if fresh:
        evaluation.forget()
    _run(evaluation)
    columns = [Column.of(each.name, evaluation.scores(each), saved[each]) for each in configurations]
    results = Results(format=FORMAT, suite=suite.name, configurations=columns)
    path = Path(save) if save else home / "evals" / f"{suite.name}-{time.strftime('%Y%m%d-%H%M%S')}.json"
    path.write_text(json.dumps(results.model_dump(mode="json"), indent=2) + "\n", encoding="utf-8")
    evaluation.forget()
    _report(results, path, fail_below, settings.as_json)


def _configurations(
    settings: Settings, models: Names, tool_models: Names, fallbacks: Names, options: dict[str, Any]
) -> list["Configuration"]:
    from surefoot.evals.runner import Configuration

    found, used = {}, []
    for model, tool_model, fallback in itertools.product(
        models or [""], tool_models or [""], fallbacks or [""]
    ):
        others = {"tool_model": tool_model, "fallback": fallback}
        roles: dict[str, Any] = {
            role: name for role, name in others.items() if name.lower() not in ("", "none")
        }
        chosen = replace(settings, model=model or None, **roles).pinned()
        used += [chosen.model, chosen.tool_model, chosen.fallback]
        agent_options = chosen.agent_options()
        agent_options["model"] = replace(agent_options["model"], options=options or None)
        words = [
            model or str(chosen.model),
            *(f"{key}={json.dumps(value)}" for key, value in options.items()),
        ]
        name = ", ".join(words + [f"{role.replace('_', ' ')} {name}" for role, name in roles.items()])
        found[name] = Configuration(name, agent_options)
    replace(settings, model=used[0]).check_model_names(*used)
    return list(found.values())


def _run(evaluation: "Evaluation") -> None:
    from surefoot.evals.runner import ModelUnreachable
    from surefoot.terminal.console import note
    from surefoot.terminal.evals import Progress

    try:
        with continuable(), Progress(len(evaluation.trials), len(evaluation.recall())) as progress:
            for trial in evaluation.remaining():
                progress.starting(trial.case.id, trial.configuration.name)
                # What a suite's tools print must not mix with the result.
                with contextlib.redirect_stdout(sys.stderr):
                    score = evaluation.run(trial, progress.show)
                progress.finished(score)
    except ModelUnreachable as error:
        note(f"Error: {error}\nRun the same command again to continue.", "bad")
        sys.exit(FAILED)


def _report(results: "Results", path: Path, fail_below: float | None, as_json: bool) -> None:
    from surefoot.terminal.console import note
    from surefoot.terminal.evals import print_results

    if as_json:
        print_json(results.model_dump(mode="json"))
    else:
        print_results(results)
    note(f"Saved for --compare: {path}")
    below = [each for each in results.configurations if each.summary.success < (fail_below or 0) - 1e-9]
    for column in below:
        note(f"{column.name}: {column.summary.success:.1%} is below {fail_below:.1%}.", "bad")
    if below:
        sys.exit(BELOW_THRESHOLD)
