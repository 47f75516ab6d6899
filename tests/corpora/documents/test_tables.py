"""Tables as people save them give the clean file's documents, or an error that says why not."""

import csv
import gzip
import io
import json

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.corpora.documents import DocumentSource, read_batches, read_documents
from gefl.support.errors import GeflError

HEADER = ["id", "text", "label"]
ROWS = [
    ["007", "The café charged me £5, twice", "billing"],
    ["8", "NA", "account"],
    ["9", 'It’s "late";\nstill no parcel', "delivery"],
]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="d.csv", with_labels=False, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_documents(DocumentSource(tmp_path / name, **options), with_labels)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet():
    pl.DataFrame(ROWS, HEADER, orient="row").write_parquet(file := io.BytesIO())
    return file.getvalue()


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED_AS = {
    "plain.csv": as_csv(),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "utf16.txt": as_csv(delimiter="\t").encode("utf-16"),
    "windows.csv": as_csv().encode("cp1252"),
    "semicolons.csv": "sep=;\n" + as_csv(delimiter=";"),
    "title.csv": "Tickets,,\nExported,Monday,\n\n" + as_csv(),
    "blanks.csv": as_csv([HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []]),
    "tabs.tsv": as_csv(delimiter="\t"),
    "no-suffix": as_csv(),
    "packed.csv.gz": gzip.compress(as_csv().encode(), mtime=0),
    "records.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "indented.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped.json": json.dumps({"message": "all is well", "result": {"hits": RECORDS}}),
    "declared.txt": "sep=~\n" + as_csv(delimiter="~"),
    "qatar.gz": gzip.compress(as_csv().encode(), mtime=0),
    "LOUD.CSV.GZ": gzip.compress(as_csv().encode(), mtime=0),
    "book.xlsx": workbook(Notes=[["Read me"]], Data=[["Title"], [], HEADER, *ROWS]),
    "frame.parquet": parquet(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_form_gives_the_same_documents(read, name):
    documents = read(SAVED_AS[name], name, with_labels=True)
    assert (
        list(map(list, zip(documents.ids, documents.texts, documents.labels, strict=True))) == ROWS
    )


@pytest.mark.parametrize(
    "text", ["café", "Zoë", "Größe der Tür", "the price was £5", "naïve señor"]
)
def test_short_latin_1_files(read, text):
    assert read(f"text\n{text}\n".encode("latin-1")).texts == [text]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(read, encoding):
    assert (
        read(("text\n" + "plain words\n" * 9000 + "Müller").encode(encoding)).texts[-1] == "Müller"
    )


def test_another_code_page_can_be_named(read):
    text = "Посылка не пришла вовремя"
    assert read(f"text\n{text}\n".encode("cp1251"), encoding="cp1251").texts == [text]


def test_a_guessed_code_page_is_mentioned_once(read, capsys):
    read("text\nGröße der Tür\n".encode("cp1252"))
    assert capsys.readouterr().err.count("read as Windows-1252") == 1


def test_a_wrong_encoding_is_named(read):
    with pytest.raises(GeflError, match="not all of it is utf-8"):
        read("text\ncafé\n".encode("cp1252"), encoding="utf-8")


def test_labels_are_read_only_on_request(read):
    documents = read(as_csv())
    assert documents.labels == []
    assert not any("billing" in text for text in documents.texts)


def test_the_only_prose_column_is_the_text(read):
    documents = read("Nr;Beschreibung;Ort\n1;Die Rechnung ist leider falsch;Bonn\n")
    assert documents.texts == ["Die Rechnung ist leider falsch"]


def test_a_header_narrower_than_its_rows_is_no_title(read):
    table = "Nr,Anliegen,\n1,my invoice is wrong again,\n"
    table += "2,the parcel is late again,a\n3,I want my money back now,b\n"
    assert len(read(table)) == 3


def test_a_ragged_table_keeps_its_labels_out_of_the_text(read):
    table = "ticket,summary,team\n1,my invoice is wrong again,billing\n"
    table += "2,the parcel is late again\n3,I want my money back\n"
    assert read(table).texts[0] == "my invoice is wrong again"


@pytest.mark.parametrize("table", ["ham,hi\nspam,win\nham,bye\n", "1,hi\n2,win\n3,bye\n"])
def test_a_first_row_of_data_is_not_lost_as_a_header(read, table):
    with pytest.raises(GeflError, match="--no-header or --header"):
        read(table, text_columns=("2",))
    sizes = [len(read(table, text_columns=("2",), has_header=said)) for said in (False, True)]
    assert sizes == [3, 2]


def test_several_text_columns_and_an_id(read):
    documents = read("key,a,b\nk1,one,two\n", text_columns=("B", "2"), id_column="key")
    assert (documents.ids, documents.texts) == (["k1"], ["two\none"])


def test_commas_in_a_single_column_are_text(read):
    assert read("text\nyes, please\nno, thanks\n").texts == ["yes, please", "no, thanks"]


def test_a_stray_quote_in_a_tsv_swallows_no_row(read):
    documents = read(
        'ham\t"hello\nspam\twin\nham\tbye"\n', "sms", has_header=False, text_columns=("2",)
    )
    assert documents.texts == ['"hello', "win", 'bye"']


def test_lines_keep_their_numbers(read):
    documents = read("first, of all\r\n\r\nthird\u2028line\r\n\r\n", "d.txt")
    assert documents.texts == ["first, of all", "", "third\u2028line"]
    assert documents.ids == ["1", "2", "3"]


def test_json_keys_may_be_missing_or_come_late(read):
    lines = '{"text": null}\n' + '{"text": "a \\ud83d"}\n' * 300 + '{"label": 1.0}\n'
    documents = read(lines, "d.jsonl", with_labels=True)
    assert documents.texts[:2] == ["", "a ?"]
    assert documents.labels[-2:] == ["", "1"]


def test_rows_passed_over_or_padded_are_reported(read, capsys):
    assert read("Report\nid,text,x\n1,a,b\n\n2,c\n3,d,e\n").texts == ["a", "c", "d"]
    notes = capsys.readouterr().err
    assert all(part in notes for part in ["header is row 2", "1 skipped", "line 5: fewer cells"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.csv", "a,b\nx,y\n", "--text-column.*'a', 'b'"),
        ("d.csv", "id,text\n1,a\n2,b,c\n3,d\n", "line 3: 3 cells"),
        ("d.csv", 'id,text\n1,"open\n2,b\n', "line 2: .*double quote"),
        (
            "d.csv",
            "1,This first row is really a document\n2,And so is this one here\n",
            "no-header",
        ),
        ("d.csv", "id,text\n", "no documents"),
        ("d.csv", "", "no documents"),
        ("d.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ("d.jsonl", "17\n", "item 1: not a record"),
        ("d.json", '{"a": [{"text": "a"}], "b": [{"text": "b"}]}', "a, b.*--sheet"),
        ("d.json", '{"text": {"0": "a", "1": "b"}}', "nested values"),
        ("d.xlsx", "junk", "not a workbook"),
        ("d.xlsx", workbook(A=[HEADER, *ROWS], B=[HEADER, *ROWS]), "A, B.*--sheet"),
        ("d.parquet", parquet()[:-20], "not a Parquet file"),
        ("d.csv.gz", "junk", "not a gzip file"),
        ("d.pdf", "%PDF", "damaged"),
        ("d.png", "PNG", "not a kind of file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_errors_name_the_cause(read, name, content, message):
    with pytest.raises(GeflError, match=f"{name}.*{message}"):
        read(content, name)


def test_limits(read, monkeypatch):
    monkeypatch.setattr("gefl.corpora.documents.source.MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(GeflError, match=r"line 2: over .* the limit"):
        read("short\n" + "x" * 101, "d.txt")
    monkeypatch.setattr("gefl.corpora.archive._ALWAYS_ALLOWED_BYTES", 0)
    with pytest.raises(GeflError, match="unpacks to over"):
        read(gzip.compress(b"\n" * 10**6), "d.txt.gz")


def test_batches_are_bounded_and_numbered_throughout(tmp_path):
    (path := tmp_path / "d.txt").write_text("word\n" * 45_000)
    batches = list(read_batches(DocumentSource(path)))
    assert [len(batch) for batch in batches] == [20_000, 20_000, 5_000]
    assert batches[-1].ids[-1] == "45000"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text('ab ,;\t"\n|é'), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(as_csv([["id", "text"], *enumerate(texts)], delimiter=separator).encode())
    read_back = read_documents(DocumentSource(path, encoding="utf-8")).texts
    assert [text.strip() for text in read_back] == [text.strip() for text in texts]
