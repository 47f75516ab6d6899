"""Excel and OpenDocument workbooks."""

from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gefl.corpora.documents.columns import names_a_text_column
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import NumberedRows
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note

_TOP_ROWS = 10


def sheet_rows(file: Path, source: DocumentSource) -> NumberedRows:
    try:
        with file.open("rb") as binary:
            workbook = CalamineWorkbook.from_filelike(binary)
        sheet = _sheet(workbook, _sheet_name(workbook, source))
    except CalamineError as error:
        raise GeflError(
            f"{source}: not a workbook that can be read ({error}). "
            "Save it again as .xlsx, without a password."
        ) from error
    top = sheet.start[0] if sheet.start else 0
    return enumerate(sheet.to_python(), top + 1)


def _sheet_name(workbook: CalamineWorkbook, source: DocumentSource) -> str:
    if source.sheet is not None:
        if source.sheet not in workbook.sheet_names:
            remedy = did_you_mean(source.sheet, workbook.sheet_names)
            raise GeflError(f"{source} has no sheet '{source.sheet}'. {remedy}")
        return source.sheet
    filled = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and _sheet(workbook, sheet.name).height
    ]
    if len(filled) < 2:
        return (filled or workbook.sheet_names)[0]
    tops = {name: _sheet(workbook, name).to_python(nrows=_TOP_ROWS) for name in filled}
    named = [name for name in filled if any(names_a_text_column(row, source) for row in tops[name])]
    if len(named) != 1:
        raise GeflError(f"{source} has several sheets: {', '.join(filled)}. Name one with --sheet.")
    note(f"{source}: reading the sheet '{named[0]}' (--sheet chooses another).")
    return named[0]


def _sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    return workbook.get_sheet_by_name(name, load_merged_cells=False)
