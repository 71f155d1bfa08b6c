"""Which dependencies a branch has added or changed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from surefoot import InputError
from surefoot.apps.vet.dependencies import Inventory, read_inventory
from surefoot.apps.vet.dependencies.files import Commit, absolute, shown
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.sources.git import GitFailed, git


def changed_since(
    reference: str, now: Inventory, paths: Sequence[Path], exclude: Sequence[Path]
) -> list[Dependency]:
    """Those that are new, at another version or source, or newly shipped."""
    tree = _tree_at(reference, absolute(paths[0]))
    try:
        before = read_inventory(paths, exclude, tree).dependencies
    except (InputError, Unavailable) as error:
        now.notes.append(f"Everything is judged, since the files at {reference} could not be read. {error}")
        before = []
    # Of a list that is kept elsewhere, such as a dynamic one, nothing shows that it is still the same.
    comparable = (each for each in before if each.ecosystem or each.pin or each.version or not each.unread)
    known = {(each.key, each.pin, each.index, dev) for each in comparable for dev in (each.dev, True)}
    return [each for each in now.dependencies if (each.key, each.pin, each.index, each.dev) not in known]


def _tree_at(reference: str, path: Path) -> Commit:
    """Where the branch left `reference`, so that what has since changed there is not laid at its door."""
    folder = path if path.is_dir() else path.parent
    try:
        root = absolute(folder / git(folder, "rev-parse", "--show-cdup").strip())
    except Unavailable as error:
        raise InputError(f"--since needs {shown(path)} to be in a git repository. {error}") from error
    try:
        commit = git(root, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}").strip()
    except GitFailed as error:
        raise InputError(
            f"--since {reference} names no commit in this clone. In CI, clone the whole history."
        ) from error
    with suppress(GitFailed):  # A shallow clone may lack the common ancestor.
        commit = git(root, "merge-base", commit, "HEAD").strip()
    return Commit(root, commit)
