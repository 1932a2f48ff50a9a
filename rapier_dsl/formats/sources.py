"""Input files: finding them, and their labels, under the paths given."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError

STANDARD_INPUT = "-"
# Files whose labels belong to the text of the same name, and the modules that read them.
SIDECARS = {".template": "templates", ".ann": "brat"}
NOT_DOCUMENTS = (".rule", ".conf", ".bak")
# Hidden files, and what systems and editors leave behind.
CLUTTER = re.compile(r"\..*|~\$.*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini", re.IGNORECASE)
ABOUT_THE_FOLDER = re.compile(r"(?i:readme)(\.(?i:txt|md|rst))?|LICEN[CS]E(\.txt|\.md)?")


@frozen
class Source:
    """A file to read. `sidecar` holds its labels, and `folder` is the given folder in which it was found.

    `skipped` says why a file in that folder is no document, where the user might have thought it one.
    """

    path: Path
    id: str
    sidecar: Path | None = None
    folder: Path | None = None
    is_standard_input: bool = False
    skipped: str | None = None

    @property
    def name(self) -> str:
        """How messages speak of it."""
        return "<stdin>" if self.is_standard_input else files.printable(str(self.path))

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0


def suffix_of(path: Path) -> str:
    """In lower case, and before any .gz."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122


def find(paths: Sequence[str | os.PathLike[str]]) -> list[Source]:
    """The files that the paths stand for, a folder's in order of name. A missing path is an error."""
    sources: list[Source] = []
    given = dict.fromkeys(os.fspath(path) for path in paths)
    named = set(map(Path, given))
    for name in given:
        path = Path(name)
        if name == STANDARD_INPUT:
            sources.append(Source(path, "stdin", is_standard_input=True))
        elif path.is_dir():
            sources += _folder(path, alone=len(given) == 1)
        elif not path.exists():
            raise InputError(f"{files.printable(name)}: no such file or folder")
        elif path.suffix.lower() not in SIDECARS:
            sources.append(Source(path, name, _sidecar(path)))
        elif (text := _text_of(path)) not in named:
            sources.append(Source(text, str(text), path))
    return sources


def _folder(folder: Path, alone: bool) -> list[Source]:
    sources = []
    for path, sidecar in _walk(folder, set()):
        # Two folders may hold files of one name, and ids must differ.
        id = (path.relative_to(folder) if alone else path).as_posix()
        sources.append(Source(path, id, sidecar, folder, skipped=None if sidecar else _why_not(path, folder)))
    if all(source.skipped for source in sources):
        raise InputError(f"{files.printable(str(folder))}: this folder holds no documents")
    return sources


def _why_not(path: Path, folder: Path) -> str | None:
    if path.suffix.lower() in SIDECARS:
        return "these labels have no text of the same name beside them"
    if path.parent == folder and ABOUT_THE_FOLDER.fullmatch(path.name):
        return "it seems to be about the folder. To read it, name it as an input"
    return None


def _walk(folder: Path, visited: set[Path]) -> Iterator[tuple[Path, Path | None]]:
    """Each document with its sidecar, and each stray sidecar. Links are followed, but to no folder twice."""
    visited.add(folder.resolve())
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        # Opening it will fail too, and be reported in its turn.
        yield folder, None
        return
    paths = {entry: folder / entry.name for entry in entries if not CLUTTER.fullmatch(entry.name)}
    sidecars = {path.stem.casefold(): path for path in paths.values() if path.suffix.lower() in SIDECARS}
    texts = [path for path in paths.values() if path.suffix.lower() not in (*SIDECARS, *NOT_DOCUMENTS)]
    taken = {name.casefold() for path in texts for name in (path.name, path.stem)}
    for entry, path in paths.items():
        if entry.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
        elif path.suffix.lower() in SIDECARS:
            if path.stem.casefold() not in taken:
                yield path, None
        elif path.suffix.lower() not in NOT_DOCUMENTS and (entry.is_file() or not path.exists()):
            yield path, sidecars.get(path.name.casefold()) or sidecars.get(path.stem.casefold())


def _sidecar(path: Path) -> Path | None:
    names = (name + suffix for name in (path.name, path.stem) for suffix in (*SIDECARS, ".TEMPLATE", ".ANN"))
    return next((beside for name in names if os.path.isfile(beside := path.with_name(name))), None)  # noqa: PTH113


def _text_of(sidecar: Path) -> Path:
    for suffix in (".txt", ".TXT", ""):
        if (text := sidecar.with_suffix(suffix)).is_file():
            return text
    raise InputError(f"{files.printable(str(sidecar))}: these labels have no .txt file of the same name")
