"""Run ask, vet and chase on the real model through an installed `surefoot`, outside the checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def run(*arguments, status=0):
    done = subprocess.run([surefoot, *arguments, "--json"], stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
    assert done.returncode == status, f"{arguments[0]} exited with {done.returncode}: {done.stdout}"
    return json.loads(done.stdout)


surefoot = Path(sys.argv[1]).resolve()
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["SUREFOOT_HOME"] = str(Path(folder, "home"))

    Path("bike.md").write_text("The code of the bike lock is 4817.\n")
    asked = run("ask", "What is the code of my bike lock?", "--notes", "bike.md")
    assert "4817" in asked["answer"], asked
    assert asked["calls"][0]["name"] == "search_notes", asked

    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "-q", "project"], check=True)
    subprocess.run([*git, "-C", "project", "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    vetted = run("vet", "project")
    assert "recent_commits" in {call["name"] for call in vetted["calls"]}, vetted

    Path("invoices.csv").write_text(
        "Invoice,Client,Email,Amount,Currency,Due date,Status\n"
        "7,Ana Reyes,ana@example.com,120.00,EUR,2020-01-31,unpaid\n"
    )
    chased = run("chase", "invoices.csv", status=4)
    assert [call["name"] for call in chased["pending"]] == ["send_email"], chased
print("ask, vet and chase all ran.")
