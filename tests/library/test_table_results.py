import json

import numpy as np
import pytest

from surefoot import Agent, tool
from surefoot.testing import ScriptedModel, call

ROWS = [{"id": n, "note": f"{'long ' * 20}{n}"} for n in range(80)]


def seen(value):
    model = ScriptedModel([call("get"), "Done."])
    Agent(model, [tool(lambda: value, name="get")]).run("Go")
    return json.loads(model.requests[1].messages[-1].text)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_the_model_sees_every_row_and_whole_cells(library):
    frame = pytest.importorskip(library).DataFrame(ROWS)
    assert (seen(frame), seen({"found": frame})) == (ROWS, {"found": ROWS})
    assert ROWS[40]["note"] in str(seen(frame["note"]))


def test_a_frame_keeps_its_index_gaps_dates_and_repeated_columns():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame([[1.5, None, pd.Timestamp("2026-09-10")]], ["north"], ["a", "a", "on"])
    assert seen(frame) == [{"index": "north", "a": 1.5, "a (3)": None, "on": "2026-09-10T00:00:00"}]


def test_arrays_are_whole():
    assert seen(np.arange(2000).reshape(2, -1)) == [list(range(1000)), list(range(1000, 2000))]
    assert seen({"n": np.int64(3), "on": np.array(["2026-09-10"], "M8[D]")}) == {"n": 3, "on": ["2026-09-10"]}
    assert seen(np.array([(1, 2.5)], [("id", "i4"), ("kg", "f8")])) == [{"id": 1, "kg": 2.5}]


def test_an_index_of_numbers_is_kept_unless_it_only_counts_the_rows():
    frame = pytest.importorskip("pandas").DataFrame({"revenue": [5]}, index=[2024])
    assert seen(frame) == [{"index": 2024, "revenue": 5}]
