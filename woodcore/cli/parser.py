"""The commands and their options."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from datetime import date

from woodcore import __version__
from woodcore.access.roles import ROLES
from woodcore.explain.methods import METHODS
from woodcore.learning.settings import SETTINGS
from woodcore.vocabulary import (
    COLUMN_ROLES,
    ENCODINGS,
    EXPORTS,
    FILTERS,
    FOLDER_ROLES,
    KINDS,
    NAME_ROLES,
    PLANES,
    RANKS,
    RUN_FILTERS,
)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="woodcore", description="Teach a computer to identify wood.")
    parser.add_argument("--version", action="version", version=__version__)
    _add_common(parser)
    parser.set_defaults(workspace=None, json=False)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: str, summary: str) -> ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        own.set_defaults(handler=handler)
        _add_common(own)
        return own

    def on_run(name: str, summary: str) -> ArgumentParser:
        own = command(name, f"runs:{name}", summary)
        own.add_argument("run", metavar="RUN")
        return own

    demo = command("demo", "dashboard:demo", "open the dashboard on a synthetic collection")
    demo.add_argument("--build-only", action="store_true", help="build the demo and stop")
    _add_serving(demo)
    _add_serving(
        serve := command("serve", "dashboard:serve", "open the dashboard on your collection")
    )
    serve.add_argument(
        "--name", action="append", help="a host name that people reach it by; may be repeated"
    )
    _add_users(command("users", "upkeep:users", "list or change accounts and allowed folders"))
    command("backup", "upkeep:backup", "copy the workspace into one file").add_argument(
        "file", metavar="FILE"
    )
    restore = command("restore", "upkeep:restore", "verify a backup and make it the workspace")
    restore.add_argument("file", metavar="FILE")
    restore.add_argument("--replace", action="store_true", help="set the present workspace aside")
    check = command("check", "upkeep:check", "verify the workspace, and repair what can be")
    check.add_argument("--copies", metavar="PATH", help="a folder or backup with lost originals")
    _add_import(command("import", "importing:import_images", "add a folder or zip of images"))
    past = command("imports", "importing:imports", "list past imports, or undo one")
    either = past.add_mutually_exclusive_group().add_argument
    either("--undo", metavar="NUMBER", type=int, help="take its images out of the collection")
    either("--put-back", metavar="NUMBER", type=int, help="bring an undone one back")
    update = command("update", "importing:update", "change records as a later sheet says")
    update.add_argument("sheet", metavar="SHEET")
    update.add_argument("--dry-run", action="store_true", help="list the changes and make none")
    _add_sheet_options(update)
    _add_filters(command("list", "collection:list_collection", "list the images"))
    deal = command("deal", "collection:deal", "deal every specimen to a split again")
    deal.add_argument("--seed", type=int, default=0)
    command("recipes", "training:recipes", "list the ways of training")
    _add_train(command("train", "training:train", "train a model, then evaluate it"))
    study = command("study", "comparing:study", "queue all the runs of one paper")
    study.add_argument("paper", choices=("kilic", "ravindran"))
    _add_run_options(study)
    command("studies", "comparing:studies", "show each study in its paper's tables")
    compare = command("compare", "comparing:compare_runs", "see what a second run fixed and broke")
    compare.add_argument("runs", metavar="RUN", nargs=2)
    compare.add_argument("--rank", choices=RANKS, help="default: the lowest that both have")

    command("runs", "runs:runs", "list the runs and their states")
    on_run("use", "choose the run that identifies new pictures")
    on_run("cancel", "stop a run, keeping its last checkpoint")
    resume = on_run("resume", "go on with a stopped run from its last checkpoint")
    resume.add_argument("--detach", action="store_true", help="go on in the background")
    on_run("name", "give a run a name").add_argument("name", metavar="NAME")
    on_run("delete", "delete a run and its model")
    pack = on_run("pack", "write a stopped run for another computer to train")
    pack.add_argument("--out", metavar="ZIP", required=True)
    unpack = command("unpack", "runs:unpack", "bring back the results of a packed run")
    unpack.add_argument("results", metavar="ZIP")
    evaluate = command("evaluate", "figures:evaluate_run", "show a run's test figures")
    evaluate.add_argument("run", metavar="RUN", nargs="?", help="default: the newest finished run")
    evaluate.add_argument("--source", metavar="NAME", help="only test images from this source")
    evaluate.add_argument("--by-mark", action="store_true", help="also split by the images' marks")
    audit = command("audit", "auditing:audit", "list doubtful labels, duplicates and poor images")
    audit.add_argument(
        "--pixels-only", action="store_true", help="just copies, blur and exposure, in seconds"
    )
    for verdict in ("accept", "dismiss"):
        audit.add_argument(
            f"--{verdict}", metavar="ID", nargs="+", default=[], help=f"{verdict} these findings"
        )
    _add_identify(command("identify", "screening:identify", "name the wood in pictures"))
    cases = command("cases", "cases:cases", "list the screening cases")
    cases.add_argument("--referred", action="store_true", help="only those that await an anatomist")
    _add_case(command("case", "cases:case", "show, refer, answer or print a case"))
    _add_cites(command("cites", "listings:cites", "show or replace the CITES listings"))
    report = command("report", "reporting:report", "write a run's report for a manager")
    _add_run_and_out(report, "F.html, or the tables alone as F.xlsx or as CSV in F.zip")
    export = command("export", "exporting:export", "write images, records or a model")
    export.add_argument("what", choices=[*EXPORTS, "model"])
    _add_run_and_out(export, "a folder or zip of images, F.json, F.csv, F.xlsx or F.parquet")
    _add_filters(export)
    _add_explain(command("explain", "explaining:explain", "show where a model looks in a picture"))
    measure = command("measure", "measuring:measure", "find and measure the vessels and rays")
    measure.add_argument("image", metavar="IMAGE")
    measure.add_argument(
        "--um-per-px", type=float, metavar="X", help="the scale, in micrometres per pixel"
    )
    return parser


def _add_common(parser: ArgumentParser) -> None:
    # SUPPRESS lets these stand before or after the command.
    add = parser.add_argument
    add(
        "--workspace",
        metavar="FOLDER",
        default=SUPPRESS,
        help="default: $WOODCORE_WORKSPACE, or else ~/Woodcore/collection",
    )
    add("--json", action="store_true", default=SUPPRESS, help="print one JSON document")


def _add_identify(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", help="images, folders or zips")
    add("--run", help="default: the run in use")
    add("--claim", metavar="TAXON", help="the name on the manifest, to be checked")
    add("--piece", action="store_true", help="the pictures show one piece: give one answer")
    add("--um-per-px", type=float, metavar="X", help="the scale, in micrometres per pixel")
    add("--case", metavar="REFERENCE", help="keep the result as a case")


def _add_case(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("number", metavar="NUMBER", type=int)
    add("--refer", metavar="QUESTION", nargs="?", const="", help="refer it to an anatomist")
    add("--opinion", metavar="TEXT", help="record the anatomist's opinion")
    add("--out", metavar="F.html", help="write its printable page")


def _add_cites(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--replace", metavar="FILE", help="with an export from Species+ or the CITES Checklist")
    add("--bundled", action="store_true", help="go back to Woodcore's own table")
    parser.add_argument(
        "--date",
        type=date.fromisoformat,
        metavar="YYYY-MM-DD",
        help="the day of the export (default: the one in its name)",
    )


def _add_run_and_out(parser: ArgumentParser, out: str) -> None:
    parser.add_argument("run", metavar="RUN", nargs="?", help="default: the run in use")
    parser.add_argument("--out", metavar="FILE", required=True, help=out)


def _add_users(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("add", "roles", "password", "remove", "allow", "disallow"))
    add("name", metavar="NAME", nargs="?", help="a person, or a folder to allow")
    add("--role", choices=ROLES, action="append", default=[], help="may be repeated")
    how = parser.add_mutually_exclusive_group().add_argument
    how("--password-stdin", action="store_true", help="read the password, and make none up")
    how("--provider", action="store_true", help="NAME is an email address at the institution")


def _add_serving(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="any other than %(default)s needs sign-in")
    add("--port", type=int, help="default: the first free port from 8501")
    add("--no-browser", action="store_true", help="do not open a browser")


def _add_import(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", help="a folder or zip")
    add("--sheet", metavar="FILE", help="CSV or xlsx with file, species, specimen, split, ...")
    add("--dry-run", action="store_true", help="show what was understood and save nothing")
    add("--source", metavar="NAME", help="the camera or batch (default: the folder's name)")
    add("--um-per-px", metavar="X", help="the scale, in micrometres per pixel")
    add("--plane", choices=PLANES, default=PLANES[0], help="default: %(default)s")
    add("--kind", choices=KINDS, default=KINDS[0], help="default: %(default)s")
    add("--species", metavar="NAME", help="the wood in all of these images")
    add("--folders", metavar="A/B", help=f"what each level means: {', '.join(FOLDER_ROLES)}")
    add("--example", metavar="NAME", help="one file's name, whose parts --part marks")
    _add_pairs(parser, "--part", "ROLE TEXT", f"its {', '.join(NAME_ROLES)} in the example")
    _add_pairs(parser, "--rename", "OLD NEW", "save a wood under another name")
    add("--deal-afresh", action="store_true", help="ignore the given splits")
    _add_sheet_options(parser)


def _add_sheet_options(parser: ArgumentParser) -> None:
    _add_pairs(parser, "--column", "HEADING ROLE", f"what it holds: {', '.join(COLUMN_ROLES)}")
    _add_pairs(parser, "--match", "CELL FILE", "the file that a misspelt cell means")
    parser.add_argument("--encoding", choices=ENCODINGS, help="of a CSV file that is not Unicode")


def _add_filters(parser: ArgumentParser) -> None:
    for name in FILTERS:
        parser.add_argument(f"--{name}", help=f"only images of this {name}")
    _add_pairs(parser, "--field", "NAME VALUE", "only images with this value in a sheet's column")


def _add_pairs(parser: ArgumentParser, option: str, names: str, summary: str) -> None:
    parser.add_argument(
        option,
        nargs=2,
        metavar=tuple(names.split()),
        action="append",
        default=[],
        help=f"{summary}; may be repeated",
    )


def _add_explain(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("image", metavar="IMAGE")
    add("--run", help="default: the run in use")
    add("--method", help=f"{', '.join(METHODS)} (default: the best for the recipe)")
    add("--taxon", help="a species, genus or family (default: the likeliest class)")
    add("--against", metavar="TAXON", help="why that taxon and not this one")
    add("--out", metavar="PNG", required=True, help="the picture with the map over it")
    add("--values", metavar="NPY", help="the map, as a height x width array from 0 to 1")
    add("--check", action="store_true", help="score the map by deletion against random ones")


def _add_train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--recipe", default="quick", help="default: %(default)s")
    add("--rank", choices=RANKS, default=RANKS[0], help="default: %(default)s")
    add("--backbone", metavar="NAME", help="any timm model, for quick, robust and finetune")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--detach", action="store_true", help="train in the background and return at once")
    where("--pack", metavar="ZIP", help="write the run for another computer to train")
    _add_run_options(parser)


def _add_run_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="show the device and the time, and start nothing")
    add("--seed", type=int, default=0, help="for training, and for specimens without a split")
    add("--weights", metavar="FOLDER", help="ready-trained weights, in place of the hub's")
    add("--device", help="cuda, cuda:N, mps or cpu (default: the first that there is)")

    add = parser.add_argument_group("which images and classes").add_argument
    for name in RUN_FILTERS:
        only = "learn only from images with" if name == "mark" else "only images of"
        add(f"--{name}", action="append", help=f"{only} this {name}; may be repeated")
    add("--plane", choices=PLANES, help="default: the commonest")
    add("--kind", choices=KINDS, help="default: the commonest")
    add("--keep-genus-only", action="store_true", help="make 'Khaya sp.' a class of its own")
    add(
        "--group",
        action="append",
        default=[],
        help="one class, as 'Khaya + Swietenia'; may be repeated",
    )

    add = parser.add_argument_group("settings", "`woodcore recipes` has the defaults").add_argument
    for setting in SETTINGS:
        option = f"--{setting.name.replace('_', '-')}"
        if setting.type is bool:
            add(option, action=BooleanOptionalAction, help=setting.explanation)
        else:
            add(option, type=setting.type, metavar="N", help=setting.explanation)
