"""`surefoot vet`."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot import InputError
from surefoot.apps.vet.addresses import without_password
from surefoot.apps.vet.assessment import label_of
from surefoot.apps.vet.dependencies import formats
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.forges import KINDS
from surefoot.apps.vet.gate import severity
from surefoot.apps.vet.gate.policy import read_policy
from surefoot.apps.vet.gate.report import TABLE_ROWS, Report, some
from surefoot.apps.vet.rubric import THRESHOLDS, Level, slug
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.vetter import Vetter
from surefoot.launcher.commands import BELOW_THRESHOLD, examples
from surefoot.launcher.options import Settings, print_json, settings_options
from surefoot.runtime.runs import home_folder
from surefoot.terminal.text import one_line, safe

if TYPE_CHECKING:
    from surefoot.core.run import Run
    from surefoot.launcher.session import Setup


class _LevelChoice(click.Choice[Level]):
    """Takes `at-risk` and "At risk" alike."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return slug(str(choice))


class _SeverityChoice(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return severity.named(choice)


@dataclass(frozen=True, slots=True)
class _Form:
    """How the result is printed. `gate` adds the findings and totals to the verdicts."""

    as_json: bool
    markdown: bool
    gate: bool
    silent: bool


@click.command(
    "vet",
    epilog=examples(
        "surefoot vet pallets/flask",
        'surefoot vet pypi:rich --question "Which Python versions does it support?"',
        "surefoot vet --deps . --facts --fail-below at-risk --fail-severity high",
        "surefoot vet --deps uv.lock --facts --since origin/main --markdown",
    ),
)
@click.argument("names", metavar="TARGET...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--deps",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Vet what this lock file, manifest or CycloneDX file lists, or those in this folder.",
)
@click.option(
    "--since", metavar="REF", help="Judge only the dependencies that changed since this git commit."
)
@click.option(
    "--policy",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The gate's rules. By default, surefoot-vet.toml or [tool.surefoot.vet] near --deps.",
)
@click.option("--question", metavar="TEXT", help="Answer this, in place of a verdict.")
@click.option("--facts", is_flag=True, help="Give the level and the evidence, with no model.")
@click.option("--markdown", is_flag=True, help="Write Markdown, for a pull request.")
@click.option(
    "--sarif",
    metavar="FILE",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True),
    help="Also write the findings here as SARIF. With -, print them so.",
)
@click.option(
    "--fail-below",
    metavar="LEVEL",
    type=_LevelChoice(THRESHOLDS),
    help=f"Exit with 5 if a target is below LEVEL: {', '.join(map(slug, THRESHOLDS))}.",
)
@click.option(
    "--fail-severity",
    metavar="SEVERITY",
    type=_SeverityChoice(severity.SEVERITIES),
    help=f"Exit with 5 on an advisory this severe or worse: {', '.join(severity.SEVERITIES)}.",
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
    since: str | None,
    policy: Path | None,
    question: str | None,
    facts: bool,
    markdown: bool,
    sarif: str | None,
    fail_below: Level | None,
    fail_severity: str | None,
    as_of: datetime | None,
    forge: str | None,
    refresh: bool,
    settings: Settings,
) -> None:
    """Judge how well a project is maintained, or hold a project's dependencies to a policy.

    A TARGET is OWNER/NAME on GitHub, a git address, a local clone, pypi:NAME or npm:NAME. A package may
    have a version, as in npm:lodash@4.17.20.
    """
    _check_flags(question, facts, markdown, sarif, as_of, settings)
    named, paths = _subjects(names, deps, since)
    rules = read_policy(policy, paths)
    rules = replace(
        rules, fail_below=fail_below or rules.fail_below, fail_severity=fail_severity or rules.fail_severity
    )
    found = Report.of(named, paths, rules, since)
    is_gate = bool(paths or policy or fail_severity or any(each.version for each in named))
    form = _Form(settings.as_json, markdown, is_gate, silent=sarif == "-")
    options = {"as_of": as_of and as_of.date().isoformat(), "forge": forge, "fail_below": rules.fail_below}
    vetter = _vetter(options, refresh)
    if rules.can_fail or sarif or not (question and found.targets):
        from surefoot.apps.vet.view import progress

        with progress() as shown:
            found.judge(vetter, shown)
    if sarif:
        _write_sarif(found, sarif)
    status = 0
    if facts or not found.targets:
        _print(found, None, form)
    else:
        status = _run(question, found, options | {"below": bool(found.failing)}, settings, form)
    _say_failures(found, on_screen=is_gate and not (question or form.as_json or markdown or form.silent))
    click.get_current_context().exit(BELOW_THRESHOLD if found.failing else status)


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
    question: str | None,
    facts: bool,
    markdown: bool,
    sarif: str | None,
    as_of: datetime | None,
    settings: Settings,
) -> None:
    if question is not None and not question.strip():
        raise click.UsageError("--question is empty. Ask something, or leave it out for a verdict.")
    if question and facts:
        raise click.UsageError("--question needs a model, and --facts uses none. Leave one of them out.")
    if markdown and settings.as_json:
        raise click.UsageError("--markdown and --json are two forms of the result. Leave one of them out.")
    if sarif == "-" and (markdown or settings.as_json or not facts):
        raise click.UsageError("--sarif - prints nothing else. Add --facts alone, or give --sarif a file.")
    if sarif and not Path(sarif).absolute().parent.is_dir():
        raise click.UsageError(f"--sarif {sarif} is in a folder that does not exist. Make it first.")
    if as_of and as_of.year < 1970:
        raise click.UsageError(f"--as-of {as_of.date()} is before any commit can be dated. Give a later day.")
    if not facts:
        settings.check_model_names()
        settings.agent_options()  # A mistyped model is reported before any quota is spent.


def _subjects(
    names: Sequence[str], deps: Sequence[Path], since: str | None
) -> tuple[list[Dependency], list[Path]]:
    """What is named, and the files and folders to read. A lock file may be given without --deps."""
    texts = [without_password(name.strip()) for name in names]
    if "" in texts or not (names or deps):
        raise click.UsageError(
            "Name a TARGET, such as OWNER/NAME or the path of a clone, or pass --deps PATH."
        )
    files = [text for text in texts if formats.is_known(Path(text)) and os.path.isfile(text)]
    if since is not None and not (since and (deps or files)):
        raise click.UsageError(
            "--since compares dependencies with those of a commit. Give it one, and pass --deps."
        )
    return [_named(text) for text in texts if text not in files], [*map(Path, files), *deps]


def _named(text: str) -> Dependency:
    package = re.fullmatch(r"(pypi|npm):(@?[^@=]+)(?:(?:@|==)(\d[\w.!+-]*))?", text)
    return (
        Dependency(package[1], package[2], package[3], direct=None)
        if package
        else Dependency("", text, direct=None)
    )


def _vetter(options: Mapping[str, Any], refresh: bool = False) -> Vetter:
    """One for the whole command, so that the model's tools see the very facts that are printed."""
    context = click.get_current_context()
    if __name__ not in context.meta:
        as_of = date.fromisoformat(options["as_of"]) if options["as_of"] else None
        vetter = Vetter(home_folder(), as_of, options["forge"], refresh)
        context.meta[__name__] = context.with_resource(closing(vetter))
    found: Vetter = context.meta[__name__]
    return found


def _run(
    question: str | None, found: Report, options: dict[str, Any], settings: Settings, form: _Form
) -> int:
    """Have the model answer the question, or else explain the worst verdict. Returns the exit status."""
    from surefoot.apps.vet.agent import verdict_question
    from surefoot.launcher import stored_runs
    from surefoot.launcher.session import Session
    from surefoot.terminal import ending
    from surefoot.terminal.console import stderr

    judged, targets, verdicts = None, found.targets, found.verdicts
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
            _print(found, run, form)
            ending.show_status(stderr(), run)
        else:
            session.show(run)
        stored_runs.show_next(run)
        ending.show_totals(stderr(), run)
        return session.status_of(run)


def _print(found: Report, run: "Run | None", form: _Form) -> None:
    from surefoot.apps.vet import markdown, view

    # An answer that failed its check may contradict the level, so only the log and the JSON hold it.
    answered = run if run and run.status == "answered" else None
    if form.as_json:
        print_json(run.to_dict() | {"verdicts": found.reviews} if run else found.reviews)
        for note in found.notes:
            click.echo(one_line(note), err=True)
    elif form.markdown:
        said = {answered.meta["options"]["judged"]: _with_doubts(answered)} if answered else {}
        page = (
            markdown.report_as_markdown(found, said)
            if form.gate
            else markdown.as_markdown(found.reviews, said)
        )
        click.echo(safe(page))
    elif form.gate and not form.silent:
        view.show_report(found, answered)
    elif not form.silent:
        view.show_verdicts(found.reviews, answered)


def _write_sarif(found: Report, path: str) -> None:
    from surefoot.apps.vet.gate.sarif import as_sarif

    try:
        with click.open_file(path, "w") as file:
            print(json.dumps(as_sarif(found), indent=2), file=file)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Give --sarif another file.") from error


def _say_failures(found: Report, *, on_screen: bool) -> None:
    """For the log of a job whose result goes to a file."""
    below, others = [], []
    for each in found.failing:
        checks = dict.fromkeys(finding["check"] for finding in each["findings"] if finding["fails"])
        if "level" in checks and found.policy.fail_below:
            del checks["level"]
            below.append(f"{each['target']} ({each['level']})")
        if checks:
            others.append(f"{label_of(each)} ({', '.join(checks)})")
    if below and not (on_screen and sys.stderr.isatty()):
        click.echo(
            one_line(f'Below "{found.policy.fail_below}": {some([*dict.fromkeys(below)], TABLE_ROWS)}'),
            err=True,
        )
    if others and not on_screen:
        click.echo(one_line(f"Against the policy: {some(others)}"), err=True)


def _with_doubts(run: "Run") -> str:
    doubts = f" (Found in no source: {'; '.join(run.unsupported)}.)" if run.unsupported else ""
    return f"{run.answer}{doubts}"
