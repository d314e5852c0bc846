"""The raters' spreadsheet: writing it, and reading it back as they leave it."""

from __future__ import annotations

import csv
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from io import BytesIO

from moses_reorder.errors import InputError
from moses_reorder.evaluate.comparison import Choice, Comparison, Item
from moses_reorder.files import Path, describe, open_input, open_output, read_lines

_INSTRUCTIONS = [
    "Put an x after the translation that would take less time and effort to correct.",
    "Leave both boxes empty if you cannot choose. Skip grey rows: their translations are the same.",
]
_ITEM, _SOURCE, _A, _B = "Item", "Source", "Translation A", "Translation B"
_A_MARK, _B_MARK = "A is better", "B is better"
_COLUMN_WIDTHS = {_ITEM: 12, _SOURCE: 48, _A: 48, _A_MARK: 13, _B: 48, _B_MARK: 13}

_CHARACTERS_A_LINE = 46
# In points.
_LINE_HEIGHT, _MAX_ROW_HEIGHT = 15, 409
_MAX_CELL_LENGTH = 32767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_ITEM_NAME = re.compile(r"S\d+-[0-9A-F]{4}")
_MARK = re.compile(r"[xх×✗✘✓✔√☑☒✅*+]+|1([.,]0+)?|true|y|yes")
_NO_MARK = re.compile(r"[-–—☐=?]*|0([.,]0+)?|false|n|no")

_Rows = Sequence[Sequence[object]]


def write_sheet(comparison: Comparison, path: Path) -> None:
    """Write an .xlsx that holds nothing to tell the systems apart."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.worksheet.properties import PageSetupProperties

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Comparison"
    for row in [*([line] for line in _INSTRUCTIONS), [], list(_COLUMN_WIDTHS)]:
        sheet.append(row)
    header = sheet.max_row
    for letter, width in zip("ABCDEF", _COLUMN_WIDTHS.values(), strict=True):
        sheet[f"{letter}{header}"].font = Font("Calibri", 11, bold=True)
        sheet.column_dimensions[letter].width = width

    for number, item in enumerate(comparison.items, header + 1):
        texts = [item.name, item.source, item.translation_a, None, item.translation_b, None]
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(number, column)
            cell.border = Border(bottom=Side("thin", color="BBBBBB"))
            if item.identical or text is None:
                cell.fill = PatternFill("solid", "DDDDDD" if item.identical else "FFF7CC")
            if text is None:
                cell.alignment = Alignment(horizontal="center", vertical="center")
                continue
            if len(text) > _MAX_CELL_LENGTH:
                raise InputError("too long for a spreadsheet's cell", item.line)
            cell.value = _NOT_IN_XML.sub(" ", text)
            # Text, and still text after a rater has clicked in it, even if it starts with "=".
            cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        # LibreOffice would not fit the row to its text.
        lines = max(len(textwrap.wrap(text, _CHARACTERS_A_LINE)) for text in _texts(item).values())
        sheet.row_dimensions[number].height = min(lines * _LINE_HEIGHT + 6, _MAX_ROW_HEIGHT)
    sheet.freeze_panes = f"A{header + 1}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    archive = BytesIO()
    book.save(archive)
    with open_output(path) as stream:
        stream.write(archive.getbuffer())


def read_sheet(comparison: Comparison, path: Path) -> dict[str, Choice]:
    """Read a rater's choices by item name, from .xlsx, .xls, .ods, .csv or .tsv."""
    try:
        tables = [table for rows in _read_tables(path) if (table := _find_table(rows))]
        if not tables:
            headings = ", ".join(_COLUMN_WIDTHS)
            raise InputError(f"has no row with the headings that 'compare sheet' wrote: {headings}")
        tabs = [_read(comparison, table) for table in tables]
        filled = [choices for choices in tabs if set(choices.values()) - {None}]
        if len(filled) != 1:
            raise InputError(
                "has several filled tabs; save each rater's as a file of its own"
                if filled
                else "prefers no translation anywhere; was it saved after it was filled in?"
            )
    except InputError as error:
        error.file = describe(path)
        raise
    return filled[0]


def _read_tables(path: Path) -> Iterator[_Rows]:
    """Each tab of a workbook, or a text file as split at each delimiter that spreadsheets use."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if os.fspath(path).lower().endswith((".csv", ".tsv", ".txt")):
            lines = [f"{line}\n" for line in read_lines(path)]
            yield from (list(csv.reader(lines, delimiter=delimiter)) for delimiter in ",;\t")
            return
        with open_input(path) as stream:
            book = CalamineWorkbook.from_filelike(stream)
        for name in book.sheet_names:
            tab = book.get_sheet_by_name(name)
            yield tab.to_python(skip_empty_area=False)
    except (CalamineError, csv.Error) as error:
        raise InputError(f"not a readable .xlsx, .xls, .ods or .csv file ({error})") from None


def _find_table(rows: _Rows) -> list[dict[str, str]]:
    """Every row's cells by heading, wherever the headings are; nothing if there are none."""
    for row in rows:
        found = [_plain(cell).casefold() for cell in row]
        if all(heading.casefold() in found for heading in _COLUMN_WIDTHS):
            columns = {heading: found.index(heading.casefold()) for heading in _COLUMN_WIDTHS}
            return [
                {name: _plain(row[at]) if at < len(row) else "" for name, at in columns.items()}
                for row in rows
            ]
    return []


def _read(comparison: Comparison, table: list[dict[str, str]]) -> dict[str, Choice]:
    items = {item.name: item for item in comparison.items}
    known_texts = {text for item in comparison.items for text in _texts(item).values()} - {""}
    choices: dict[str, Choice] = {}
    for number, row in enumerate(table, 1):
        name = row[_ITEM].upper()
        if name not in items:
            if _ITEM_NAME.fullmatch(name):
                raise InputError(f"row {number}: the key has no {name}; is it this sheet's key?")
            if row[_SOURCE] in known_texts:
                raise InputError(f"row {number}: its {_ITEM} has been changed or removed")
            continue
        if name in choices:
            raise InputError(f"row {number}: {name} is there twice")
        # A rater may have corrected a text; one from another cell means that things have moved.
        for heading, text in _texts(items[name]).items():
            if row[heading] != text and row[heading] in known_texts:
                raise InputError(
                    f"row {number}: its {heading} is not that of {name}; "
                    "were some columns sorted without the others?"
                )
        if items[name].identical:
            choices[name] = None
            continue
        a, b = (_is_marked(row[heading], number, heading) for heading in (_A_MARK, _B_MARK))
        if a and b and _differ(row[_A_MARK], row[_B_MARK]):
            raise InputError(
                f"row {number}: '{row[_A_MARK]}' beside '{row[_B_MARK]}' is unclear; "
                "mark only the better translation"
            )
        choices[name] = None if a == b else 0 if a else 1
    return choices


def _is_marked(cell: str, row: int, heading: str) -> bool:
    # Without the selector that asks for a tick to be drawn as an emoji.
    mark = cell.casefold().removesuffix("\ufe0f")
    if _MARK.fullmatch(mark) or mark == heading[0].casefold():
        return True
    if _NO_MARK.fullmatch(mark):
        return False
    raise InputError(f"row {row}: '{cell}' under '{heading}' is unclear; put x there, or nothing")


def _differ(first: str, second: str) -> bool:
    """A tick beside a cross, or `++` beside `+`, is a preference and not a tie."""
    marks = first.casefold(), second.casefold()
    return marks[0] != marks[1] and marks != ("a", "b")


def _texts(item: Item) -> dict[str, str]:
    texts = {_SOURCE: item.source, _A: item.translation_a, _B: item.translation_b}
    return {heading: _plain(text) for heading, text in texts.items()}


def _plain(cell: object) -> str:
    return " ".join(_NOT_IN_XML.sub(" ", str(cell)).split())
