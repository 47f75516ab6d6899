"""A words file with slips in it gives sound words or a message."""

from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.supervision.words import read_words
from gefl.support.errors import GeflError

SOUND = {
    "w.yaml": "billing: [invoice, credit card]\nfaults:\n  words: [bug]\n  not: [fee]\nother:\n",
    "w.csv": 'word,class\ninvoice,billing\n"credit card",billing\nbug,faults\n',
    "w.txt": "invoice billing:0.9 faults:0.1\nbug faults:0.6,0.9\n",
}
PIECES = [*'[]{},:\n\t "#-ab', ": ", "word", "words", "not", "share", "0.5", "&x ", "*x", "\0", "é"]
INSERTED = st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)
SLIPS = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), INSERTED), min_size=1, max_size=2)


def test_any_file_gives_sound_words_or_a_message(tmp_path):
    was_read = []

    @settings(derandomize=True, max_examples=200, deadline=None, database=None)
    @given(st.sampled_from(list(SOUND)), SLIPS)
    def check(name, slips):
        content = SOUND[name].encode()
        for place, removed, inserted in slips:
            content = content[:place] + inserted + content[place + removed :]
        (path := tmp_path / name).write_bytes(content)
        try:
            words = read_words(path)
        except GeflError as error:
            was_read.append(False)
            assert name in str(error)
        else:
            was_read.append(True)
            assert words.classes and all(words.classes)
            assert all(k.word and k.label in words.classes for k in words.keywords)
            assert all(0 <= (k.probability or 0) <= 1 for k in words.keywords)

    check()
    assert 0.15 < sum(was_read) / len(was_read) < 1
