import itertools
import os
import random
import signal
import time

import effects_program as program
import pytest
from simulation import simulate

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.fixture(autouse=True)
def imported_before_forking(home):
    program.finish(home)


def whole_records(folder):
    path = folder / "runs" / "r.jsonl"
    return path.read_bytes().rpartition(b"\n")[0] if path.exists() else b""


def assert_finishes_with_nothing_lost_or_repeated(folder):
    before = whole_records(folder)
    run = program.finish(folder)
    assert (run.status, run.state) == ("answered", {"saves": 1})
    assert [call.outcome for call in run.calls] == ["ok"] * 6
    assert program.effects(folder) == program.EFFECTS
    assert whole_records(folder).startswith(before)


def test_sigkill_at_every_record_and_inside_every_tool(tmp_path):
    unknown = 0
    for point in itertools.count(1):
        folder = tmp_path / str(point)
        if (code := program.exit_code(program.in_child(program.kill_at, folder, point))) == 0:
            break
        assert code == -signal.SIGKILL
        stored = program.make_agent(folder).get("r")
        assert stored.status in ("interrupted", "answered")
        unknown += any(call.outcome == "unknown" for call in stored.calls)
        assert_finishes_with_nothing_lost_or_repeated(folder)
    assert (point - 1, unknown) == (27, 9)


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_sigkill_at_random_moments(tmp_path, kills):
    moments, landed = random.Random(1), 0
    for number in itertools.count():
        folder, (reader, writer) = tmp_path / str(number), os.pipe()
        child = program.in_child(program.report_events, folder, writer)
        os.close(writer)
        with open(reader) as pipe:
            reported = [pipe.readline() for _ in range(moments.randrange(6))]
            time.sleep(moments.uniform(0, 0.008))
            os.kill(child, signal.SIGKILL)
            landed += program.exit_code(child) == -signal.SIGKILL
            reported += pipe.readlines()
        assert whole_records(folder).count(b'"call_finished"') >= len(reported)
        assert_finishes_with_nothing_lost_or_repeated(folder)
        if landed == kills:
            break


@pytest.mark.parametrize("size", [0, 100, 1200, 1700, 17_000, 18_000, 18_500, 19_000, 19_500, 20_000])
def test_full_disk_stops_the_run_before_the_side_effect(tmp_path, size):
    assert program.exit_code(program.in_child(program.fill_disk_at, tmp_path, size)) == 0
    assert whole_records(tmp_path).count(b'"did ') == len(program.effects(tmp_path))
    assert_finishes_with_nothing_lost_or_repeated(tmp_path)


def test_intent_is_synced_before_the_side_effect(tmp_path, monkeypatch):
    synced, seen = [], []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(whole_records(tmp_path)))
    program.make_agent(tmp_path, lambda: seen.append(synced[-1] == whole_records(tmp_path))).run("Go", "r")
    assert seen == [True] * 7


def test_home_that_cannot_be_written_is_a_clear_failure(tmp_path):
    (tmp_path / "file").touch()
    run = program.make_agent(tmp_path / "file" / "home").run("Go")
    assert (run.status, run.calls) == ("failed", [])
    assert "SUREFOOT_HOME" in run.reason


def test_random_runs_through_every_fault_repeat_nothing_and_lose_nothing():
    assert len(simulate(range(80))) == 16


@pytest.mark.live
def test_random_runs_in_postgres_repeat_nothing_and_lose_nothing(database):
    struck = simulate(range(42), database)  # Threads decide the order of some faults, so their counts vary.
    assert struck.keys() >= {"database away", "reply lost for good", "lease lost by a live writer"}
