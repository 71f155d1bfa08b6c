"""How long a large folder of notes keeps a question waiting, before any model starts.

    python benchmarks/notes.py [--notes 10000]

Each figure is from a new process that opens the notes and makes one search, as `ask --notes` does. The
encoder must have been downloaded. Making the vectors takes minutes, so `--sample` of them are made and timed,
and the rest are copies of those: a search does the same work whatever their values.
"""

import compileall
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import click

SEARCH = """
import sys
from surefoot.apps.ask.indexing import open_notes
assert open_notes([sys.argv[1]]).search("When is the boiler due for a service?")[0].file == "boiler.md"
"""


def write_notes(folder, count):
    """About 170 words each, from the project's manual."""
    chance = random.Random(0)
    pages = sorted(Path(__file__).parents[1].glob("docs/*.md"))
    words = [word for page in pages for word in page.read_text("utf-8").split() if word.isalpha()]

    def paragraph():
        return " ".join(" ".join(chance.choices(words, k=14)).capitalize() + "." for _ in range(4))

    for number in range(count - 1):
        path = folder / f"topic-{number % 50}" / f"{date(2000, 1, 1) + timedelta(number)}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([f"# Note {number}", paragraph(), paragraph(), paragraph()]), "utf-8")
    (folder / "boiler.md").write_text("The boiler is due for a service on 9 February.")


def timed(folder):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", SEARCH, folder], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - began


def fill_vectors(folder, sample):
    from surefoot.apps.ask.notes.index import NoteIndex
    from surefoot.apps.ask.notes.vectors import Vectors, downloaded_encoder

    index = NoteIndex([folder])
    vectors = Vectors(index, downloaded_encoder())
    keys = vectors.lacking()
    began = time.perf_counter()
    vectors.make(keys[: sample // 2] + keys[-sample // 2 :], lambda *_: None)
    rate = sample / (time.perf_counter() - began)
    copy = "SELECT vector FROM vectors ORDER BY rowid DESC LIMIT 1"
    index.db.execute(f"INSERT OR IGNORE INTO vectors SELECT digest, ({copy}) FROM passages")
    return len(keys), rate


@click.command()
@click.option("--notes", default=10_000)
@click.option("--sample", default=320)
def main(notes, sample):
    compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)  # As an installation does.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SUREFOOT_CACHE"] = str(Path(scratch, "cache"))
        write_notes(folder := Path(scratch, "notes").resolve(), notes)
        first = timed(folder)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
        print(f"First use, by word: {first:.1f} s, {peak:.0f} MB")
        passages, rate = fill_vectors(folder, sample)
        print(
            f"Vectors: {rate:.0f} a second, so {passages / rate / 60:.0f} minutes for {passages:,} passages"
        )
        print(f"Already indexed: {sorted(timed(folder) for _ in range(5))[2]:.2f} s, the median of five")


if __name__ == "__main__":
    main()
