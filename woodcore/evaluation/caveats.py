"""What a reader must know before trusting a run's figures."""

from collections.abc import Sequence

from woodcore.learning.manifest import ManifestRow
from woodcore.learning.run_folder import RunFolder
from woodcore.wording import counted, listed

_CALIBRATION = {
    "images": "No wood had two specimens to learn from, so the probabilities were set on other "
    "pictures of the same blocks and are likely too sure.",
    "nothing": "No wood had two images to learn from, so the probabilities are not calibrated.",
}


def caveats(folder: RunFolder, tested: Sequence[ManifestRow]) -> list[str]:
    settings, notes = folder.settings, []
    unnumbered = sum(row.provisional for row in folder.manifest)
    if unnumbered and tested:
        notes.append(
            "This accuracy is likely too high, and the model too sure. The specimen is unknown "
            f"for {unnumbered:,} of {counted(len(folder.manifest), 'image')}, so pictures of one "
            "block may have been both learnt and tested. Give specimen numbers in a sheet, or "
            "confirm the groups that the audit offers."
        )
    labels, tested_labels = settings.labels, {row.label for row in tested}
    if untested := [label for label in labels if label not in tested_labels]:
        notes.append(
            f"Learnt but untested, for want of a test specimen: {listed(untested)}. A wood needs "
            "at least two specimens to be tested."
        )
    if unlearnt := sorted(tested_labels.difference(labels)):
        notes.append(
            f"Not among the model's classes, and so counted only where it knows their genus or "
            f"family: {listed(unlearnt)}."
        )
    if corrected := settings.corrected_after_dispute:
        notes.append(
            f"Renamed or left out after a model had disagreed with them: "
            f"{counted(corrected, 'test specimen')}. Correcting only what a model disputes "
            "flatters the next one."
        )
    if settings.test_split != "test":
        notes.append("No test split was given, so the validation images were the test.")
    if note := _CALIBRATION.get(folder.calibration.held_out):
        notes.append(note)
    return notes + left_out_notes(settings.left_out)


def limits_in_the_field(folder: RunFolder) -> list[str]:
    """For someone who has only an answer, or the exported model."""
    notes = [
        "The model knows only the woods that it has learnt. It refuses most others, but may give "
        "one the name of a look-alike."
    ]
    if any(row.provisional for row in folder.manifest):
        notes.append("It was tested on images without specimen numbers, which flatters it.")
    return notes + one_source_notes(folder)


def one_source_notes(folder: RunFolder) -> list[str]:
    if len(sources := {row.source for row in folder.manifest}) > 1:
        return []
    return [
        f"All its images come from one source ({sources.pop()}), so it is untested on any other "
        "camera."
    ]


def left_out_notes(left_out: dict[str, int]) -> list[str]:
    return [f"Left out: {counted(number, 'image')} {why}." for why, number in left_out.items()]
