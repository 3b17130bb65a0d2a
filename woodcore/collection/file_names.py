"""What a file's name says: by XyloTron's rule, or by the parts that a person has marked."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby

from woodcore.collection.names import tidy
from woodcore.errors import WoodcoreError
from woodcore.vocabulary import NAME_ROLES

_XYLOTRON = re.compile(
    r"(?P<species>[^\W\d_].*?)_(?P<collection>[^_]+)_(?P<specimen>[^_]+)"
    r"__\d[\d_:.T -]{7,}?__(?P<serial>.*?)__.*"
)
_PART = re.compile(r"[^\W\d_]+|\d+")
_LETTERS, _DIGITS = r"[^\W\d_]+", r"\d+"
_ANY_TAIL = r"(?:[\W_].*)?"
_TIME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]| at )?"
    r"(\d\d)[-_.:]?(\d\d)[-_.:]?(\d\d)(?:\d{3})?(?!\d)"
)


def stem_of(path: str) -> str:
    return tidy(re.sub(r"\.\w{2,4}$", "", path.rpartition("/")[2]))


def read_xylotron(path: str) -> dict[str, str] | None:
    """From Genus_species_COLL_000012345__date_time__serial__user.png."""
    if not (found := _XYLOTRON.fullmatch(stem_of(path))):
        return None
    said = found.groupdict()
    said["source"] = f"XyloTron {said.pop('serial')}".strip()
    return said


def time_in_name(path: str) -> datetime | None:
    """Phones and microscopes name files after the moment, and that outlives the EXIF block."""
    if found := _TIME.search(stem_of(path)):
        with suppress(ValueError):
            return datetime.strptime("".join(found.groups()), "%Y%m%d%H%M%S")
    return None


def parts_of(example: str) -> list[re.Match[str]]:
    """The runs of letters and of digits in a file's name: what a person can mark."""
    return list(_PART.finditer(stem_of(example)))


@dataclass(frozen=True)
class NamePattern:
    example: str
    roles: tuple[str | None, ...]
    """One of NAME_ROLES, or None, for each of the example's parts."""

    @classmethod
    def marked(cls, example: str, places: Mapping[str, tuple[int, int]]) -> NamePattern:
        """`places` has each role's first and last part."""
        roles: list[str | None] = [None] * len(parts_of(example))
        for role, (first, last) in places.items():
            if taken := next(filter(None, roles[first : last + 1]), None):
                raise WoodcoreError(f"The {role} and the {taken} overlap. Mark each part once.")
            roles[first : last + 1] = [role] * (last + 1 - first)
        return cls(example, tuple(roles))

    @classmethod
    def quoted(cls, example: str, texts: Mapping[str, str]) -> NamePattern:
        """`texts` has each role's text, as it stands in the example."""
        parts, places = [part.group() for part in parts_of(example)], {}
        for role, text in texts.items():
            if role not in NAME_ROLES:
                raise WoodcoreError(f"A part is one of {', '.join(NAME_ROLES)}, not '{role}'.")
            own = _PART.findall(tidy(text))
            starts = [i for i in range(len(parts)) if own and parts[i : i + len(own)] == own]
            if len(starts) != 1:
                raise WoodcoreError(
                    f"'{text}' stands {len(starts)} times in '{example}'. Choose an example in "
                    "which it stands once."
                )
            places[role] = starts[0], starts[0] + len(own) - 1
        return cls.marked(example, places)

    def read(self, path: str) -> dict[str, str] | None:
        """None for a name of another form."""
        found = self._expression.fullmatch(stem_of(path))
        return found and found.groupdict()

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        stem, parts = stem_of(self.example), parts_of(self.example)
        # An unmarked word, such as B12, is one stretch, whatever its letters and digits.
        words = [len(re.findall(r"[\W_]+", stem[: part.start()])) for part in parts]
        keys = [role or word for role, word in zip(self.roles, words, strict=True)]
        stretches = []
        for key, group in groupby(zip(keys, parts, strict=True), key=lambda pair: pair[0]):
            own = [part for _, part in group]
            stretches.append((key, own[0].start(), own[-1].end()))
        last = max((i for i, own in enumerate(stretches) if isinstance(own[0], str)), default=-1)
        expression, reached = "", 0
        for index, (key, start, end) in enumerate(stretches[: last + 1]):
            before = stem[reached:start]
            after = stem[end : stretches[index + 1][1]] if stretches[index + 1 :] else stem[end:]
            glued = (start > 0 and not before) or (end < len(stem) and not after)
            # A name has as many words as it needs, unless nothing tells where it ends.
            open_ended = (
                key == "species"
                and "genus" not in self.roles
                and (index < last or not after or _number_follows(stem[end:]))
            )
            shape = (
                r"\D+"
                if open_ended and not glued
                else _shape(key, stem[start:end], before + after, glued=glued)
            )
            expression += re.escape(before) + (
                f"(?P<{key}>{shape})" if key in NAME_ROLES else shape
            )
            reached = end
            if index == last:  # what follows may be anything, or missing
                expression += f"(?:{re.escape(after[:1])}.*)?" if end < len(stem) else _ANY_TAIL
        return re.compile(expression)


def _number_follows(rest: str) -> bool:
    return bool(re.match(r"[\W_]+\d", rest))


def _shape(role: str | int, text: str, edges: str, *, glued: bool) -> str:
    """What other files may have where the example has `text` between the separators `edges`."""
    if glued:
        pieces = re.findall(r"[^\W\d_]+|\d+|[\W_]+", text)
        return "".join(
            _DIGITS if own.isdigit() else _LETTERS if own.isalpha() else re.escape(own)
            for own in pieces
        )
    plain = rf"[^{re.escape(edges or '_')}]"
    if not re.search(rf"[{re.escape(edges or '_')}]", text):
        if role == "specimen" and re.search(r"\d", text):
            return rf"(?={plain}*\d){plain}+"
        return f"{plain}+"
    return "".join(
        f"{plain}+" if re.fullmatch(f"{plain}+", own) else re.escape(own)
        for own in re.findall(rf"{plain}+|.", text)
    )
