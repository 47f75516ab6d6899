"""Excel and OpenDocument workbooks."""

from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import NumberedRows
from gefl.support.errors import GeflError, did_you_mean


def sheet_rows(file: Path, source: DocumentSource) -> NumberedRows:
    try:
        with file.open("rb") as binary:
            workbook = CalamineWorkbook.from_filelike(binary)
        sheet = workbook.get_sheet_by_name(_sheet_name(workbook, source))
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
        if sheet.visible == SheetVisibleEnum.Visible
        and workbook.get_sheet_by_name(sheet.name).height
    ]
    if len(filled) > 1:
        raise GeflError(f"{source} has several sheets: {', '.join(filled)}. Name one with --sheet.")
    return (filled or workbook.sheet_names)[0]
