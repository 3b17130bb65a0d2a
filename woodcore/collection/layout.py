"""What the folders above an image, or failing that its name, say about it."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import takewhile

from woodcore.collection.file_names import NamePattern, read_xylotron, stem_of
from woodcore.collection.genera import timber_genera
from woodcore.collection.names import is_family, looks_like_epithet, parse_taxon, tidy
from woodcore.collection.terms import squashed, term


@dataclass(frozen=True)
class Reading:
    roles: tuple[str, ...]
    """One of FOLDER_ROLES for each folder in the path."""
    fields: dict[str, str]
    """Some of species, specimen, collection, source, split and plane."""
    file_name: str = "image"
    """What the file's own name was read as."""

    @property
    def layout(self) -> str:
        return " / ".join([*self.roles, self.file_name])


def read_layout(
    source_name: str,
    paths: Sequence[str],
    genera: Container[str],
    roles: Sequence[str] = (),
    pattern: NamePattern | None = None,
) -> list[Reading]:
    """A reading of each path. `roles` overrules the guess, from the top folder down."""
    folders = [tuple(path.split("/")[:-1]) for path in paths]
    # A folder that holds everything is packaging, unless it is a scientific name.
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    wrappers = shared if any(len(names) > shared for names in folders) else max(shared - 1, 0)
    by_folder = {
        names: _read(names, _given(names, roles) if roles else _guess(names, wrappers, genera))
        for names in set(folders)
    }
    if not roles:
        _name_from_source(source_name, by_folder, genera)
    readings = [by_folder[names] for names in folders]
    written = [_name_in_file(path) for path in paths]
    sure = {name: _is_sure(name, genera) for name in set(written)}
    # Where most files are named after their woods, the misspelt ones are too.
    named_throughout = 2 * sum(map(sure.__getitem__, written)) > len(paths)
    for index, (path, name) in enumerate(zip(paths, written, strict=True)):
        if pattern and (said := pattern.read(path)):
            readings[index] = _with_parts(readings[index], said, "marked name")
        elif said := read_xylotron(path):
            readings[index] = _with_xylotron(readings[index], said, genera, guessed=not roles)
        elif sure[name] or (named_throughout and _may_be_scientific(name, genera)):
            readings[index] = _with_name(readings[index], name, genera)
    return readings


def _given(names: Sequence[str], roles: Sequence[str]) -> list[str]:
    return [*roles, *["ignored"] * len(names)][: len(names)]


def _guess(names: Sequence[str], wrappers: int, genera: Container[str]) -> list[str]:
    roles = [next((f for f in ("split", "plane") if term(f, name)), "ignored") for name in names]
    free = [i for i, role in enumerate(roles) if role == "ignored" and not is_family(names[i])]
    strength = {i: _name_strength(names[i], genera) for i in free}
    candidates = [i for i in free if strength[i] or i >= wrappers]
    if not candidates:
        return roles
    named, *below = free[free.index(max(candidates, key=strength.__getitem__)) :]
    if below and _continues(names[named], names[below[0]], genera):
        roles[named] = "genus"
        named, *below = below
    elif named - 1 in free and _continues(names[named - 1], names[named], genera):
        roles[named - 1] = "genus"
    roles[named] = "species"
    if below:
        roles[below[0]] = "specimen"
    return roles


def _name_strength(name: str, genera: Container[str]) -> int:
    """A sure species outranks a genus ('Khaya photos' too), which outranks any other name."""
    taxon = parse_taxon(name, genera)
    if taxon is None or taxon.genus is None:
        return int(squashed(name) == "genusspecies")  # XyloTron's folder for unnamed wood
    epithet = taxon.name.split()[1]
    sure = looks_like_epithet(epithet) or epithet in timber_genera().get(taxon.genus, ())
    return 2 if sure and not taxon.genus_only else 1


def _continues(upper: str, lower: str, genera: Container[str]) -> bool:
    """Whether two folders are a genus and one of its species, in full or not."""
    genus, words = tidy(upper).capitalize(), _words(lower)
    if not genus.isalpha() or not words:
        return False
    if _repeats_genus(genus, words):
        return True
    if re.search(r"\d", lower) or _name_strength(lower, genera):
        return False
    if genus in genera and lower.islower():
        return True
    return _name_strength(f"{genus} {lower}", genera) == 2


def _repeats_genus(genus: str, words: list[str]) -> bool:
    repeated = len(words) > 1 and words[0].capitalize() in (genus, genus[:1])
    return repeated and (words[1].isalpha() or words[1].startswith("×"))


def _words(name: str) -> list[str]:
    return tidy(re.sub(r"[_.]", " ", name)).split()


def _read(names: Sequence[str], roles: Sequence[str]) -> Reading:
    fields = {role: name for role, name in zip(roles, names, strict=True) if role != "ignored"}
    if genus := fields.pop("genus", None):
        fields["species"] = join_name(genus, fields.get("species", ""))
    return Reading(tuple(roles), fields)


def join_name(genus: str, species: str) -> str:
    """The full name from a genus and an epithet, 'K. ivorensis' or an already full name."""
    words = _words(species)
    if _repeats_genus(tidy(genus).capitalize(), words):
        return species if len(words[0]) > 1 else " ".join([genus, *words[1:]])
    return f"{genus} {species}".strip()


def _name_from_source(
    name: str, by_folder: dict[tuple[str, ...], Reading], genera: Container[str]
) -> None:
    """The imported folder may itself be the species, or the genus of the folders in it."""
    taxon = parse_taxon(name, genera)
    if taxon is None or taxon.genus not in genera:
        return
    for names, reading in by_folder.items():
        if _name_strength(reading.fields.get("species", ""), genera):
            continue
        roles = _guess((name, *names), 0, genera)
        if roles[0] == "genus" or _name_strength(name, genera) == 2 or taxon.name.endswith("sp."):
            by_folder[names] = Reading(tuple(roles[1:]), _read((name, *names), roles).fields)


def _name_in_file(path: str) -> str:
    """Where spaces part a name's words, an underscore ends it: 'Cedrela sp_CEDRO ROSA'."""
    stem = stem_of(path)
    before = stem.partition("_")[0]
    return before if len(re.findall(r"[^\W\d]{2,}", before)) > 1 and " " in before else stem


def _is_sure(name: str, genera: Container[str]) -> bool:
    taxon = parse_taxon(name, genera)
    if taxon is None or taxon.genus not in genera:
        return False
    return _name_strength(name, genera) == 2 or taxon.name.endswith("sp.")


def _may_be_scientific(name: str, genera: Container[str]) -> bool:
    taxon = parse_taxon(name, genera)
    return bool(taxon and (taxon.genus or is_family(taxon.name.split()[0])))


def _with_name(reading: Reading, name: str, genera: Container[str]) -> Reading:
    """A file's name counts where the folders give no name, or only its genus."""
    taxon = parse_taxon(name, genera)
    if tidy(reading.fields.get("species", "")).capitalize() not in ("", taxon and taxon.genus):
        return reading
    return Reading(reading.roles, {**reading.fields, "species": name})


def _with_parts(reading: Reading, said: dict[str, str], file_name: str) -> Reading:
    if genus := said.pop("genus", None):
        said["species"] = join_name(genus, said.get("species", ""))
    roles = tuple("ignored" if role in said else role for role in reading.roles)
    return Reading(roles, reading.fields | said, file_name)


def _with_xylotron(
    reading: Reading, said: dict[str, str], genera: Container[str], *, guessed: bool
) -> Reading:
    """Its folder may be a sitting. One with a scientific name was named, or renamed, later."""
    in_folder = reading.fields.get("species", "")
    if parse_taxon(in_folder, genera) and (not guessed or _name_strength(in_folder, genera)):
        del said["species"]
    return _with_parts(reading, said, "XyloTron name")
