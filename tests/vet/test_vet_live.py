import json

import pytest
from vet_helpers import repository, vet

pytestmark = pytest.mark.live


def test_embedded_model_answers_a_question_from_a_tool(tmp_path):
    clone = repository(tmp_path / "feedmill", [900, 1200], {"v0.3.0": 950})
    run = json.loads(
        vet(clone, "--question", "What is the latest release?", "--model", "local", "--json").stdout
    )
    assert (run["status"], run["unsupported"]) == ("answered", [])
    assert "latest_release" in [each["name"] for each in run["calls"]] and "0.3.0" in run["answer"]
