#!/usr/bin/python3
"""Writes the same cells into workbooks with three libraries: books.py FOLDER SEED COUNT.

Each row is a format code and a value in that format. COUNT seeded values follow the fixed ones.
"""
import random
import sys
from pathlib import Path

import openpyxl
import xlsxwriter
import xlwt

Cell = tuple[str, float | str | bool]

NUMBERS = [
    "General", "0", "0.00", "0.000", "00000", "#,##0", "#,##0.00", "0%", "0.0%", "0.00%", "#.##", "0.0#", "#,##0.00;(#,##0.00)",
    "#,##0.00;[Red]-#,##0.00", "0.00_ ;[Red]\\-0.00\\ ", '"¥"#,##0.00;"¥"\\-#,##0.00', "#,##0.00\\ [$€-407]", '#,##0,"K"', '0.0,,"M"',
    "000\\-000\\-0000", '0.00"元"', '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', '[>=1000]0.0,"k";0', '0;-0;"none"', "0.00E+00",
]
DATES = [
    "yyyy-mm-dd", "dd/mm/yyyy", "yyyy/m/d", 'yyyy"年"m"月"d"日"', "d-mmm-yy", "mmmm d, yyyy", "yyyy-mm-dd hh:mm:ss", "yyyymmdd",
    "hh:mm:ss", "h:mm AM/PM", "[h]:mm", "ddd dd mmm",
]
FIXED: list[Cell] = [
    ("0.00", 1.005), ("0.00", 2.675), ("0.00", 0.125), ("#,##0.00", 8.165), ("#,##0.00", 999999.995), ("General", 0.1 + 0.2),
    ("General", 13800138000), ("00000", 2134), ("# ?/?", 2.5), ("yyyy-mm-dd", 17989), ("@", "007"), ("General", "6222020200112233445"),
    ("General", "张三 & <李四>"), ("General", 'a "b", c'), ("General", "two\nlines"), ("General", "𠮷田"),
    ("General", "é" * 5000 + "长" * 5000),
]


def cells(seed: int, count: int) -> list[Cell]:
    pick = random.Random(seed)
    made = FIXED + [(code, value) for code in NUMBERS for value in (0, -1250.5, 1234567.891)] + [(code, 40720.40625) for code in DATES]
    for _ in range(count):
        made.append((pick.choice(NUMBERS), round(pick.uniform(-1, 1) * 10 ** pick.randint(1, 8), pick.randint(0, 3))))
        # LibreOffice shows no more than a million hours, and a time that is a hair under a second as the second before.
        made.append((pick.choice(DATES), pick.randint(400, 41000) + (pick.randrange(86400) + 0.2) / 86400))
        made.append(("General", "".join(pick.choices("abcé客户编号", k=pick.randint(1, 30)))))
    return made


def with_openpyxl(path: Path, made: list[Cell]) -> None:
    book = openpyxl.Workbook()
    for row, (code, value) in enumerate(made, 1):
        book.active.cell(row, 1, code)
        book.active.cell(row, 2, value).number_format = code
    book.save(path)


def with_xlsxwriter(path: Path, made: list[Cell]) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, (code, value) in enumerate(made):
            sheet.write_string(row, 0, code)
            sheet.write(row, 1, value, book.add_format({"num_format": code}))


def with_xlwt(path: Path, made: list[Cell]) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    styles = {code: xlwt.easyxf(num_format_str=code) for code, _ in made}
    for row, (code, value) in enumerate(made):
        sheet.write(row, 0, code)
        sheet.write(row, 1, value, styles[code])
    book.save(str(path))


def office(path: Path) -> None:
    """A sheet with what else an office's workbook has. LibreOffice calculates it when it saves it in each format."""
    book = openpyxl.Workbook()
    book.active.title = "封面"
    sheet = book.create_sheet("入库")
    for row in [["供应商", "日期", "金额", "说明"], ["华东", 45720, "=6*7", '="A"&"B"'], [None, 17989, -5, "=1/0"], [None, 45720.5, 1234.56, "=1=1"]]:
        sheet.append(row)
    sheet.merge_cells("A2:A4")
    for name, code in {"B2": "yyyy-mm-dd", "B3": "yyyy-mm-dd", "B4": "yyyy/m/d", "C3": "0.00;[Red]0.00", "C4": "#,##0"}.items():
        sheet[name].number_format = code
    sheet.row_dimensions[3].hidden = True
    sheet.auto_filter.ref = "A1:D4"
    book.active = 1
    book.save(path)


if __name__ == "__main__":
    folder, made = Path(sys.argv[1]), cells(int(sys.argv[2]), int(sys.argv[3]))
    with_openpyxl(folder / "openpyxl.xlsx", made)
    with_xlsxwriter(folder / "xlsxwriter.xlsx", made)
    with_xlwt(folder / "xlwt.xls", made)
    office(folder / "office.xlsx")
