"""Woodcore from Python. The pages and commands call it too."""

from woodcore.api.lab import Lab
from woodcore.api.model import Model
from woodcore.api.outcomes import Explanation, Imported, Results, Updated
from woodcore.collection.file_names import NamePattern
from woodcore.collection.sheets import open_sheet
from woodcore.errors import WoodcoreError

__all__ = [
    "Explanation",
    "Imported",
    "Lab",
    "Model",
    "NamePattern",
    "Results",
    "Updated",
    "WoodcoreError",
    "open_sheet",
]
