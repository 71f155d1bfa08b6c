"""The vet agent, as the command builds it, over ten invented projects."""

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any

from surefoot import Agent, Run
from surefoot.apps.vet.agent import verdict_question, vet_options
from surefoot.apps.vet.suites.vet_forge import InventedGitHub, Issue, Project
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.tools import assessments_of
from surefoot.apps.vet.vetter import Vetter

AS_OF = date(2026, 6, 15)

_LANTERN_FILES = {
    "README.md": """# Lantern

Lantern is a small logging library for Python.

## Installing

Install it with `pip install lantern-log`. It runs on Python 3.10, 3.11 and 3.12.

## Licence

Lantern is released under the Mozilla Public License 2.0.
""",
    "CHANGELOG.md": "# Changelog\n\n## 4.2.0\n\n- Added JSON output.\n\n## 4.1.0\n\n- Faster rotation.\n",
    "CONTRIBUTING.md": "# Contributing\n\nRun `just check` before you open a pull request.\n",
    "SECURITY.md": "# Security policy\n\nReport a vulnerability by e-mail to guard@lantern.example.\n",
    "docs/rotation.md": "# Rotation\n\nA log file is rotated when it reaches 25 MB.\n",
}
_RETIRED = "# Oarlock\n\nThis library is no longer maintained. Use Rudder instead.\n"

PROJECTS = {
    "northfield/lantern": Project(
        commits=list(range(3, 700, 5)),
        releases={"v4.2.0": 41, "v4.1.0": 190},
        issues=[*(Issue(age, reply=2) for age in range(20, 160, 20)), Issue(33), Issue(50, 1, pull=True)],
        files=_LANTERN_FILES,
    ),
    "okoye/tidewatch": Project(commits=list(range(11, 600, 16)), authors=["okoye"], tags={"2.7.1": 96}),
    "brightmoss/inifold": Project(
        commits=[132, 140, 255, 300, 900], releases={"1.9.0": 402}, issues=[Issue(210, 3), Issue(75, 6)]
    ),
    "halvard/base91": Project(commits=[1130, 1500, 2100], releases={"3.0.2": 1128}, issues=[Issue(400, 4)]),
    "pixelbarn/thumbkit": Project(
        commits=[488, 510, 640, 1200],
        releases={"0.6.0": 505},
        issues=[Issue(age) for age in range(30, 450, 30)],
    ),
    "dunmore/feedmill": Project(
        commits=[1874, 1900, 2600],
        releases={"0.3.4": 2045},
        issues=[Issue(age) for age in range(60, 1500, 40)],
    ),
    "saltline/oarlock": Project(
        commits=[35, 80, 420, 800], releases={"2.1.0": 420}, files={"README.md": _RETIRED}
    ),
    "mirei/sproutdb": Project(commits=list(range(1, 38, 2)), releases={"0.1.0": 9}),
    "gearhouse/cronwheel": Project(
        commits=list(range(6, 500, 9)),
        releases={"5.3.0": 77},
        issues=[Issue(25, reply=9), *(Issue(age) for age in range(40, 180, 20))],
    ),
}


def make(question: str, given: dict[str, Any], folder: Path, **options: Any) -> Run:
    """A case with a `level` is a verdict, for which the command words the question itself."""
    with InventedGitHub(PROJECTS, AS_OF) as server, closing(Vetter(folder, AS_OF, forge="github")) as vetter:
        target = Target(f"{server.url}/{given['target']}")
        judge = "level" in given
        asked = verdict_question(vetter.verdict(target)) if judge else question
        with Agent(**vet_options(vetter, [target], judge=judge) | options) as agent:
            return agent.run(asked)


def check(run: Run, given: dict[str, Any]) -> str | None:
    levels = [assessment["level"] for assessment in assessments_of(run)]
    if "level" in given and levels != [given["level"]]:
        return f"the level was {levels}, not {given['level']}"
    return None
