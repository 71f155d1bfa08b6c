from pathlib import Path

import pytest

from surefoot import Agent, checklist_tools
from surefoot.testing import ScriptedModel, call

EXAMPLE = Path(__file__).parents[2] / "examples" / "notebook.ipynb"


def test_a_run_shows_its_checklist_calls_and_answer_as_text(tmp_path):
    attack = "<img src=x onerror=alert(1)>"
    script = [
        call("create_checklist", descriptions=["Pack", attack]),
        [call("mark_complete", index=n, completion_notes=attack) for n in (1, 2)],
        call(attack),
        f"It weighs 987 kg. {attack}",
    ]
    page = (
        Agent(model=ScriptedModel(script), tools=checklist_tools(), home=tmp_path).run(attack)._repr_html_()
    )
    assert "<img" not in page and "&lt;img" in page
    assert ">Pack</s>" in page and "mark_complete(index=1" in page
    assert "It weighs 987 kg." in page and "Not found in any source: 987" in page


@pytest.mark.slow
def test_the_example_notebook_runs_and_displays_its_run(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": tmp_path}}).execute()
    page = notebook.cells[-1].outputs[0].data["text/html"]
    assert "</s>" in page and "stock(" in page and "42 lamps" in page
