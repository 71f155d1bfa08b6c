"""Gathering the facts about a project. A source that fails is recorded as unknown, and the rest go on."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from surefoot.apps.vet import notices
from surefoot.apps.vet.addresses import CODE_HOSTS, parse_address, without_password
from surefoot.apps.vet.facts import QUARTER, YEAR, Activity, Facts, Unavailable, today, understood
from surefoot.apps.vet.registries.base import Registry
from surefoot.apps.vet.rubric import STEADY_MONTHS
from surefoot.apps.vet.sources.clone import Clone
from surefoot.apps.vet.sources.hosted import Hosted, newer
from surefoot.apps.vet.sources.tracker import read_tracker
from surefoot.apps.vet.targets import Project
from surefoot.apps.vet.versions import major_of

_ONE_PERSON_SHARE = 0.8


@contextmanager
def _optional(facts: Facts, source: str) -> Iterator[None]:
    try:
        with understood():
            yield
    except Unavailable as error:
        facts.unknown[source] = str(error)


def gather(project: Project, facts: Facts, *, thorough: bool) -> None:
    """With `thorough`, requests that are left over go to the rest of the year's commits."""
    facts.name, facts.url = project.name, project.url
    facts.flags += project.notes
    if repository := project.repository:
        facts.licence = repository.licence
        if repository.mirror_of is not None and isinstance(project.source, Hosted):
            if (address := parse_address(repository.mirror_of)) is None:
                raise Unavailable(f"{project.name} is a mirror. Vet the project at its real home.")
            facts.home, facts.moved = address.clone_url, f"{project.name} is a mirror of {address.clone_url}"
            facts.obstacle = f"{facts.moved}."
            return
        if repository.archived:
            facts.discontinued = "The repository is archived."
        elif repository.archived is None:
            facts.unknown["archiving"] = (
                "The forge does not say whether it is archived. With a token it does."
            )
    try:
        activity = facts.activity = _activity(project, facts)
    except Unavailable as error:
        if not facts.discontinued:
            raise
        facts.unknown["commits"] = str(error)
        return
    with _optional(facts, "releases"):
        _read_release(project, facts)
    with _optional(facts, "README"):
        _read_notices(project, facts)
    with _optional(facts, "issues"):
        _read_issues(project, facts, activity.regulars)
    if thorough and isinstance(project.source, Hosted):
        activity = project.source.activity(facts.as_of, project.folder, thorough=True) or activity
    facts.activity = activity
    _note_gaps(project, facts, activity)
    facts.flags += _flags(project, facts, activity)


def add_package(registry: Registry, facts: Facts) -> None:
    """What the registry adds. A package can be over while its repository goes on, or is not to be found."""
    try:
        with understood():
            ended = registry.package().ended
    except Unavailable:
        return  # That is the obstacle already.
    if not facts.obstacle and not facts.discontinued and not ended:
        with _optional(facts, "package status"):
            ended = registry.status()
    if ended:
        facts.flags.insert(0, ended)
        facts.discontinued = ended
        if facts.obstacle:
            facts.unknown["commits"], facts.obstacle = facts.obstacle, ""
    # Many packages are published without a tag. Within a year, a later release would not change the level.
    if facts.activity and (facts.days_since_release is None or facts.days_since_release > YEAR):
        with suppress(Unavailable), understood():
            release = registry.release(facts.as_of)
            if release and (facts.release is None or release.day > facts.release.day):
                facts.release = release
                facts.unknown.pop("releases", None)


def add_last_flags(facts: Facts) -> None:
    if facts.moved:
        facts.flags.append(facts.moved)
    if facts.activity and facts.release is None and "releases" not in facts.unknown:
        facts.flags.append("It has never made a release, so it is judged on its commits alone.")


def _activity(project: Project, facts: Facts) -> Activity:
    activity = project.source.activity(facts.as_of, project.folder)
    if activity is None and project.folder:
        project.folder = ""  # The metadata names a folder that has no history.
        activity = project.source.activity(facts.as_of, "")
    if activity is None:
        when = "has no commits" if facts.as_of >= today() else f"had no commits by {facts.as_of}"
        raise Unavailable(f"The repository {project.name} is empty: it {when}.")
    if activity.latest is None and not activity.whole and (facts.as_of - activity.first).days <= 2 * YEAR:
        shallow = isinstance(project.source, Clone)
        cause = "This shallow clone holds" if shallow else "The commits that could be read are"
        advice = " Run git fetch --unshallow in it." if shallow else " Vet a clone of it."
        raise Unavailable(f"{cause} only merges and the work of bots.{advice}")
    return activity


def _read_release(project: Project, facts: Facts) -> None:
    published = None
    if project.hub and isinstance(project.source, Clone):
        with suppress(Unavailable):
            published = facts.release = project.hub.latest_release(facts.as_of)
    try:
        facts.release = newer(published, project.source.release(facts.as_of))
    except Unavailable:
        if published is None:
            raise
    if facts.release and not facts.release.newest:
        facts.unknown["later releases"] = (
            "Not every tag could be dated, so there may be one. A clone has them."
        )


def _read_notices(project: Project, facts: Facts) -> None:
    name = project.name.rpartition("/")[2]
    major = major_of(facts.release.name) if facts.release else None
    if description := project.repository.description if project.repository else "":
        words = notices.described_as_ended(description, name, major)
        _note_notice(project, facts, "description", words, notices.moved_to(description, name))
    if readme := project.source.readme():
        words = notices.discontinued(readme.text, name, major)
        _note_notice(project, facts, readme.path, words, notices.moved_to(readme.text, name))


def _note_notice(project: Project, facts: Facts, where: str, ending: str | None, link: str | None) -> None:
    if ending and not facts.discontinued:
        facts.discontinued = f'Its {where} says: "{ending}"'
    address, here = parse_address(link or ""), parse_address(project.url)
    if link is None or address is None or (here and address.name.lower() == here.name.lower()):
        return
    if address.host in CODE_HOSTS and len(address.parts) < 2:
        return
    moved = f"The {where} of {project.name} says that it has moved to {address.clone_url}"
    # Where the project itself is over, and not just this repository, the address is that of a successor.
    if ending and not re.search(r"(?i)\b(?:repo|repository|archived)\b", ending):
        facts.flags.append(f"{moved}.")
    else:
        facts.home, facts.moved = without_password(link), moved


def _read_issues(project: Project, facts: Facts, regulars: frozenset[str]) -> None:
    if project.hub is None or project.repository is None:
        raise Unavailable(project.no_hub)
    commit, release = facts.days_since_commit, facts.days_since_release
    quiet = commit is None or commit > YEAR or (release is not None and release > 2 * YEAR)
    tracker = facts.tracker = read_tracker(
        project.hub, project.repository, facts.as_of, regulars, quiet=quiet
    )
    if tracker.open_issues is None:
        raise Unavailable("The open issues could not be counted apart from the pull requests.")


def _note_gaps(project: Project, facts: Facts, activity: Activity) -> None:
    if isinstance(project.source, Clone) and project.source.shallow:
        facts.unknown["older commits"] = (
            f"This is a shallow clone, cut at {activity.first}, so the level may be too low. "
            "Run git fetch --unshallow in it."
        )
    elif activity.capped and len(activity.by_month) < STEADY_MONTHS:
        facts.unknown["older commits"] = f"Those before {activity.first} were not read. A clone has them all."
    if facts.tracker and 2 * facts.tracker.unread > facts.tracker.outsiders:
        facts.unknown["replies"] = "Most of the comments on outsiders' issues were not read."


def _flags(project: Project, facts: Facts, activity: Activity) -> Iterator[str]:
    repository = project.repository
    if repository and repository.fork_of is not None:
        yield f"It is a fork of {repository.fork_of or 'another repository'}."
    if repository and repository.mirror_of is not None:
        yield "The clone's remote is a mirror, so its tracker may not be the one in use."
    if project.folder:
        yield f"Monorepo: only commits in {project.folder} count, but all releases and issues."
    if activity.capped:
        yield f"The count of commits is capped ({activity.count}+): it goes back to {activity.first}."
    share = max(activity.by_author.values(), default=0) / max(activity.count, 1)
    if share >= _ONE_PERSON_SHARE and (activity.count > 1 or not activity.capped):
        yield f"One person wrote {share:.0%} of the year's commits."
    if activity.by_bots > activity.count:
        yield f"Bots made more of the year's commits ({activity.by_bots}) than people ({activity.count})."
    if facts.days_since_commit is not None and facts.days_since_commit > QUARTER:
        yield from _newer_branch(project, facts, facts.days_since_commit)


def _newer_branch(project: Project, facts: Facts, days_since_commit: int) -> Iterator[str]:
    def is_newer(day: date) -> bool:
        return 0 <= (facts.as_of - day).days < days_since_commit - QUARTER

    if isinstance(project.source, Clone):
        with suppress(Unavailable):
            if (branch := project.source.newest_branch(facts.as_of)) and is_newer(branch[1]):
                yield f"Another branch, {branch[0]}, has a newer commit ({branch[1]})."
    elif project.repository and (pushed := project.repository.pushed) and is_newer(pushed):
        yield f"Something was pushed on {pushed}: a newer branch, a merge or the work of a bot."
