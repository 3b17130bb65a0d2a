"""The bundled table of timber genera, with their families and commonly traded species."""

from functools import cache

from woodcore.files import bundled_rows


@cache
def timber_genera() -> dict[str, list[str]]:
    """Each genus with the epithets of its better-known timbers."""
    return {row["genus"]: row["epithets"].split() for row in bundled_rows("timber_genera.csv")}
