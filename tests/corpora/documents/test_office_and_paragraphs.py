"""PDF and Word files, and documents that are split into paragraphs. Model-written cases."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from gefl.corpora.documents import DocumentSource, read_documents
from gefl.corpora.documents.paragraphs import paragraphs_of
from gefl.model.model_file import save_model
from gefl.support.errors import GeflError

CASES = Path(__file__).with_name("cases")
WRAPPED = [
    "The parcel was late again, and nobody knew why.",
    "We wrote to the depot three times in",
    "May.",
]


def write_pdf(path, *pages):
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for lines in pages:
            figure = Figure()
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - 0.05 * number, line)
            pdf.savefig(figure)


def write_word(path, body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(path, "w") as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)


@pytest.fixture
def reports(tmp_path):
    (folder := tmp_path / "reports").mkdir()
    write_pdf(folder / "a.pdf", [*WRAPPED, "The café bill was wrong."], ["A refund came."])
    write_word(
        folder / "b.DOCX",
        "<w:p><w:r><w:t>Pass</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>word</w:t><w:br/>"
        "<w:t>lost</w:t></w:r></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>In a table</w:t></w:r></w:p></w:tc></w:tr></w:tbl>",
    )
    return folder


def split(path, **options):
    return read_documents(DocumentSource(path, split="paragraph"), **options)


def test_pdf_and_word_files_are_documents(reports):
    archive = Path(shutil.make_archive(reports, "zip", reports))
    for path in reports, archive:
        documents = read_documents(DocumentSource(path))
        assert documents.ids == ["a.pdf", "b.DOCX"]
        assert [" ".join(text.split()) for text in documents.texts] == [
            " ".join([*WRAPPED, "The café bill was wrong. A refund came."]),
            "Password lost In a table",
        ]
    assert read_documents(DocumentSource(reports / "a.pdf")).texts == documents.texts[:1]


def test_files_that_give_no_text_are_named_with_the_cause(reports, capsys):
    shutil.copy(CASES / "locked.pdf", reports)
    write_pdf(reports / "scan.pdf", [])
    (reports / "cut.docx").write_bytes((reports / "b.DOCX").read_bytes()[:80])
    (reports / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert read_documents(DocumentSource(reports)).ids == ["a.pdf", "b.DOCX"]
    notes = capsys.readouterr().err
    for part in (
        "password: locked.pdf",
        "OCR first): scan.pdf",
        "damaged: cut",
        "format: locked.docx",
    ):
        assert part in notes
    with pytest.raises(GeflError, match="password"):
        read_documents(DocumentSource(reports / "locked.pdf"))


def test_a_paragraphs_id_names_its_file_and_place(reports):
    (reports / "c.html").write_text("<h1>Title</h1><p>One\n\n<b>l</b>ine<br>more<br><br>Next</p>")
    (reports / "d.txt").write_bytes(b"First,\r\nwrapped.\r\nStill first\r\n \r\nSecond\r\n")
    documents = split(reports)
    assert dict(zip(documents.ids, documents.texts, strict=True)) == {
        "a.pdf#page1-para1": " ".join(WRAPPED),
        "a.pdf#page1-para2": "The café bill was wrong.",
        "a.pdf#page2-para1": "A refund came.",
        "b.DOCX#para1": "Password lost",
        "b.DOCX#para2": "In a table",
        "c.html#para1": "Title",
        "c.html#para2": "One line more",
        "c.html#para3": "Next",
        "d.txt#para1": "First, wrapped. Still first",
        "d.txt#para2": "Second",
    }
    assert split(reports / "d.txt").ids == ["d.txt#para1", "d.txt#para2"]


def test_paragraphs_of_a_table_keep_their_rows_cells(tmp_path):
    (file := tmp_path / "d.csv").write_text(
        'id,text,label,year\nx,"Late.\nVery late.",a,1\ny,,b,2\nz,<p>One</p><p>Two</p>,c,3\n'
    )
    documents = split(file, with_labels=True, with_columns=True)
    assert documents.ids == ["x#para1", "x#para2", "y#para1", "z#para1", "z#para2"]
    assert documents.texts == documents.written == ["Late.", "Very late.", "", "One", "Two"]
    assert documents.labels == list("aabcc")
    assert dict(documents.columns) == {
        "text": documents.texts,
        "label": list("aabcc"),
        "year": list("11233"),
    }


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab. \n\r\f"))
def test_splitting_loses_no_word_and_splits_nothing_twice(text):
    paragraphs = list(paragraphs_of(text).values())
    assert " ".join(paragraphs).split() == text.split()
    assert all(list(paragraphs_of(part).values()) == [part] for part in paragraphs)


def test_predict_takes_the_option(gefl, model, reports, tmp_path):
    save_model(model, tmp_path / "m.gefl")
    output = gefl("predict", tmp_path / "m.gefl", reports, "--split", "paragraph").stdout
    assert "a.pdf#page1-para1,delivery" in output
    assert "a.pdf#page2-para1,billing" in output
