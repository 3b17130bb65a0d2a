"""How far the labelling and reviewing have come."""

from collections import Counter
from dataclasses import dataclass

from woodcore.catalog import images
from woodcore.catalog.connection import connect
from woodcore.curation.flags import UNRESOLVED, Flag, list_flags
from woodcore.curation.records import specimen_title
from woodcore.evaluation.results import Evaluation
from woodcore.reports.parts import Section, Table
from woodcore.review.cases import Tally, of_mistakes, tally
from woodcore.screening.cases import Case, list_cases
from woodcore.vocabulary import CAUSES
from woodcore.wording import moment
from woodcore.workspace import Workspace


@dataclass(frozen=True)
class Work:
    held: images.Holdings
    marked: int
    with_archetype: int
    flags: list[Flag]
    findings: Tally
    cases: list[Case]

    @classmethod
    def in_(cls, workspace: Workspace, evaluation: Evaluation) -> Work:
        with connect(workspace) as catalog:
            held, (marked, with_archetype) = images.holdings(catalog), images.marking(catalog)
        findings = tally(workspace, of_mistakes(evaluation.run, evaluation.at()))
        flags, cases = list_flags(workspace), list_cases(workspace)
        return cls(held, marked, with_archetype, flags, findings, cases)

    @property
    def open_flags(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.state in UNRESOLVED]

    def section(self) -> Section:
        held, reviewed = self.held, self.findings.mistakes.total()
        states = Counter(case.state for case in self.cases)
        counts = {
            "Images with a name": (held.images - held.unnamed, held.images),
            "Images with a specimen number": (held.images - held.unnumbered, held.images),
            "Images marked by an anatomist": (self.marked, held.images),
            "Woods with an archetype": (self.with_archetype, held.taxa),
            "Flags resolved": (len(self.flags) - len(self.open_flags), len(self.flags)),
            "Test mistakes reviewed": (reviewed, reviewed + self.findings.waiting),
            "Referred cases examined": (
                states["examined"],
                states["examined"] + states["referred"],
            ),
        }
        progress = Table(
            "Progress",
            [
                {"Work": work, "Done": done, "Of": total, "Share": done / total if total else None}
                for work, (done, total) in counts.items()
            ],
        )
        findings = Table(
            "What the reviews found",
            [
                {"Finding": CAUSES[cause], "Mistakes": count}
                for cause, count in self.findings.mistakes.most_common()
            ],
        )
        flags = Table(
            "Open flags",
            [
                {
                    "Specimen": specimen_title(flag.specimen),
                    "Wood": flag.specimen["taxon"],
                    "Reason": flag.reason,
                    "Raised": moment(flag.made),
                }
                for flag in self.open_flags
            ],
        )
        verdicts = Counter(case.outcome for case in self.cases).most_common()
        cases = Table("Cases", [{"Verdict": name, "Cases": count} for name, count in verdicts])
        return Section("Labelling and review", tables=[progress, findings, flags, cases])
