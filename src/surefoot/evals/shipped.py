"""Finding the suites that ship: those beside this file, and those in the apps' folders."""

from pathlib import Path


def shipped_suites() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    paths = (path for folder in ("evals", "apps/*") for path in package.glob(f"{folder}/suites/*.yaml"))
    return dict(sorted((path.stem, path) for path in paths))
