"""A whole report as one file, and the pieces of it that the Reports page shows."""

from woodcore.errors import WoodcoreError
from woodcore.reports.parts import Section
from woodcore.reports.rendering import render
from woodcore.reports.report import Report
from woodcore.reports.spreadsheets import as_csv, as_csv_zip, as_xlsx, file_name

SUFFIXES = (".html", ".xlsx", ".zip")
_ROWS_ON_A_PAGE = 120


def report_file(report: Report, suffix: str) -> bytes:
    tables = report.tables
    if suffix == ".zip":
        return as_csv_zip(tables)
    if suffix == ".xlsx":
        return as_xlsx(tables)
    if suffix != ".html":
        raise WoodcoreError(f"A report is written as {', '.join(SUFFIXES)}.")
    downloads = {table.title: (file_name(table), as_csv(table)) for table in tables}
    return render(
        "report.html", report=report, csv=downloads, most=None, xlsx=as_xlsx(tables)
    ).encode()


def summary_html(report: Report) -> str:
    return render("summary.html", report=report)


def section_html(report: Report, section: Section) -> str:
    return render("section.html", report=report, section=section, csv={}, most=_ROWS_ON_A_PAGE)
