"""Time of `surefoot chase --no-model` as the number of clients grows. POSIX only."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ALLOW = ["--allow", "friendly", "--max-amount", "USD 1000", "--max-count", "10000"]


def timed(home: str, *arguments: str, status: int = 0) -> str:
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    command = [sys.executable, "-m", "surefoot", "chase", *arguments, "--as-of", "2026-09-27"]
    began = time.monotonic()
    child = subprocess.Popen(command, env=os.environ | {"SUREFOOT_HOME": home}, **quiet)
    _, ended, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"{' '.join(command)} failed")
    return f"{time.monotonic() - began:4.1f} s ({usage.ru_utime + usage.ru_stime:4.1f} s of CPU)"


def main() -> None:
    for clients in map(int, sys.argv[1:] or (1, 60, 600)):
        with tempfile.TemporaryDirectory() as home:
            rows = (
                f"I-{n},Client {n},c{n}@example.com,2026-09-20,USD,{n % 900}.50,0\n" for n in range(clients)
            )
            (path := Path(home, "invoices.csv")).write_text(
                "Invoice,Client,Email,Due,Currency,Amount,Paid\n" + "".join(rows)
            )
            drafted = timed(home, str(path), "--no-model", status=4)
            timed(home, *ALLOW)
            sent = timed(home, "--unattended")
            assert len(list(Path(home, "outbox").iterdir())) == clients
            print(f"{clients:>5,} clients  drafted in {drafted}  drafted and sent to the outbox in {sent}")


if __name__ == "__main__":
    main()
