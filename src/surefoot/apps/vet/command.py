"""`surefoot vet`."""

import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot.apps.vet.addresses import without_password
from surefoot.apps.vet.assessment import Assessment, assessment_of
from surefoot.apps.vet.forges import KINDS
from surefoot.apps.vet.rubric import Level, Verdict
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.vetter import Vetter
from surefoot.launcher.commands import BELOW_THRESHOLD, examples
from surefoot.launcher.options import Settings, print_json, settings_options
from surefoot.runtime.runs import home_folder
from surefoot.terminal.text import safe

if TYPE_CHECKING:
    from surefoot.core.run import Run
    from surefoot.launcher.session import Setup


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z]+", text.lower()))


class _LevelChoice(click.Choice[Level]):
    """Takes `at-risk` and "At risk" alike."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return _slug(str(choice))


_THRESHOLDS = [level for level in reversed(Level) if level.is_grade]


@click.command(
    "vet",
    epilog=examples(
        "surefoot vet pallets/flask",
        'surefoot vet pypi:rich --question "Which Python versions does it support?"',
        "surefoot vet --deps requirements.txt --facts --fail-below quiet-but-stable",
    ),
)
@click.argument("names", metavar="TARGET...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--deps",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Vet what this requirements.txt, pyproject.toml or package.json lists.",
)
@click.option("--question", metavar="TEXT", help="Answer this, in place of a verdict.")
@click.option("--facts", is_flag=True, help="Give the level and the evidence, with no model.")
@click.option("--markdown", is_flag=True, help="Write Markdown, for a pull request.")
@click.option(
    "--fail-below",
    metavar="LEVEL",
    type=_LevelChoice(_THRESHOLDS),
    help=f"Exit with 5 if a target is below LEVEL: {', '.join(map(_slug, _THRESHOLDS))}.",
)
@click.option(
    "--as-of", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="Judge as of this day (YYYY-MM-DD)."
)
@click.option("--forge", type=click.Choice(list(KINDS), False), help="The kind of a self-hosted server.")
@click.option("--refresh", is_flag=True, help="Ask the servers again, whatever the cache holds.")
@settings_options
def command(
    names: tuple[str, ...],
    deps: tuple[Path, ...],
    question: str | None,
    facts: bool,
    markdown: bool,
    fail_below: Level | None,
    as_of: datetime | None,
    forge: str | None,
    refresh: bool,
    settings: Settings,
) -> None:
    """Judge how well a project is maintained, with evidence that can be checked.

    A TARGET is OWNER/NAME on GitHub, a git address, a local clone, pypi:NAME or npm:NAME.
    """
    _check_flags(question, facts, markdown, as_of, settings)
    targets = _targets(names, deps)
    options = {"as_of": as_of and as_of.date().isoformat(), "forge": forge, "fail_below": fail_below}
    vetter = _vetter(options, refresh)
    verdicts = _assess(vetter, targets) if fail_below or not question else {}
    assessments = [assessment_of(verdict) for verdict in verdicts.values()]
    below = [verdict for verdict in verdicts.values() if fail_below and not verdict.level.passes(fail_below)]
    status = 0
    if facts:
        _print(assessments, None, settings.as_json, markdown)
    else:
        status = _run(question, targets, verdicts, options | {"below": bool(below)}, settings, markdown)
    if below:
        listed = ", ".join(f"{verdict.facts.target} ({verdict.level})" for verdict in below)
        click.echo(safe(f'Below "{fail_below}": {listed}'), err=True)
    click.get_current_context().exit(BELOW_THRESHOLD if below else status)


def build(options: Mapping[str, Any]) -> "Setup":
    from surefoot.apps.vet.agent import vet_options
    from surefoot.launcher.session import Setup

    targets = [Target(*target) for target in options["targets"]]
    agent = vet_options(_vetter(options), targets, judge=options["judged"] is not None)
    return Setup(agent, exit_status=lambda run: BELOW_THRESHOLD if options["below"] else 0)


def toolset(_: bool) -> "Setup":
    from surefoot.apps.vet.agent import REPO_INSTRUCTIONS, repo_tools
    from surefoot.apps.vet.tools import check_levels
    from surefoot.launcher.session import Setup

    tools = repo_tools(home_folder())
    return Setup({"tools": tools, "instructions": REPO_INSTRUCTIONS, "check_answer": check_levels})


def report(run: "Run") -> None:
    """The evidence, after the answer of a verdict that is resumed or shown again."""
    from surefoot.apps.vet import view
    from surefoot.apps.vet.tools import assessments_of
    from surefoot.terminal.console import stdout

    if run.meta["options"]["judged"] is not None and len(run.messages) == 1:
        for assessment in assessments_of(run):
            stdout().line()
            view.show_verdicts([assessment], None)


def _check_flags(
    question: str | None, facts: bool, markdown: bool, as_of: datetime | None, settings: Settings
) -> None:
    if question is not None and not question.strip():
        raise click.UsageError("--question is empty. Ask something, or leave it out for a verdict.")
    if question and facts:
        raise click.UsageError("--question needs a model, and --facts uses none. Leave one of them out.")
    if markdown and settings.as_json:
        raise click.UsageError("--markdown and --json are two forms of the result. Leave one of them out.")
    if as_of and as_of.year < 1970:
        raise click.UsageError(f"--as-of {as_of.date()} is before any commit can be dated. Give a later day.")
    if not facts:
        settings.check_model_names()
        settings.agent_options()  # A mistyped model is reported before any quota is spent.


def _targets(names: Sequence[str], deps: Sequence[Path]) -> list[Target]:
    targets = [Target(without_password(name.strip())) for name in names]
    if Target("") in targets or not (names or deps):
        raise click.UsageError(
            "Name a TARGET, such as OWNER/NAME or the path of a clone, or pass --deps FILE."
        )
    for path in deps:
        from surefoot.apps.vet.dependencies import read_dependencies

        targets += read_dependencies(path)
    return list(dict.fromkeys(targets))


def _vetter(options: Mapping[str, Any], refresh: bool = False) -> Vetter:
    """One for the whole command, so that the model's tools see the very facts that are printed."""
    context = click.get_current_context()
    if __name__ not in context.meta:
        as_of = date.fromisoformat(options["as_of"]) if options["as_of"] else None
        vetter = Vetter(home_folder(), as_of, options["forge"], refresh)
        context.meta[__name__] = context.with_resource(closing(vetter))
    found: Vetter = context.meta[__name__]
    return found


def _assess(vetter: Vetter, targets: list[Target]) -> dict[Target, Verdict]:
    """Worst first."""
    if sys.stderr.isatty():
        from surefoot.apps.vet.view import with_progress

        with closing(with_progress(targets)) as each:
            verdicts = {target: vetter.verdict(target) for target in each}
    else:
        verdicts = {target: vetter.verdict(target) for target in targets}
    return dict(sorted(verdicts.items(), key=lambda pair: pair[1].level.rank))


def _run(
    question: str | None,
    targets: list[Target],
    verdicts: dict[Target, Verdict],
    options: dict[str, Any],
    settings: Settings,
    markdown: bool,
) -> int:
    """Have the model answer the question, or else explain the worst verdict. Returns the exit status."""
    from surefoot.apps.vet.agent import verdict_question
    from surefoot.launcher import stored_runs
    from surefoot.launcher.session import Session
    from surefoot.terminal import ending
    from surefoot.terminal.console import stderr

    judged = None
    if not question:
        assessed = (
            target for target, verdict in verdicts.items() if verdict.level is not Level.CANNOT_ASSESS
        )
        judged = next(assessed, targets[0])
        targets, question = [judged], verdict_question(verdicts[judged])
    options |= {"targets": [[each.text, each.trusted] for each in targets], "judged": judged and judged.text}
    with Session("vet", options, settings) as session:
        run = session.ask(question)
        if judged:
            if sys.stderr.isatty():
                stderr().line()
            _print([assessment_of(verdict) for verdict in verdicts.values()], run, settings.as_json, markdown)
            ending.show_status(stderr(), run)
        else:
            session.show(run)
        stored_runs.show_next(run)
        ending.show_totals(stderr(), run)
        return session.status_of(run)


def _print(assessments: list[Assessment], run: "Run | None", as_json: bool, markdown: bool) -> None:
    # An answer that failed its check may contradict the level, so only the log and the JSON hold it.
    answered = run if run and run.status == "answered" else None
    if as_json:
        print_json(run.to_dict() | {"verdicts": assessments} if run else assessments)
    elif markdown:
        from surefoot.apps.vet.markdown import as_markdown

        explanations = {answered.meta["options"]["judged"]: _with_doubts(answered)} if answered else {}
        click.echo(safe(as_markdown(assessments, explanations)))
    else:
        from surefoot.apps.vet.view import show_verdicts

        show_verdicts(assessments, answered)


def _with_doubts(run: "Run") -> str:
    doubts = f" (Found in no source: {'; '.join(run.unsupported)}.)" if run.unsupported else ""
    return f"{run.answer}{doubts}"
