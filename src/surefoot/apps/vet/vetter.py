"""Gathering the facts about a target. A source that fails is recorded as unknown, and the rest go on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from surefoot.apps.vet import docs, notices
from surefoot.apps.vet.addresses import parse_address
from surefoot.apps.vet.facts import QUARTER, YEAR, Activity, Document, Facts, Unavailable, today
from surefoot.apps.vet.rubric import STEADY_MONTHS, Verdict, judge
from surefoot.apps.vet.sources.clone import Clone
from surefoot.apps.vet.sources.hosted import Hosted, newer
from surefoot.apps.vet.sources.tracker import read_tracker
from surefoot.apps.vet.targets import Finder, Project, Target, understood
from surefoot.apps.vet.versions import major_of
from surefoot.apps.vet.web import Cache, Web

_ONE_PERSON_SHARE = 0.8


class Vetter:
    """Assesses targets as of one day, each once. Threads take turns, as the forges ask."""

    def __init__(
        self, home: Path, as_of: date | None = None, forge: str | None = None, refresh: bool = False
    ) -> None:
        self.as_of = as_of or today()
        cache = Cache(home / "cache" / "vet", refresh)
        self._web = Web(cache)
        self._finder = Finder(cache, self._web, forge)
        self._verdicts: dict[Target, Verdict] = {}
        self._lock = threading.Lock()

    def verdict(self, target: Target) -> Verdict:
        with self._lock:
            if target not in self._verdicts:
                facts = Facts(target.text, self.as_of, name=target.text)
                try:
                    with understood():
                        _gather(self._finder.find(target), facts)
                except Unavailable as error:
                    facts.obstacle = str(error)
                self._verdicts[target] = judge(facts)
            return self._verdicts[target]

    def documents(self, target: Target, query: str) -> list[Document]:
        """The documents most likely to answer `query`. Raises `Unavailable`."""
        with self._lock, understood():
            source = self._finder.find(target).source
            return source.documents(lambda paths, limit: docs.choose(paths, query, limit))

    def close(self) -> None:
        self._web.close()


@contextmanager
def _optional(facts: Facts, source: str) -> Iterator[None]:
    try:
        with understood():
            yield
    except Unavailable as error:
        facts.unknown[source] = str(error)


def _gather(project: Project, facts: Facts) -> None:
    facts.name, facts.url = project.name, project.url
    facts.flags += project.notes
    if project.hub and project.hub[1].archived:
        facts.discontinued = "The repository is archived."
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
    if isinstance(project.source, Hosted):
        # Whatever requests are left go to the rest of the year.
        activity = project.source.activity(facts.as_of, project.folder, thorough=True) or activity
    facts.activity = activity
    _note_gaps(project, facts, activity)
    facts.flags += _flags(project, facts, activity)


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
            published = facts.release = project.hub[0].latest_release(facts.as_of)
    try:
        facts.release = newer(published, project.source.release(facts.as_of))
    except Unavailable:
        if published is None:
            raise


def _read_notices(project: Project, facts: Facts) -> None:
    readme = project.source.readme()
    if readme is None:
        return
    name = project.name.rpartition("/")[2]
    words = notices.discontinued(readme.text, name, major_of(facts.release.name) if facts.release else None)
    if words and not facts.discontinued:
        facts.discontinued = f'Its {readme.path} says: "{words}"'
    address = parse_address(notices.moved_to(readme.text, name) or "")
    here = parse_address(project.url)
    if address is None or (here and address.name.lower() == here.name.lower()):
        return
    # A README is anyone's text, so the person decides whether to follow it.
    moved = f"Its {readme.path} says that it has moved to {address.clone_url}. Vet that address instead."
    if facts.discontinued:
        facts.flags.append(moved)
    else:
        facts.obstacle = moved


def _read_issues(project: Project, facts: Facts, regulars: frozenset[str]) -> None:
    if project.hub is None:
        raise Unavailable(project.no_hub)
    commit, release = facts.days_since_commit, facts.days_since_release
    quiet = commit is None or commit > YEAR or (release is not None and release > 2 * YEAR)
    tracker = facts.tracker = read_tracker(*project.hub, facts.as_of, regulars, quiet=quiet)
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
    repository = project.hub[1] if project.hub else None
    if repository and repository.fork_of is not None:
        yield f"It is a fork of {repository.fork_of or 'another repository'}."
    if repository and repository.mirror_of is not None:
        yield "The clone's remote is a mirror, so its tracker may not be the one in use."
    if project.folder:
        yield f"Monorepo: only commits in {project.folder} count, but all releases and issues."
    if facts.release is None and "releases" not in facts.unknown:
        yield "It has never made a release, so it is judged on its commits alone."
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
    elif project.hub and (pushed := project.hub[1].pushed) and is_newer(pushed):
        yield f"Something was pushed on {pushed}: a newer branch, a merge or the work of a bot."
