import time
from html import unescape

import pytest
from streamlit.testing.v1 import AppTest

from tests.support import (
    MARKUP_NAME,
    by_file,
    decide,
    import_folder,
    speckle,
    wait_until,
    write_files,
)
from woodcore.collection.browsing import list_images
from woodcore.curation.marking import mark_images
from woodcore.files import BUNDLE
from woodcore.jobs.control import cancel_run
from woodcore.jobs.launching import train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import list_runs, run_in_use
from woodcore.ui.navigation import PAGES
from woodcore.workspace import DEMO_VARIABLE


def open_page(title):
    # AppTest renders nothing from an st.App launcher, so this runs what app.py runs.
    script = "from woodcore.ui.navigation import show_current_page\nshow_current_page()"
    app = AppTest.from_string(script, default_timeout=120).run()
    return app.switch_page(str(BUNDLE / "pages" / PAGES[title][0])).run()


def words(app):
    shown = [
        element.value
        for kind in ("title", "markdown", "caption", "text")
        for element in app.get(kind)
    ]
    text = "\n".join(shown + [unescape(element.proto.body) for element in app.get("html")])
    assert not app.exception
    assert "met a fault" not in text
    return text


def timed(app):
    deadline = time.monotonic() + 180
    while "it will take up to about" not in words(app.run()):
        assert time.monotonic() < deadline
        time.sleep(1)
    return app


def labelled(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Home", "Three steps"),
        ("Import", "never changed"),
        ("Collection", "no images yet"),
        ("Annotate", "collection is empty"),
        ("Curate", "collection is empty"),
        ("Train", "collection is empty"),
        ("Results", "No model has been trained"),
        ("Review", "nothing to review"),
        ("Compare", "Once two runs have finished"),
        ("Cameras", "Train a model first"),
        ("Identify", "no model to identify with"),
        ("Cases", "No screening has been kept"),
        ("Reports", "no model to report on"),
        ("History", "Nothing has been done"),
        ("Administration", "Sign-in is off"),
    ],
)
def test_an_empty_page_says_how_to_begin(title, expected):
    assert expected in words(open_page(title))


@pytest.mark.parametrize("title", PAGES)
def test_every_page_of_the_demo_says_that_it_is_synthetic(title, demo, monkeypatch):
    monkeypatch.setenv(DEMO_VARIABLE, str(demo.root))
    assert "Synthetic demo" in words(open_page(title))


def test_the_demo_can_be_left_for_one_s_own_collection(demo, monkeypatch):
    monkeypatch.setenv(DEMO_VARIABLE, str(demo.root))
    app = labelled(open_page("Home").button, "Open my own").click().run()
    own = words(app)
    assert "Synthetic demo" in words(labelled(app.button, "Back to the demo").click().run())
    assert "collection is empty" in own
    assert "Synthetic" not in own


def test_home(trained, tmp_path):
    app = open_page("Home")
    assert (
        figures(app).items()
        >= {"Images": "42", "Specimens": "21", "Genus accuracy": "80.0%"}.items()
    )
    assert "which woods the newest model confuses" in words(app)
    import_folder(trained, write_files(tmp_path / "more", ["Oak/a.png"]))
    assert "gained 1 image" in words(app.run())


def test_import_previews_and_then_saves(workspace, tmp_path):
    folder = write_files(tmp_path / "photos", ["Khaya ivorenzis/a.png", "Oak/b.png"])
    write_files(folder, {"Oak/empty.jpg": b""})
    app = open_page("Import")
    labelled(app.text_input, "Folder").set_value(f'"{folder}"').run()
    assert "2 new images of 2 woods" in words(app)
    assert app.dataframe[0].value.to_numpy().tolist() == [["Oak/empty.jpg", "the file is empty"]]
    assert list_images(workspace) == []
    labelled(app.checkbox, "Yes, correct it").check().run()
    labelled(app.button, "Save").click().run()
    assert "Imported 2 images. Skipped 1 file." in words(app)
    assert [image["taxon"] for image in list_images(workspace)] == ["Khaya ivorensis", "Oak"]


@pytest.mark.parametrize(("rows", "expected"), [("a.png,Ash", "Ash"), ("other.png,Ash", "Oak")])
def test_a_sheet_among_the_images_is_used_if_it_is_about_them(workspace, tmp_path, rows, expected):
    folder = write_files(
        tmp_path / "p", {"Oak/a.png": speckle("a"), "s.csv": f"file,species\n{rows}".encode()}
    )
    app = open_page("Import")
    labelled(app.text_input, "Folder").set_value(str(folder)).run()
    labelled(app.button, "Save").click().run()
    assert list_images(workspace)[0]["taxon"] == expected


def test_import_offers_to_deal_afresh(tmp_path):
    folder = write_files(tmp_path / "photos", ["train/Oak/B7/a.png", "test/Oak/B7/b.png"])
    app = open_page("Import")
    labelled(app.text_input, "Folder").set_value(str(folder)).run()
    assert "cut through 1 specimen (B7)" in words(app)
    assert "2 new images" in words(labelled(app.checkbox, "Deal").check().run())


def test_collection_pages_and_filters(trained):
    app = open_page("Collection")
    assert words(app).count("<figure>") == 24
    labelled(app.selectbox, "Genus").select("Khaya").run()
    assert labelled(app.selectbox, "Species").options == ["Khaya ivorensis", "Khaya senegalensis"]
    labelled(app.selectbox, "Split").select("test").run()
    assert "6 images of 2 woods, from 3 known specimens" in words(app)
    assert words(app).count("<figure>") == 6
    assert app.dataframe[0].value["Images"].tolist() == [4, 2]


def test_collection_settles_two_names(workspace, tmp_path):
    import_folder(
        workspace,
        write_files(tmp_path / "p", {"Ash/a.png": speckle("a"), "Oak/a.png": speckle("a")}),
    )
    app = open_page("Collection")
    [button for button in app.button if button.label == "Keep this name"][1].click().run()
    assert "two names" not in words(app)
    assert list_images(workspace)[0]["taxon"] == "Oak"


def test_train(trained):
    app = open_page("Train")
    assert "learn 4 woods from 32 images, and be tested on 10 others" in words(app)
    assert "Licence: apache-2.0" in words(app)
    assert "On the " in words(timed(app))


def test_train_a_paper_s_recipe_on_a_group_then_cancel_and_resume(imported, miniatures):
    app = open_page("Train")
    labelled(app.text_input, "Folder of weights").set_value(str(miniatures))
    labelled(app.selectbox, "Recipe").select("swin").run()
    assert labelled(app.number_input, "Learning rate").value == 1e-4
    assert labelled(app.button, "Start training").disabled
    labelled(app.number_input, "Epochs").set_value(5000)
    labelled(app.number_input, "Stop after").set_value(5000)
    labelled(app.multiselect, "Woods to learn").set_value(["Khaya", "Cedrela"]).run()
    assert "learn 2 woods" in words(app)
    assert "Licence: cc0-1.0" in words(app)
    labelled(timed(app).button, "Start training").click().run()
    run = wait_until(list_runs(imported)[0], lambda run: len(run.journal.points) > 3)
    assert "Cedrela + Khaya" in run.folder.settings.labels
    assert "left. You can close this tab" in words(app.run())
    assert "validation loss" in words(app)
    assert len(app.get("plotly_chart")) == 2
    labelled(app.button, "Cancel").click().run()
    assert run.refreshed().status.state == "cancelled"
    labelled(app.button, "Resume").click().run()
    assert run.refreshed().active
    cancel_run(imported, run.name)


def test_compare_names_and_deletes(trained, small):
    train_now(trained, small("deit"))
    app = open_page("Compare")
    assert figures(app)["First run's accuracy"] == "80.0%"
    assert figures(app)["Images broken by the second"] == str(
        words(app).count("now taken for") // 2
    )
    assert "Run 1 is ahead, but the difference could be noise" in words(app)
    labelled(app.text_input, "Its name").set_value(MARKUP_NAME)
    labelled(app.button, "Save the name").click().run()
    every = app.dataframe[-1].value
    assert every[["Run", "Name"]].to_numpy().tolist() == [
        ["Run 2", MARKUP_NAME],
        ["Run 1 (in use)", ""],
    ]
    labelled(app.button, "Delete Run 2").click().run()
    assert "Run 1 is in use" in words(labelled(app.button, "Delete Run 1").click().run())
    assert [run.name for run in list_runs(trained)] == ["run-1"]


def test_results(trained):
    app = open_page("Results")
    assert "10 test images" in words(app)
    assert "2 images of Khaya ivorensis taken for Cedrela odorata" in words(app)
    assert MARKUP_NAME in app.dataframe[0].value["Species"].tolist()
    labelled(app.segmented_control, "Rank").set_value("genus").run()
    assert figures(app)["Accuracy"] == "80.0%"
    assert app.radio[0].options == ["The likeliest species (80.0%)", "Summed probabilities (80.0%)"]
    assert app.dataframe[0].value["Recall"].tolist() == [100, pytest.approx(200 / 3), 100]


def test_results_put_a_run_in_use(trained):
    train_now(trained, TrainOptions(rank="family"))
    labelled(open_page("Results").button, "Use this model").click().run()
    assert run_in_use(trained).name == "run-2"


def identify_folder(folder):
    app = labelled(open_page("Identify").segmented_control, "Pictures").set_value("Folder").run()
    return labelled(app.text_input, "Or a folder").set_value(str(folder)).run()


def test_identify_a_folder_and_keep_one_case(trained, drawn, tmp_path):
    files = {"a.jpg": (drawn[0] / "31-0.jpg").read_bytes(), "b.png": speckle("b"), "c.txt": b"c"}
    app = identify_folder(write_files(tmp_path / "new", files))
    assert list(app.dataframe[0].value["Answer"]) == ["Cedrela odorata", "No answer", "No answer"]
    assert words(app).count('class="wc-bar"') == 3  # none for the refused picture
    labelled(app.text_input, "Name on").set_value("Spanish cedar").run()
    assert list(app.dataframe[0].value["Verdict"])[:2] == [
        "Consistent with the claim",
        "Inconclusive",
    ]
    assert "Give the case a reference" in words(labelled(app.button, "Keep").click().run())
    labelled(app.text_input, "Shipment").set_value("A-1")
    assert "Kept as case 1" in words(labelled(app.button, "Keep").click().run())
    assert "A-1 · Cedrela odorata · claimed as Spanish cedar" in words(open_page("Cases"))
    write_files(tmp_path / "new", {"a.jpg": speckle("saved over it")})
    assert app.run().dataframe[0].value["Answer"][0] == "No answer"


def test_identify_a_test_image(trained):
    text = words(labelled(open_page("Identify").button, "Or try").click().run())
    assert "A test image labelled" in text and "wc-answer" in text


def tab(app, name):
    return labelled(app.segmented_control, "Tab").set_value(name).run()


def test_a_second_curator_is_told_and_loses_nothing(imported):
    first, second = (tab(open_page("Curate"), "Specimens") for _ in "12")
    for app, name in ((first, "Khaya ivorensis"), (second, MARKUP_NAME)):
        labelled(app.selectbox, "New name").select(name)
        labelled(app.text_input, "Determined by").set_value("the curator")
        labelled(app.text_input, "Basis").set_value("voucher")
        labelled(app.button, "Re-determine").click().run()
    assert "Yours is kept, but has not been applied" in words(second)
    assert by_file(imported)["31-0.jpg"]["taxon"] != MARKUP_NAME
    labelled(second.button, "Apply it anyway").click().run()
    assert f'aria-level="2">{MARKUP_NAME}<' in words(second)
    labelled(second.button, "Undo").click().run()
    assert 'aria-level="2">Khaya ivorensis<' in words(second)


def test_curate_audits_and_renames(trained):
    app = labelled(tab(open_page("Curate"), "Audit").button, "Look over").click().run()
    assert "All 2 images of this Khaya ivorensis look more like Cedrela odorata" in words(app)
    labelled(app.button, "Accept").click().run()
    assert "B40 · Khaya ivorensis: misidentification" in words(tab(app, "Flags"))
    labelled(tab(app, "Names").selectbox, "Wood").select("Khaya senegalensis")
    labelled(app.selectbox, "Its new name").select("Khaya ivorensis")
    labelled(app.button, "Rename").click().run()
    assert app.dataframe[0].value.to_numpy().tolist() == [
        ["Khaya senegalensis", "synonym", "Khaya ivorensis"]
    ]
    assert "Merged Khaya senegalensis into Khaya ivorensis" in words(open_page("History"))
    assert "Left out: 2 images of specimens flagged" in words(open_page("Train"))


def test_a_profile_is_edited(imported):
    app = labelled(open_page("Annotate").segmented_control, "View").set_value("Wood profiles").run()
    labelled(app.selectbox, "Feature").select("tyloses")
    labelled(app.button, "Edit the profile").click().run()
    assert app.dataframe[0].value.to_numpy()[0, :3].tolist() == [
        "Vessel contents: tyloses",
        "56",
        "present (edited)",
    ]


def test_marks_split_the_results_and_archetypes_are_the_references(trained):
    images = by_file(trained)
    decide(trained, mark_images, [images["40-0.jpg"], images["40-1.jpg"]], "artifact")
    decide(
        trained,
        mark_images,
        [i for i in images.values() if i["file"][-7:] in ("1-0.jpg", "5-0.jpg")],
        "archetype",
    )
    by_mark = open_page("Results").dataframe[1].value.set_index("Mark")["Accuracy"]
    assert by_mark["Artifact"] == "0.0%"
    assert by_mark["Archetype"] == "100.0%"
    text = words(identify_folder(trained.images / images["31-0.jpg"]["stored"]))
    assert text.count("<small>Archetype B") == 6


def review_view(name):
    app = open_page("Review")
    return labelled(app.button_group, "View").set_value(name).run()


def test_review_weighs_the_cues_of_one_wood(trained):
    app = review_view("Cues")
    assert "No image has been weighed" in words(app)
    app = labelled(app.selectbox, "Wood").select(MARKUP_NAME).run()
    app = labelled(app.button, "Weigh 2 images").click().run()
    assert f"On {MARKUP_NAME} the model looks at vessels" in words(app)
    assert "one specimen gives no interval; 2 images" in words(app)
    app = labelled(app.selectbox, "Wood").select(None).run()
    assert "These figures are of 2 of the 10 images" in words(app)


def test_review_sorts_mistakes_by_the_edited_cladogram(trained):
    app = review_view("Look-alikes")
    before = [heading.value for heading in app.subheader]
    labelled(app.multiselect, "Species, genera").set_value(["Cedrela", "Khaya"])
    app = labelled(app.button, "Join them").click().run()
    assert "Cedrela, Khaya look alike" in words(app)
    assert "Surprising mistakes: 0 images" not in before
    assert "Surprising mistakes: 0 images" in [heading.value for heading in app.subheader]


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("Images", "no mistakes on test images at this rank"),
        ("Why it fails", "No finding has been recorded"),
        ("Collection map", "Images lie close together"),
    ],
)
def test_review_with_nothing_to_show_yet(trained, view, expected):
    assert expected in words(
        labelled(review_view(view).button_group, "Rank").set_value("family").run()
    )
