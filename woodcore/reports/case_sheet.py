"""A case on one printed page."""

from functools import partial

from woodcore.collection.previews import stored_preview
from woodcore.reports.rendering import render
from woodcore.screening.cases import Case
from woodcore.screening.screener import SCREENING_ONLY
from woodcore.vocabulary import SYNTHETIC_NOTICE
from woodcore.workspace import Workspace


def case_sheet(workspace: Workspace, case: Case) -> str:
    warnings = [SCREENING_ONLY, *[SYNTHETIC_NOTICE] * case.result["synthetic"]]
    preview = partial(stored_preview, workspace)
    return render("case.html", case=case, result=case.result, warnings=warnings, preview=preview)
