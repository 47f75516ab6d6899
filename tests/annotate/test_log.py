from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.supervision.log import Answer, Header, Log, append_answer, parse_log, read_log
from gefl.support.errors import GeflError

VERSION_1 = Path(__file__).parent / "fixtures" / "log-v1.jsonl"
HEADER = Header(dataset="d", documents_digest="0", classes=("a", "é\n中"), annotator="x")

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
common = {"label": st.sampled_from([None, *HEADER.classes]), "seconds": st.floats(0, 1e6)}
answers = st.one_of(
    st.builds(Answer, kind=st.just("word"), item=st.text(max_size=6), **common),
    st.builds(Answer, kind=st.just("document"), item=st.integers(0, 10**6), **common),
)
logs = st.lists(answers, min_size=1, max_size=4).map(lambda found: Log(HEADER, tuple(found)))


def test_a_version_1_log_is_read_and_written_as_ever():
    log = read_log(VERSION_1)
    assert log.labels("word") == {"invoice": "billing", "1984": "faults"}
    assert log.within(3, ["word"]).labels("word") == {"invoice": "billing"}
    assert log.labels("document") == {17: "faults"}
    assert log.to_bytes() == VERSION_1.read_bytes()


def test_a_newer_log_is_refused():
    with pytest.raises(GeflError, match="Upgrade"):
        parse_log(VERSION_1.read_bytes().replace(b'"version":1', b'"version":2'), "log")


@seeded
@given(logs, st.sampled_from([b"", b"\0\0\0"]))
def test_a_last_line_torn_anywhere_loses_only_itself(log, padding):
    whole, earlier = log.to_bytes(), Log(HEADER, log.answers[:-1])
    assert parse_log(whole, "log") == log
    for length in range(len(earlier.to_bytes()), len(whole) - 1):
        assert parse_log(whole[:length] + padding, "log") == earlier


def test_answers_after_a_torn_line_are_kept_and_nothing_is_rewritten(tmp_path):
    torn = VERSION_1.read_bytes()[:-9]
    (path := tmp_path / "log.jsonl").write_bytes(torn)
    append_answer(path, Answer(kind="document", item=4, label="billing", seconds=1))
    assert read_log(path).labels("document") == {4: "billing"}
    assert path.read_bytes().startswith(torn)


@settings(seeded, max_examples=300)
@given(st.integers(0, VERSION_1.stat().st_size), st.integers(0, 9), st.binary(max_size=4))
def test_damage_gives_a_sound_log_or_names_the_file(start, length, noise):
    whole = VERSION_1.read_bytes()
    try:
        log = parse_log(whole[:start] + noise + whole[start + length :], "the-file")
    except GeflError as error:
        assert str(error).startswith("the-file")
    else:
        assert len(log.answers) >= 2
        assert {answer.label for answer in log.answers} <= {None, *log.header.classes}
