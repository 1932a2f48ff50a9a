"""Input files: finding them, and their labels, under the paths given."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError

STANDARD_INPUT = "-"
# Files whose labels belong to the text of the same name, and the modules that read them.
SIDECARS = {".template": "templates", ".ann": "brat"}
NOT_DOCUMENTS = (*SIDECARS, ".rule", ".conf")
CLUTTER = (".", "~$", "__macosx", "__pycache__", "thumbs.db", "desktop.ini")


@frozen
class Source:
    """A file to read. `sidecar` holds its labels, and `folder` is the given folder in which it was found."""

    path: Path
    id: str
    sidecar: Path | None = None
    folder: Path | None = None
    is_standard_input: bool = False

    @property
    def name(self) -> str:
        """How messages speak of it."""
        return "<stdin>" if self.is_standard_input else files.printable(str(self.path))

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0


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


def _folder(folder: Path, alone: bool) -> Iterator[Source]:
    found = False
    for path, sidecar in _walk(folder, set()):
        found = True
        # Two folders may hold files of one name, and ids must differ.
        yield Source(path, (path.relative_to(folder) if alone else path).as_posix(), sidecar, folder)
    if not found:
        raise InputError(f"{files.printable(str(folder))}: this folder holds no documents")


def _walk(folder: Path, visited: set[Path]) -> Iterator[tuple[Path, Path | None]]:
    """Each document with its sidecar. Links are followed, but to no folder twice."""
    visited.add(folder.resolve())
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        # Opening it will fail too, and be reported in its turn.
        yield folder, None
        return
    paths = {entry: folder / entry.name for entry in entries if not entry.name.lower().startswith(CLUTTER)}
    sidecars = {path.stem.casefold(): path for path in paths.values() if path.suffix.lower() in SIDECARS}
    for entry, path in paths.items():
        if entry.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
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
