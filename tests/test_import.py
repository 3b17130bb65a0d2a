import io
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import import_folder, plan_folder, speckle, write_files
from woodcore.catalog.connection import connect
from woodcore.collection.browsing import browse, list_images, set_family
from woodcore.collection.examining import examine_source
from woodcore.collection.importing import save_import
from woodcore.collection.planning import plan_import
from woodcore.collection.sources import open_uploads
from woodcore.collection.specimens import SplitCutsSpecimens
from woodcore.curation.deciding import deciding
from woodcore.curation.determinations import settle_dispute
from woodcore.errors import WoodcoreError
from woodcore.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "photos"


def column(workspace, name):
    return {image["file"]: image[name] for image in list_images(workspace)}


def test_a_folder_is_imported_and_left_as_it_was(workspace, folder):
    write_files(folder, ["khaya_IVORENSIS A.Chev/B1/a.png", "Teak/a.png"])
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*.png")}
    import_folder(workspace, folder, um_per_px=3.5)
    khaya, teak = list_images(workspace)
    assert (khaya["taxon"], khaya["genus"], khaya["family"]) == (
        "Khaya ivorensis",
        "Khaya",
        "Meliaceae",
    )
    assert (khaya["written_name"], khaya["specimen"]) == ("khaya_IVORENSIS A.Chev", "B1")
    assert (khaya["width"], khaya["height"], khaya["um_per_px"]) == (16, 12, 3.5)
    assert (teak["family"], teak["provisional"], teak["source"]) == ("unknown", True, "photos")
    assert (workspace.images / teak["stored"]).read_bytes() == speckle("Teak/a.png")
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files} == before


def test_a_preview_saves_nothing(workspace, folder):
    assert plan_folder(workspace, write_files(folder, ["Oak/a.png"])).new_images == 1
    assert not workspace.root.exists()


def test_bad_files_are_named_and_clutter_is_not(workspace, folder):
    write_files(folder, ["Oak/a.png", "Oak/.ipynb_checkpoints/b.png", "__MACOSX/Oak/._a.png"])
    write_files(
        folder, {"Oak/Thumbs.db": b"x", "Oak/empty.jpg": b"", "Oak/cut.png": speckle("c")[:99]}
    )
    plan = import_folder(workspace, folder)
    assert {skip.file: skip.reason for skip in plan.skipped} == {
        "Oak/cut.png": "the image is damaged or cut short",
        "Oak/empty.jpg": "the file is empty",
    }
    assert column(workspace, "taxon") == {"Oak/a.png": "Oak"}


def test_zips_and_uploads_give_the_folder_s_result(workspace, folder, tmp_path):
    write_files(folder, ["Oak/1/a.png", "Ash/2/a.png"])
    zipped = shutil.make_archive(tmp_path / "photos", "zip", folder)
    from_zip = plan_folder(workspace, zipped)
    uploads = open_uploads([("photos.zip", (tmp_path / "photos.zip").read_bytes())])
    from_upload = plan_import(workspace, examine_source(uploads))
    assert from_zip.taxa() == from_upload.taxa() == plan_folder(workspace, folder).taxa()


def test_a_zip_entry_that_leaves_its_folder_is_skipped():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("../a.png", speckle("a"))
    (skipped,) = examine_source(open_uploads([("x.zip", stream.getvalue())])).skipped
    assert skipped.reason == "its path leads out of the zip"


def test_accents_survive_a_zip_that_does_not_mark_them():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("Ip##/a.png", b"")
    unmarked = stream.getvalue().replace(b"Ip##", "Ipê".encode())
    assert open_uploads([("x.zip", unmarked)]).files[0].path == "Ipê/a.png"


def test_the_same_bytes_are_one_image_and_a_repeat_restores_a_lost_original(workspace, folder):
    write_files(folder, {"train/Oak/a.png": speckle("a"), "test/Oak/b.png": speckle("a")})
    assert import_folder(workspace, folder).new_images == 1
    (image,) = list_images(workspace)
    (workspace.images / image["stored"]).unlink()
    assert import_folder(workspace, folder).new_images == 0
    assert list_images(workspace) == [image]
    assert image["split"] == "train"
    assert (workspace.images / image["stored"]).exists()


def test_two_names_on_one_image_go_to_the_curator(workspace, folder):
    write_files(folder, {"Ash/a.png": speckle("a"), "Oak/b.png": speckle("a")})
    assert any("two names" in note for note in import_folder(workspace, folder).notes)
    (dispute,) = browse(workspace, {}).disputes
    with deciding(workspace) as draft:
        settle_dispute(draft, dispute["filings"][1])
    import_folder(workspace, folder)
    assert [(i["taxon"], i["disputed"]) for i in list_images(workspace)] == [("Oak", False)]


def test_a_later_sheet_adds_names_and_numbers(workspace, folder):
    import_folder(workspace, write_files(folder, ["a.png"]))
    assert column(workspace, "taxon") == {"a.png": None}
    import_folder(workspace, folder, "file,species,specimen\na.png,Oak,7")
    (image,) = list_images(workspace)
    assert (image["taxon"], image["specimen"], image["disputed"]) == ("Oak", "7", False)


def test_specimen_numbers_are_text_and_placeholders_are_not_numbers(workspace, folder):
    numbers = ["0042", "42", "1E5", "UNK", "UNK", "000"]
    write_files(folder, [f"Oak/{index}.png" for index in range(6)])
    rows = "".join(f"\n{index}.png,{number}" for index, number in enumerate(numbers))
    import_folder(workspace, folder, "file,specimen" + rows)
    specimens = list(column(workspace, "specimen").values())
    assert specimens[:3] == numbers[:3]
    assert len(set(specimens)) == 6
    assert list(column(workspace, "provisional").values()) == [False] * 3 + [True] * 3


def test_blocks_numbered_within_each_wood_stay_apart(workspace, tmp_path):
    import_folder(workspace, write_files(tmp_path / "one", ["Oak/1/a.png", "Ash/1/a.png"]))
    import_folder(workspace, write_files(tmp_path / "two", ["Oak/1/b.png", "Elm/2/a.png"]))
    assert column(workspace, "specimen") == {
        "Ash/1/a.png": "1 (Ash)",
        "Elm/2/a.png": "2",
        "Oak/1/a.png": "1 (Oak)",
        "Oak/1/b.png": "1 (Oak)",
    }


def test_a_split_that_cuts_a_specimen_is_refused_until_dealt_afresh(workspace, folder):
    write_files(folder, ["train/Oak/B7/a.png", "test/Oak/B7/b.png", "test/Ash/B8/c.png"])
    with pytest.raises(SplitCutsSpecimens, match=r"1 specimen \(B7\)"):
        import_folder(workspace, folder)
    assert list_images(workspace) == []
    import_folder(workspace, folder, deal_afresh=True)
    assert list(column(workspace, "split").values()) == [None] * 3


def test_numbers_added_later_may_not_reveal_a_cut_specimen_in_silence(workspace, folder):
    write_files(folder, ["Oak/a.png", "Oak/b.png"])
    import_folder(workspace, folder, "file,split\na.png,train\nb.png,test")
    numbers = "file,specimen\na.png,B7\nb.png,B7"
    with pytest.raises(SplitCutsSpecimens, match="B7"):
        import_folder(workspace, folder, numbers)
    import_folder(workspace, folder, numbers, deal_afresh=True)
    assert {(i["specimen"], i["split"]) for i in list_images(workspace)} == {("B7", None)}


def test_families_come_from_the_table_the_sheet_or_a_person(workspace, folder):
    write_files(folder, ["Khaya/a.png", "Teak/b.png", "Oak/c.png"])
    import_folder(workspace, folder, "file,family\nb.png,LAMIACEAE")
    assert sorted(column(workspace, "family").values()) == ["Lamiaceae", "Meliaceae", "unknown"]
    set_family(workspace, "Oak", "fagaceae")
    assert column(workspace, "family")["Oak/c.png"] == "Fagaceae"


def test_a_spelling_changes_only_when_accepted(workspace, folder):
    write_files(folder, ["Khaya ivorenzis/a.png"])
    plan = plan_folder(workspace, folder)
    assert plan.taxa()[0]["taxon"] == "Khaya ivorenzis"
    import_folder(workspace, folder, renames=plan.spellings)
    (image,) = list_images(workspace)
    assert (image["taxon"], image["written_name"]) == ("Khaya ivorensis", "Khaya ivorenzis")


def test_a_spelling_can_be_accepted_after_the_import(workspace, folder):
    write_files(folder, ["Khaya ivorenzis/B1/a.png", "Khaya ivorenzis/b.png"])
    spellings = import_folder(workspace, folder).spellings
    before = column(workspace, "specimen")
    import_folder(workspace, folder, renames=spellings)
    import_folder(workspace, folder)
    assert {(i["taxon"], i["disputed"]) for i in list_images(workspace)} == {
        ("Khaya ivorensis", False)
    }
    assert column(workspace, "specimen") == before


def test_a_file_changed_after_the_preview_stops_the_import(workspace, folder):
    plan = plan_folder(workspace, write_files(folder, ["Oak/a.png"]))
    write_files(folder, {"Oak/a.png": speckle("other")})
    with pytest.raises(WoodcoreError, match="has changed"):
        save_import(workspace, plan)
    assert list_images(workspace) == []


def test_imports_at_the_same_time_lose_nothing(workspace, tmp_path):
    folders = [write_files(tmp_path / f"f{n}", [f"Oak/{n}.png", "Ash/same.png"]) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda folder: import_folder(workspace, folder), folders))
    assert len(list_images(workspace)) == 5


def test_a_workspace_inside_the_imported_folder_is_not_imported(folder):
    inside = Workspace.locate(folder / "workspace")
    import_folder(inside, write_files(folder, ["Oak/a.png"]))
    plan = plan_folder(inside, folder)
    assert (len(plan.arrivals), plan.skipped) == (1, [])


def test_someone_s_image_folder_is_not_taken_for_a_workspace(folder):
    with pytest.raises(WoodcoreError, match="not a workspace"):
        Workspace.locate(write_files(folder, ["images/a.png"]))


def test_a_newer_workspace_is_refused(workspace):
    with connect(workspace, write=True) as catalog:
        catalog.execute("INSERT INTO migrations VALUES ('999_future.sql')")
    with pytest.raises(WoodcoreError, match="newer Woodcore"):
        list_images(workspace)
