"""Compare the loop's overhead with that of another checkout, taking turns."""

import argparse
import compileall
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from run import HERE, Bench, served, table

MEASURES = {
    "New process, 3 steps": ("wall", "s", "measure.py", "surefoot", "new_process"),
    "Each further step": ("ms", "ms", "measure.py", "surefoot", "further_step"),
    "500 runs at once": ("seconds", "s", "measure.py", "surefoot", "at_once"),
    "Resuming 1,000 steps": ("ms", "ms", "long_run.py", 1000),
}


def compare(benches: list[Bench], key: str, unit: str, *script: object) -> list[str]:
    taken: dict[Bench, list[float]] = {bench: [] for bench in benches}
    for turn in range(benches[0].rounds):
        for bench in benches[:: -1 if turn % 2 else 1]:
            taken[bench].append(bench.script(sys.executable, *script)[key])
    low, middle, high = quantiles(now / before for before, now in zip(*taken.values(), strict=True))
    return [
        *(f"{median(each):.3g} {unit}" for each in taken.values()),
        f"{middle:.2f} ({low:.2f} to {high:.2f})",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    sources = [options.checkout.resolve() / "src", HERE.resolve().parents[1] / "src"]
    if not (sources[0] / "surefoot").is_dir():
        parser.error(f"{options.checkout} is not a checkout of surefoot")
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    for source in sources:
        compileall.compile_dir(source, quiet=1)
    with served() as url, tempfile.TemporaryDirectory() as scratch:
        benches = [Bench("", options.rounds, url, Path(scratch), source=str(source)) for source in sources]
        rows = ([label, *compare(benches, *measure)] for label, measure in MEASURES.items())
        table(["", "Before", "Now", "Ratio, and its middle half"], *rows)


if __name__ == "__main__":
    main()
