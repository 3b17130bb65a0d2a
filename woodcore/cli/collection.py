"""`list` and `deal`."""

from argparse import Namespace
from typing import Any

from woodcore.api import Lab
from woodcore.cli.output import open_workspace, show, table
from woodcore.curation.dealing import deal_afresh
from woodcore.curation.deciding import deciding
from woodcore.vocabulary import FILTERS


def list_collection(arguments: Namespace) -> None:
    images = Lab(open_workspace(arguments)).records(**filters_in(arguments))
    columns = ("file", "taxon", "specimen", "split", "width", "height")
    shown = (image | {"specimen": None} if image["provisional"] else image for image in images)
    show(arguments, images, table(columns, ([row[name] for name in columns] for row in shown)))


def deal(arguments: Namespace) -> None:
    with deciding(open_workspace(arguments)) as draft:
        deal_afresh(draft, arguments.seed)
    show(arguments, {fact.subject: fact.value for fact in draft.facts}, [draft.summary])


def filters_in(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in FILTERS} | {"fields": dict(arguments.field)}
