"""The rows of a sheet are found again among the documents."""

from gefl.cli.outputs import check_output
from gefl.corpora.documents import DocumentSource
from gefl.evaluation.sheets import blank_sheet, read_sheet

IDS = ["001", "002", "003", "004", "005", "006"]
TEXTS = [
    "thanks",
    "@bob a parcel",
    "thanks",
    "Zażółć the invoice",
    "包裹丢了",
    "use <b>bold</b> here",
]


def positions(tmp_path, content):
    (path := tmp_path / "sheet.csv").write_text("id;text;label\n" + content, encoding="utf-8")
    return read_sheet(DocumentSource(path)).positions(IDS, TEXTS)


def test_a_written_sheet_is_found_again(tmp_path):
    for path in tmp_path / "s.csv", tmp_path / "s.xlsx":
        check_output(path, "sheet").write_table([blank_sheet(IDS[::-1], TEXTS[::-1])])
        sheet = read_sheet(DocumentSource(path))
        assert sheet.positions(IDS, TEXTS) == [5, 4, 3, 2, 1, 0] and not sheet.is_audit


def test_copies_are_told_apart_by_id(tmp_path):
    assert positions(tmp_path, "3;thanks;a\n3;thanks;a\n") == [2, 2]
    assert positions(tmp_path, "x;thanks;a\n1;thanks;a\n") == [2, 0]


def test_a_garbled_text_is_found_and_another_text_is_not(tmp_path):
    assert positions(tmp_path, "4;Za?ó?? the invoice;a\n5;????;a\n") == [3, 4]
    assert positions(tmp_path, "4;Another invoice;a\n5;发票错了;a\n") == [None, None]
