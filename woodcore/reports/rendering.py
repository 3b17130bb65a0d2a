"""Reports and cases as HTML that needs no network. Every value is escaped."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from woodcore import wording
from woodcore.evaluation.intervals import Share

_TEMPLATES = Environment(
    loader=PackageLoader("woodcore.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    name: getattr(wording, name)
    for name in ("chance", "counted", "day", "listed", "moment", "percent")
}
_TEMPLATES.filters["base64"] = lambda content: b64encode(content).decode()
_TEMPLATES.tests["share"] = lambda cell: isinstance(cell, Share)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
