"""What the loop needs of any store."""

import os
import signal

import pytest

from surefoot.runtime.stores.files import FileStore


@pytest.fixture(params=["files"])
def connect(home):
    """Each call gives another process's view of the same store."""
    return lambda: FileStore(home)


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


def test_a_record_can_be_read_while_its_writer_is_open_and_checks_leave_no_trace(connect):
    writer = connect().try_open("r")
    writer.append("{}")
    writer.check_room()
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


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_writer_keeps_its_records_and_gives_up_the_run(connect):
    if not (child := os.fork()):
        try:
            connect().try_open("r").append('{"n":1}')
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(child, 0)
    write(connect(), "r", '{"n":2}')
    assert lines(connect(), "r") == ['{"n":1}', '{"n":2}']


def test_runs_are_listed_newest_first_and_messages_can_name_their_place(connect):
    store = connect()
    for run_id in "abc":
        write(store, run_id, "{}")
    times = [updated for updated, _ in store.recent()]
    assert (len(times), times) == (3, sorted(times, reverse=True))
    assert store.place() in store.place("b") != store.place()
