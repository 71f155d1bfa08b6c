import json

import pytest
from vet_helpers import repository, vet

pytestmark = pytest.mark.live


def test_embedded_model_gives_a_verdict_from_the_three_tools(tmp_path):
    clone = repository(tmp_path / "feedmill", [900, 1200], {"v0.3.0": 950})
    run = json.loads(vet(clone, "--model", "local", "--json").stdout)
    assert (run["status"], run["unsupported"]) == ("answered", [])
    assert sorted(each["name"] for each in run["calls"]) == [
        "latest_release",
        "open_issues",
        "recent_commits",
    ]
    assert run["verdicts"][0]["level"] == "Likely abandoned"
    assert run["answer"] == run["verdicts"][0]["reason"]
