"""Ordinary exports lose no row and give the right text, or a message. Model-written cases."""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
import unicodedata
import zipfile
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from gefl.corpora.documents import DocumentSource, local_file, read_documents
from gefl.support.errors import GeflError

CASES = Path(__file__).with_name("cases")
PARCEL, REFUND = "my parcel is late again today", "please refund my invoice for March"
LOGIN, CRASH = "I forgot my password for the login", "the app crashes with an error"
IN_CODE_PAGES = {
    "cp1251": "Моя посылка не пришла вовремя, верните деньги за счёт пожалуйста",
    "cp1250": "Moja przesyłka się spóźnia już długo, proszę o zwrot płatności za fakturę",
    "cp1253": "Το δέμα μου άργησε πάλι σήμερα, παρακαλώ επιστρέψτε τα χρήματα",
    "cp1254": "Kargom bugün yine gecikti, lütfen faturamın ücretini geri ödeyin, teşekkürler",
    "big5": "我的包裹今天又遲到了，請退還我三月份的發票款項，謝謝你們的幫忙",
}


def read(path, **options):
    return read_documents(DocumentSource(path, **options))


def words(documents):
    return [" ".join(text.split()) for text in documents.texts]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="d.csv"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    ("name", "options", "texts"),
    [
        ("blank-rows.csv", {}, [PARCEL, "", REFUND, "", LOGIN, "", CRASH]),
        ("early-answer.csv", {}, [PARCEL, REFUND, "feedback", LOGIN, CRASH]),
        ("early-answer.csv", {"has_header": True}, [PARCEL, REFUND, "feedback", LOGIN, CRASH]),
        ("sep-line.csv", {}, [PARCEL, REFUND]),
        ("sep-line.csv", {"has_header": True}, [PARCEL, REFUND]),
        ("nested-fields.jsonl", {"text_columns": ("fields.description",)}, [PARCEL, REFUND]),
        ("wrapped.json", {}, [PARCEL, REFUND]),
        ("inbox.mbox", {}, [f"Help {text}" for text in (PARCEL, REFUND, LOGIN)]),
        ("mail", {}, ["hi my parcel is late", "my parcel is late"]),
        ("html-cells.csv", {}, ["my parcel is late"] * 2),
    ],
)
def test_cases(name, options, texts):
    assert words(read(CASES / name, **options)) == texts


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("two-prose-columns.csv", r"'What went wrong\?', 'Comments'"),
        ("tracker-export.csv", "'Summary', .*'Comment'"),
        ("nested-fields.jsonl", "'status', 'fields.summary', 'fields.description'"),
    ],
)
def test_several_candidates_are_listed(name, columns):
    with pytest.raises(GeflError, match=f"--text-column.*{columns}"):
        read(CASES / name)


@pytest.mark.parametrize("short", ["late parcel", "包裹还没有到"])
def test_short_texts_are_candidates_too(saved, short):
    with pytest.raises(GeflError, match="not clear which column"):
        read(saved(f"Q1,Comment\n{short},closed by the agent\n"))


def test_names_dates_and_addresses_are_no_candidates(saved):
    table = f"Who,When,Mail,Q1\nAnn Lee,01 Jan 2024 10:00 AM,ann@example.org,{PARCEL}\n"
    assert read(saved(table)).texts == [PARCEL]


def test_a_blank_in_a_workbook_of_one_column_is_an_answer(saved):
    rows = [[], [None, "Q1"], [], [None, PARCEL], [None, " "], [], [None, REFUND]]
    assert words(read(saved(rows, "d.xlsx"))) == ["", PARCEL, "", "", REFUND]


def test_a_last_answer_may_be_empty_but_a_last_line_break_is_none(saved):
    assert read(saved('text\na\n""\n\n\n')).texts == ["a", ""]


@pytest.mark.parametrize("name", ["d.csv", "d.xlsx"])
def test_an_id_finds_its_row_past_blank_ones(saved, name):
    rows = [[] if n % 7 == 3 or 300 < n < 600 else [f"row {n}", "x"] for n in range(1, 900)]
    table = [["text", "other"], *rows]
    documents = read(saved(table if "xlsx" in name else "\n".join(map(",".join, table)), name))
    assert documents.texts == [row[0] for row in rows if row]
    assert documents.texts == [f"row {number}" for number in documents.ids]


@pytest.mark.parametrize(
    "answers",
    [
        [PARCEL, "feedback", "", "fine", REFUND],
        ["comment", PARCEL],
        ["Hi, parcel late", "Hello, refund my invoice", "Hey, it crashes"],
    ],
)
def test_no_answer_becomes_the_header(saved, answers):
    assert read(saved("\n".join(["Q1", *answers]))).texts == answers


def test_a_title_above_one_column(saved):
    assert read(saved(f"Survey of March\n\ntext\n{PARCEL}\n")).texts == [PARCEL]
    assert read(saved(f"# Survey\n# March\ntext\n{PARCEL}\n")).texts == [PARCEL]
    path = saved(f"What our customers told us in March\nQ1\n{PARCEL}\n")
    with pytest.raises(GeflError, match="If it is a title, give --text-column"):
        read(path)
    assert read(path, text_columns=("Q1",)).texts == [PARCEL]


@pytest.mark.parametrize(
    ("above", "name"), [("", "feedback"), ("# Monday", "Q2"), (REFUND, "text")]
)
def test_a_name_that_may_be_an_answer_gets_a_message(saved, above, name):
    path = saved(f"Q1\n{above}\n{name}\n{PARCEL}\n")
    with pytest.raises(GeflError, match=f"row 3: '{name}' may be the header"):
        read(path)
    assert read(path, has_header=True).texts == [above, name, PARCEL]
    assert read(path, text_columns=(name,)).texts == [PARCEL]


def test_a_title_above_rows_that_are_mostly_unlabelled(saved):
    path = saved([["Export"], ["text", "label"], [PARCEL], [REFUND], [LOGIN]], "d.xlsx")
    assert read(path).texts == [PARCEL, REFUND, LOGIN]


def test_a_row_with_a_remark_beside_it_is_not_the_header(saved):
    rows = [["What went wrong with your order?"], [PARCEL], ["too late", "twice"], [REFUND]]
    with pytest.raises(GeflError, match="reads like a document"):
        read(saved(rows, "d.xlsx"))


def test_header_means_the_first_row(saved):
    path = saved([["Q1"], ["text", "label"], [PARCEL, "a"]], "d.xlsx")
    assert read(path, has_header=True, text_columns=("1",)).texts == ["text", PARCEL]


def test_only_markup_is_removed_from_cells(saved):
    plain = ["a < b and c > d", "write to <ann@example.org>", "List<int> & R&D; x"]
    cells = [*plain, "caf&eacute; &amp; bar", "one<br>two", "<P CLASS=x>a &lt;b&gt;</P>"]
    documents = read(saved("\n".join(map(json.dumps, cells)), "d.jsonl"))
    assert documents.texts == [*plain, "café & bar", "one two", "a <b>"]
    assert documents.written == cells


def test_html_may_be_long_but_not_endlessly_deep(saved):
    assert len(read(saved("text\n" + "<div>a<br></div>" * 11_000)).texts[0].split()) == 11_000
    with pytest.raises(GeflError, match="10,000 HTML tags open"):
        read(saved("text\n" + "<div>" * 11_000 + "</div>"))


def test_a_lone_record_with_a_list_is_one_document(saved):
    record = {"text": PARCEL, "replies": [{"text": "a"}, {"text": "b"}]}
    assert read(saved(json.dumps(record), "d.json")).texts == [PARCEL]


def test_a_wrapped_list_of_texts(saved):
    assert read(saved('{"count": 2, "all": ["a", "b"]}', "d.json")).texts == ["a", "b"]


def test_one_of_several_lists_can_be_named(saved):
    path = saved(json.dumps({"users": [{"text": "a"}], "tickets": [{"text": "b"}]}), "d.json")
    assert read(path, sheet="tickets").texts == ["b"]


def test_nested_fields_of_parquet(tmp_path):
    records = [{"n": 1, "fields": {"inner": {"body": PARCEL}, "size": 2}}]
    pl.DataFrame(records).write_parquet(path := tmp_path / "d.parquet")
    assert read(path, text_columns=("fields.inner.body",)).texts == [PARCEL]


def test_fields_are_limited(saved):
    lines = (json.dumps({"text": "a", "seen": {f"user{n}": 1}}) for n in range(3000))
    with pytest.raises(GeflError, match="2,000 different fields"):
        read(saved("\n".join(lines), "d.jsonl"))


def test_a_mailbox_under_any_name_and_in_a_folder(saved):
    box = (CASES / "inbox.mbox").read_bytes()
    expected = words(read(CASES / "inbox.mbox"))
    assert words(read(saved(box.replace(b"\n", b"\r\n"), "Inbox"))) == expected
    assert words(read(saved(gzip.compress(box), "a.mbox.gz"))) == expected
    in_folder = read(saved(box, "export/all.mbox").parent)
    assert (words(in_folder), in_folder.ids[2]) == (expected, "all.mbox#3")


@pytest.mark.parametrize("transfer", ["8bit", "base64"])
def test_mail_is_decoded_as_it_declares(saved, transfer):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "ё " * 60
    message.set_content("да", charset="koi8-r", cte=transfer)
    if transfer == "base64":
        message.add_alternative("<p>да</p>", subtype="html")
        message.add_attachment("not this")
    assert words(read(saved(bytes(message), "box/cur/1").parent)) == ["ё " * 60 + "да"]


@pytest.mark.parametrize("encoding", IN_CODE_PAGES)
def test_code_pages(saved, capsys, encoding):
    text = IN_CODE_PAGES[encoding]
    assert read(saved(f"id;text\n1;{text}\n".encode(encoding))).texts == [text]
    assert read(saved(text.encode(encoding), "folder/a.txt").parent).texts == [text]
    assert capsys.readouterr().err.count("If letters look wrong") == 2


@pytest.mark.parametrize(("name", "word"), [("cp1251.csv", "счёт"), ("cp1250.csv", "płatność")])
def test_code_page_cases(name, word):
    assert word in read(CASES / name).texts[1]


@pytest.mark.parametrize(
    "rest",
    ["Content-Type: multipart/mixed\n\nparcel", "Content-Transfer-Encoding: base64 \n\ncGFyY2Vs"],
)
def test_sloppy_mail_keeps_its_body(saved, rest):
    assert words(read(saved(f"From: a@example.org\n{rest}", "a.eml"))) == ["parcel"]


def test_a_page_declares_its_charset(saved):
    page = '  <meta charset="iso-8859-16">\n  <p>șț</p>\n'.encode("iso-8859-16")
    assert words(read(saved(page, "a.html"))) == ["șț"]


def test_an_indented_page_keeps_its_first_lines(saved):
    assert words(read(saved("  <p>one</p>\n  <p>two</p>\n", "a.html"))) == ["one two"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_names_in_a_zip_from_macos(saved, form):
    name = unicodedata.normalize(form, "résumé").encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("x" * len(name) + "/a.txt", "a")
        archive.writestr("other/b.txt", "b")
    path = saved(packed.getvalue().replace(b"x" * len(name), name), "a.zip")
    assert read_documents(DocumentSource(path), with_labels=True).labels == ["other", "résumé"]


@pytest.mark.parametrize(("number", "shown_as"), [(1e15, "[h]:mm:ss"), (-1e15, "yyyy-mm-dd")])
def test_an_impossible_time_names_its_row(saved, number, shown_as):
    path = saved([[], ["text", "took"], [PARCEL, 1], [REFUND, number]], "d.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["B4"].number_format = shown_as
    book.save(path)
    with pytest.raises(GeflError, match=r"row 4 .* Format it as a number"):
        read(path)


def test_a_corpus_is_read_by_name_unless_a_file_has_that_name(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = DocumentSource(Path("generated-tickets"))
    assert read_documents(source, with_labels=True).labels.count("billing") == 150
    assert read_documents(source).labels == []
    saved(PARCEL, "generated-tickets")
    assert read_documents(source).texts == [PARCEL]


def test_a_temporary_copy_is_closed_before_it_is_read(saved):
    """Windows refuses to open it otherwise."""
    psutil = pytest.importorskip("psutil")
    with local_file(DocumentSource(saved(gzip.compress(b"a"), "d.gz"))) as copy:
        assert os.fspath(copy) not in [file.path for file in psutil.Process().open_files()]
        assert copy.read_bytes() == b"a"
    assert not copy.exists()


def test_long_cells_need_no_global_setting(saved):
    limit = csv.field_size_limit()
    assert read(saved(f"id,text\n1,{'a' * 200_000}\n")).texts == ["a" * 200_000]
    assert csv.field_size_limit() == limit
    check = "import csv, gefl.corpora.documents; assert csv.field_size_limit() == 131072"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_tags_that_a_sentence_mentions_are_kept():
    assert read(CASES / "tags-in-prose.csv").texts == [
        'Why does my script not find <div id="main"> inside the <form> after a reload?',
        "How do I replace <br> with a newline in List<String>?",
        "My parcel is late.",
    ]


@pytest.mark.parametrize("cell", ["a.<br /><br />b", "a. <br>\nb", "a. <br> <br> b", "<p>a. b"])
def test_line_breaks_that_are_in_use_go(saved, cell):
    assert read(saved(json.dumps(cell), "d.jsonl")).texts == ["a. b"]


def test_a_line_that_starts_with_from_starts_no_message(saved):
    expected = ["Parcel Hello From what I see it is late", "Invoice it’s wrong"]
    mailbox = (CASES / "two-messages.mbox").read_bytes()
    assert words(read(CASES / "two-messages.mbox")) == expected
    assert words(read(saved(mailbox.replace(b"\n", b"\r\n"), "box/inbox").parent)) == expected


@pytest.mark.parametrize("charset", ["", "; charset=us-ascii"])
def test_a_message_of_an_unusual_type_keeps_its_body(saved, charset):
    header = f"From: a@b\nSubject: Re: =?iso-8859-1?q?it=92s?= é\nContent-Type: text/x-faq{charset}"
    assert words(read(saved(f"{header}\n\nparcel", "a.eml"))) == ["Re: it’s é parcel"]


def test_a_quoted_cell_over_the_limit_is_named_as_such(saved, monkeypatch):
    monkeypatch.setattr("gefl.corpora.documents.grid.MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(GeflError, match=r"line 2: a quoted cell runs on .* the limit"):
        read(saved('text\n"' + "one line\n" * 20 + '"\n'))


def test_the_apostrophe_that_guards_a_cell_is_taken_off(saved):
    documents = read(saved("text\n'@united late\n'tis late\n"))
    assert documents.texts == ["@united late", "'tis late"]
    assert documents.written[0] == "'@united late"
