import tempfile
from pathlib import Path

from benchmarks.miniature import write_miniature
from tests.formats import HERE, freeze
from tests.support import by_file, decide, import_folder, write_files
from woodcore.collection.sources import open_path
from woodcore.curation.deciding import undo
from woodcore.curation.determinations import redetermine
from woodcore.curation.flags import raise_flag
from woodcore.curation.marking import draw_region, mark_images, write_note
from woodcore.files import STORAGE
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import name_run, use_run
from woodcore.learning.recipes import QUICK
from woodcore.screening.cases import open_case, refer
from woodcore.screening.identifying import Identifier
from woodcore.screening.screener import Screener
from woodcore.upkeep.accounts import add_account
from woodcore.workspace import Workspace

with tempfile.TemporaryDirectory() as scratch:
    place = Path(scratch)
    workspace = Workspace.locate(place / "workspace")
    files = [
        f"{wood}/{wood[0]}{n}/{n}.png" for wood in ("Khaya ivorensis", "Ipê") for n in range(4)
    ]
    import_folder(
        workspace,
        write_files(place / "photos", files),
        "file,country\nK0/0.png,Ghana",
        um_per_px=3.5,
    )
    first = by_file(workspace)[files[0]]
    decide(workspace, mark_images, [first], "archetype")
    decide(workspace, write_note, first, "=1+1")
    decide(
        workspace,
        draw_region,
        first,
        "r",
        {"label": "crack", "shape": "box", "points": [[1, 2], [3, 4]]},
    )
    decide(workspace, raise_flag, "I1", "poor surface", "Burnt")
    undo(workspace, decide(workspace, redetermine, "I2", "Teak", "a curator", "a guess"))

    shape = {"embed_dim": 4, "depth": 4, "num_heads": 1, "img_size": 56}
    weights = write_miniature(place / "weights", QUICK.weights.backbone, **shape)
    run = train_now(
        workspace, TrainOptions(settings={"size": 56}, weights=str(weights), device="cpu")
    )
    use_run(workspace, name_run(workspace, run.name, "first").name)
    screener = Screener(workspace, run)
    (found,) = Identifier(run).identify(open_path(write_files(place / "seized", ["x.png"])).files)
    refer(workspace, open_case(screener, screener.screen(found), "Crate 7").number, "Is it Ipê?")
    decide(workspace, redetermine, "K3", "Cedrela odorata", "a curator", "sections")
    add_account(workspace, "keeper", ["administrator"], "a long password")
    freeze(workspace.root, HERE / f"{len(list(STORAGE.glob('[0-9]*.sql')))}.json")
