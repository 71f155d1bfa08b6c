"""Where the time goes between starting a process and the first word of `local`'s answer.

    python benchmarks/first_token.py

Run it twice: the second run finds the model converted and its prompts saved, as any later use does.
"""

import importlib
import resource
import sys
import tempfile
import time

STAGES = {
    "run_started": "import surefoot, start the run",
    "model_asked": "load the model",
    "model_replied": "read the question, write the call",
    "text_delta": "run the tool, read its result",
    "run_stopped": "write the rest of the answer",
}


def high_tide(harbour: str) -> str:
    """Get the time of the next high tide in a harbour."""
    return "14:52"


def main():
    start = last = time.perf_counter()
    with tempfile.TemporaryDirectory() as home:
        agent = importlib.import_module("surefoot").Agent(model="local", tools=[high_tide], home=home)
        for event in agent.stream("When is high tide in Bergen?"):
            if stage := STAGES.pop(event.type, None):
                now = time.perf_counter()
                print(f"{stage:<36} {now - last:6.1f} s   at {now - start:6.1f} s")
                last = now
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"peak memory {peak / 1e9:.1f} GB\n{event.answer}")


if __name__ == "__main__":
    main()
