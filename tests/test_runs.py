import csv
import os
import shutil

import huggingface_hub
import pytest
import torch
from PIL import Image

from tests.support import MARKUP_NAME, encoded, import_folder, speckle, wait_for, write_files
from woodcore.collection.browsing import list_images, set_family
from woodcore.collection.sources import open_path, open_uploads
from woodcore.errors import WoodcoreError
from woodcore.evaluation.results import evaluate
from woodcore.jobs.launching import train_in_background, train_now
from woodcore.jobs.options import TrainOptions
from woodcore.jobs.runs import finished_run, list_runs, run_in_use, use_run
from woodcore.learning.features import Extractor
from woodcore.learning.prediction import Predictor
from woodcore.screening.identifying import Identifier
from woodcore.workspace import Workspace


def test_the_manifest_lists_every_image_and_keeps_names_as_text(trained):
    folder = finished_run(trained).folder
    with (folder.path / "manifest.csv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    assert list(rows[0])[:5] == ["file", "hash", "specimen", "label", "split"]
    assert {(r["hash"], r["split"]) for r in rows} == {
        (i["hash"], i["split"]) for i in list_images(trained)
    }
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert MARKUP_NAME in {row.label for row in folder.manifest}


def test_later_edits_leave_an_old_result_alone(trained, tmp_path):
    before = evaluate(finished_run(trained)).as_json()
    set_family(trained, "Khaya", "Fagaceae")
    import_folder(trained, write_files(tmp_path / "more", ["Abies alba/a.png"]))
    newer = evaluate(train_now(trained, TrainOptions()))
    assert evaluate(finished_run(trained, "1")).as_json() == before
    assert any("untested" in note and "Abies alba" in note for note in newer.caveats)
    assert any("likely too high" in note for note in newer.caveats)
    assert before["caveats"] == []


def test_only_a_person_moves_the_model_in_use(trained):
    second = train_now(trained, TrainOptions(rank="genus"))
    assert run_in_use(trained).name == "run-1"
    use_run(trained, second.name)
    assert run_in_use(trained).name == "run-2"
    shutil.rmtree(second.folder.path)
    assert train_now(trained, TrainOptions()).name == "run-3"
    assert run_in_use(trained) is None


def test_test_images_do_not_shape_the_model(trained, drawn, tmp_path):
    lines = drawn[1].read_text(encoding="utf-8").splitlines()
    learnt = [line for line in lines if not line.endswith(",test")]
    other = Workspace.locate(tmp_path / "other")
    import_folder(other, drawn[0], "\n".join(learnt))
    without_test = train_now(other, TrainOptions())
    assert without_test.folder.test_rows == []
    assert (
        without_test.folder.weights.read_bytes()
        == finished_run(trained).folder.weights.read_bytes()
    )
    assert evaluate(without_test).as_json()["species"] == {"accuracy": None, "n": 0}


def test_retraining_describes_only_what_the_cache_lacks(trained, monkeypatch):
    described, extract = [], Extractor.__call__
    monkeypatch.setattr(Extractor, "__call__", lambda *a: described.append(1) or extract(*a))
    lost, cut, *_ = trained.cache.glob("features/*/*")
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:100])
    again = train_now(trained, TrainOptions())
    assert len(described) == 2
    assert (
        evaluate(again).probabilities == evaluate(finished_run(trained, "1")).probabilities
    ).all()


def test_a_lost_original_fails_the_run_by_name(trained):
    shutil.rmtree(trained.cache)
    image = list_images(trained)[0]
    (trained.images / image["stored"]).unlink()
    with pytest.raises(WoodcoreError, match=f"{image['file']} is missing"):
        train_now(trained, TrainOptions())


def test_no_download_is_an_error_and_never_random_weights(trained, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert train_now(trained, TrainOptions()).finished  # once fetched, the hub is not asked again
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *wanted: None)
    with pytest.raises(WoodcoreError, match="Connect to the internet"):
        train_now(trained, TrainOptions())
    status = list_runs(trained)[-1].status
    assert status.state == "failed"
    assert "could not be downloaded" in status.error


def test_a_killed_worker_shows_as_interrupted_and_the_queue_moves_on(trained):
    first = wait_for(train_in_background(trained, TrainOptions()), "running")
    second = train_in_background(trained, TrainOptions())
    assert first.status.pid != os.getpid()
    os.kill(first.status.pid, 9)
    with (first.folder.path / "progress.jsonl").open("a") as log:
        log.write('\n{"state": "fini')
    assert wait_for(first, "interrupted", "finished").status.state == "interrupted"
    assert wait_for(second, "finished", "failed").finished


def test_identify_agrees_with_the_run_and_ignores_the_other_pictures(trained, drawn):
    run = finished_run(trained)
    identifier, files = Identifier(run), open_path(drawn[0]).files
    together = {result.file: result for result in identifier.identify(files)}
    assert identifier.identify(files[3:4]) == [together[files[3].path]]
    evaluation = evaluate(run)
    for row, chances in zip(evaluation.rows, evaluation.probabilities, strict=True):
        best = together[row.file].top[0]
        assert best.taxon == run.folder.settings.labels[chances.argmax()]
        assert best.probability == pytest.approx(chances.max(), abs=1e-4)
        assert {(ref.label, ref.split) for ref in best.references} == {(best.taxon, "train")}


def test_the_saved_module_goes_from_pixels_to_the_same_scores(trained, drawn):
    predictor = Predictor(finished_run(trained).folder)
    content = min(drawn[0].iterdir()).read_bytes()
    with torch.no_grad():
        chances = predictor.model(predictor.model.features.prepare(content)).softmax(1)[0]
    assert chances.numpy() == pytest.approx(predictor(content).probabilities, abs=0.02)


def test_pictures_unlike_wood_get_guesses_but_no_answer(trained):
    pictures = {
        f"{size}.png": encoded(Image.new("RGB", size, "green")) for size in [(1, 1), (900, 40)]
    }
    pictures["noise.png"] = speckle("noise")
    for result in Identifier(finished_run(trained)).identify(open_uploads(pictures.items()).files):
        assert (len(result.top), result.answer.taxon) == (3, None)
        assert result.reason
