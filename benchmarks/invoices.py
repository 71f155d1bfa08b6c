"""Time and peak memory of `surefoot chase --list` as the file grows. POSIX only."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path


def write_invoices(path: Path, rows: int) -> None:
    rng = random.Random(rows)
    with path.open("w") as file:
        file.write("Invoice,Client,Email,Issued,Due,Currency,Amount,Paid,Status\n")
        for number in range(rows):
            client, day, month = rng.randrange(rows // 10), rng.randint(1, 28), rng.randint(1, 8)
            dates, amount = f"{day}/{month}/2026,{day}/{month + 1}/2026", rng.randint(1000, 9_999_999) / 100
            file.write(
                f'I-{number},Client {client},c{client}@example.com,{dates},USD,"{amount:,.2f}",0,sent\n'
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "invoices.csv")
        command = [sys.executable, "-m", "surefoot", "chase", str(path), "--list", "--as-of", "2026-12-01"]
        for rows in (12_500, 25_000, 50_000):
            write_invoices(path, rows)
            child = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, env=os.environ | {"SUREFOOT_HOME": folder}
            )
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit("surefoot chase failed")
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            print(f"{rows:>6,} rows  {usage.ru_utime + usage.ru_stime:4.1f} s of CPU  {megabytes:4.0f} MB")


if __name__ == "__main__":
    main()
