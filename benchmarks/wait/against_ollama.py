"""Tokens a second of the embedded engine and of Ollama, on the same weights, each with its own defaults.

    python benchmarks/wait/against_ollama.py --ollama PATH/TO/ollama

It starts an Ollama server of its own. The two take turns on new prompts, and a figure is the median.
"""

import os
import random
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import click
import httpx2

from surefoot.models.embedded.backend import WINDOW
from surefoot.models.embedded.cache import recall
from surefoot.models.embedded.server import server_of

ROUNDS, WORDS, OUTPUT = 3, 200, 32
THINGS = ("tide", "order", "parcel", "coat", "train", "budget", "note", "key", "bill", "house")


@contextmanager
def ollama_with(program, weights):
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:
        own = {"HOME": folder, "OLLAMA_HOST": url, "OLLAMA_MODELS": folder, "OLLAMA_NO_CLOUD": "1"}
        quiet = {"env": os.environ | own, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        Path(folder, "Modelfile").write_text(f"FROM {weights}\n", encoding="utf-8")
        with subprocess.Popen([program, "serve"], **quiet) as process:
            try:
                for _ in range(100):
                    with suppress(httpx2.HTTPError):
                        httpx2.get(url, trust_env=False)
                        break
                    time.sleep(0.2)
                subprocess.run([program, "create", "same", "-f", f"{folder}/Modelfile"], check=True, **quiet)
                yield url
            finally:
                process.terminate()


def post(url, headers=None, **body):
    return (
        httpx2.post(url, json=body, headers=headers, timeout=300, trust_env=False).raise_for_status().json()
    )


def ours(server, prompt):
    key = {"Authorization": f"Bearer {server.key}"}
    timings = post(f"{server.address}/completion", key, prompt=prompt, n_predict=OUTPUT, temperature=0)[
        "timings"
    ]
    return timings["prompt_per_second"], timings["predicted_per_second"]


def theirs(url, prompt):
    options = {"num_predict": OUTPUT, "temperature": 0}
    reply = post(f"{url}/api/generate", model="same", prompt=prompt, raw=True, stream=False, options=options)
    return tuple(reply[f"{part}_count"] / reply[f"{part}_duration"] * 1e9 for part in ("prompt_eval", "eval"))


@click.command(help=__doc__)
@click.option("--ollama", default="ollama", help="The program.")
def main(ollama):
    if not (weights := recall("local")):
        raise click.UsageError("Run this first: surefoot models fetch local")
    (server := server_of(weights.file, WINDOW)).make_room(1)
    rounds = []
    with ollama_with(ollama, weights.file) as url:
        for seed in range(ROUNDS):
            # The output is new text, so guessing it from the prompt gains nothing.
            words = " ".join(random.Random(seed).choices(THINGS, k=WORDS))
            prompt = f"{words}\n\nA short history of the Roman Empire.\n\nThe Roman Empire"
            rounds.append((ours(server, prompt), theirs(url, prompt)))
    click.echo("| | Prompt tokens a second | Output tokens a second |\n|---|---|---|")
    for name, speeds in zip(("surefoot", "Ollama"), zip(*rounds, strict=True), strict=True):
        click.echo(f"| {name} | {' | '.join(f'{median(part):.1f}' for part in zip(*speeds, strict=True))} |")


if __name__ == "__main__":
    main()
