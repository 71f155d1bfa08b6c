"""What the loop needs of any store."""

import os
import signal
import time

import pytest
from servers import until

from surefoot.runtime.stores.location import open_store


@pytest.fixture
def connect(store, request):
    """Each call gives another process's view of the same store."""
    if open_store(store).lease:
        request.getfixturevalue("short_lease")
    return lambda: open_store(store)


def write(store, run_id, *lines):
    writer = store.try_open(run_id)
    for line in lines:
        writer.append(line)
    writer.close()


def lines(store, run_id):
    return [line.decode().rstrip("\n") for line in store.lines(run_id)]


def test_a_new_store_is_empty_and_a_run_exists_from_its_first_record(connect):
    store = connect()
    write(store, "r")
    assert (store.recent(), store.exists("r"), store.is_held("r")) == ([], False, False)
    write(store, "r", "{}")
    assert connect().exists("r")


def test_records_come_back_in_order_over_several_writers(connect):
    write(connect(), "r", '{"n":1}', '{"n":"é"}')
    write(connect(), "other", '{"n":0}')
    write(connect(), "r", '{"n":3}')
    assert lines(connect(), "r") == ['{"n":1}', '{"n":"é"}', '{"n":3}']


def test_a_record_comes_back_byte_for_byte(connect):
    line = r'{"z":"\u0000 \ud800 %s \\ 🙂", "a":1.0,"a":1e2}'
    write(connect(), "r", line)
    assert lines(connect(), "r") == [line]


def test_a_record_can_be_read_while_its_writer_is_open_and_checks_leave_no_trace(connect):
    writer = connect().try_open("r")
    writer.append("{}")
    writer.check_room()
    writer.check_held()
    writer.sync()
    assert lines(connect(), "r") == ["{}"]
    writer.close()


def test_a_file_is_kept_with_its_run_even_before_a_record_and_is_deleted_with_it(connect):
    writer, digest = connect().try_open("r"), "0" * 64
    for _ in range(2):
        writer.put_file(digest, b"\x00\xff")
    writer.append("{}")
    writer.close()
    store = connect()
    assert [store.file("r", digest), store.file("r", "1" * 64), store.file("s", digest)] == [
        b"\x00\xff",
        None,
        None,
    ]
    assert [run_id for _, run_id in store.recent()] == ["r"]
    assert (store.delete("r"), store.file("r", digest)) == (True, None)


def test_a_run_has_one_writer_and_is_not_deleted_under_it(connect):
    writer, other = connect().try_open("r"), connect()
    writer.append("{}")
    assert (other.try_open("r"), other.is_held("r"), other.delete("r")) == (None, True, False)
    write(other, "another", "{}")
    writer.close()
    assert (other.is_held("r"), other.delete("r"), other.exists("r")) == (False, True, False)
    assert [run_id for _, run_id in other.recent()] == ["another"]


def test_a_writer_that_writes_nothing_for_a_while_keeps_its_run(connect):
    writer = connect().try_open("r")
    time.sleep(connect().lease * 1.5)
    assert connect().try_open("r") is None
    writer.close()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_writer_keeps_its_records_and_gives_up_the_run(connect):
    if not (child := os.fork()):
        try:
            connect().try_open("r").append('{"n":1}')
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(child, 0)
    if connect().lease:
        until(lambda: not connect().is_held("r"))
    write(connect(), "r", '{"n":2}')
    assert lines(connect(), "r") == ['{"n":1}', '{"n":2}']


def test_runs_are_listed_newest_first_and_messages_can_name_their_place(connect):
    store = connect()
    for run_id in "abc":
        write(store, run_id, "{}")
    times = [updated for updated, _ in store.recent()]
    assert (len(times), times) == (3, sorted(times, reverse=True))
    assert store.place() in store.place("b") != store.place()
