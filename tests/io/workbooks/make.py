"""Writes the workbooks beside it as their own programs do. Needs openpyxl and XlsxWriter."""

import os
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import xlsxwriter

os.chdir(Path(__file__).parent)

# XlsxWriter shares its strings, as Excel does, and can save the result of a formula.
with xlsxwriter.Workbook("log.xlsx") as book:
    book.add_worksheet("About").write_column("A1", ["The log has x, t and u", "Run 3"])
    sheet = book.add_worksheet("Log")
    sheet.merge_range("B1:E1", "u against x and t")
    sheet.write_rich_string("B3", "x ", book.add_format({"italic": True}), "(mm)")
    sheet.write_row("C3", ["t\n(s)", "note", "u"])
    sheet.write_row("B4", [500, 0, 'a "b"\nc'])
    sheet.write("E4", 20, book.add_format({"num_format": '[Red]0.0" days"'}))
    sheet.write_row("B5", [1.125, 2, None, None, None, "aside"])
    sheet.write_row("B7", [2, "4"])
    sheet.write_formula("E7", "=E4+2", None, 22)
    sheet = book.add_worksheet("Old")
    sheet.write_row("A1", ["x", "t", "u"])
    sheet.write_row("A2", [7, 8, 9])
    sheet.hide()

with xlsxwriter.Workbook("faults.xlsx") as book:
    for name, result in [("error", "#DIV/0!"), ("text", "none yet"), ("zero", 0), ("flag", True)]:
        sheet = book.add_worksheet(name)
        sheet.write_row("A1", ["u", "x", "t"])
        sheet.write_formula("A2", "=D1", None, result)
        sheet.write_row("B2", [1, 2])

# openpyxl saves a formula without its result.
inline = openpyxl.Workbook(write_only=True)
for name, value in [
    ("plain", 3.5),
    ("date", datetime(2024, 1, 2, 3, 4)),
    ("duration", timedelta(minutes=5)),
    ("formula", "=A2+B2"),
]:
    rows = inline.create_sheet(name)
    rows.append(["x", "t", "u"])
    rows.append([1, 2, value])
inline.save("inline.xlsx")
