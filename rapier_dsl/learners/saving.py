"""Writes learned rules, with their long word lists beside them, and never over a person's work."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from os import PathLike
from pathlib import Path

from attrs import evolve

from rapier_dsl.errors import InputError
from rapier_dsl.files import STANDARD_OUTPUT, printable, read_text, replacing
from rapier_dsl.learners.edition import Edit, Edition, edited, extent, list_text
from rapier_dsl.learners.fingerprints import Footer, fingerprint, seal
from rapier_dsl.learners.names import nodes_in
from rapier_dsl.learners.start import Start
from rapier_dsl.rules import Rules
from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.syntax.nodes import ClassDef, Import, Member, MemberFile, Statement

LONGEST_INLINE = 20


def save(
    rules: Rules, path: str | PathLike[str], *, start: str | PathLike[str] | None = None, force: bool = False
) -> list[Path]:
    """Write the rule file and its word lists, and return their paths.

    Unless forced, it refuses to replace a file that holds edits which the new one lacks. Naming the
    `start` file that the rules were learned from lets a later save replace the copies of its statements.
    """
    path = Path(path)
    is_a_file = _is_a_file(path)
    edition = _moved(Edition.of(rules.source, str(path), rules.base), path.parent if is_a_file else Path())
    if not is_a_file:
        _write({path: _finished(edition.source, edition.footer)}, path)
        return [path]
    origin = _origin(Path(start) if start else None, path)
    if not force:
        _check_replaceable(path, edition, origin)
    spare = _spare_lists(path)
    lists: dict[Path, str] = {}
    edits: list[Edit] = []
    for statement in edition.inlined:
        if isinstance(statement, ClassDef) and len(statement.members) > LONGEST_INLINE:
            text = list_text([member for member in statement.members if isinstance(member, Member)])
            file = _place_for_list(path, statement.name, text, spare, lists)
            lists[file] = text
            listed = MemberFile(file.relative_to(path.parent).as_posix())
            edits.append(_replacement(statement, listed, edition.source))
    footer = evolve(edition.footer, seal=seal(origin, edition.own) if origin else "")
    _write(lists | {path: _finished(edited(edition.source, edits), footer)}, path)
    for stale in spare - lists.keys():
        stale.unlink(missing_ok=True)
    return [path, *lists]


def _finished(source: str, footer: Footer) -> str:
    """With its footer, and with Windows line ends throughout if the person's part has them."""
    whole = source.rstrip() + (f"\n\n{footer}" if footer.fingerprints else "\n")
    return re.sub(r"\r?\n", "\r\n", whole) if "\r\n" in source else whole


def _moved(edition: Edition, folder: Path) -> Edition:
    """The same rules for a file in another folder: their relative paths still lead to the same files."""
    if edition.base.resolve() == folder.resolve():
        return edition

    def rebased(written: str) -> str:
        target = (edition.base / written).resolve()
        return (
            written
            if Path(written).is_absolute()
            else Path(os.path.relpath(target, folder.resolve())).as_posix()
        )

    edits: list[Edit] = []
    for node in (node for statement in edition.own + edition.learned for node in nodes_in(statement)):
        if isinstance(node, MemberFile):
            edits.append((*extent(node), str(MemberFile(rebased(node.path)))))
        elif isinstance(node, Import) and node.is_file:
            edits.append((*extent(node), str(Import(rebased(node.target), is_file=True))))
    return Edition.of(f"{edited(edition.source, edits)}\n{edition.footer}", "<rules>", folder)


def check_start(path: Path, start: Start, force: bool) -> None:
    """Refuse before the long work of learning what `save` would refuse after it."""
    if not path.parent.is_dir():
        raise InputError(printable(f"{path}: there is no folder {path.parent}. Create it first."))
    if _is_a_file(path) and not force:
        _check_replaceable(path, _moved(start.edition, path.parent), _origin(start.path, path))


def _is_a_file(path: Path) -> bool:
    """Or will be one, as against standard output or a device."""
    return str(path) not in STANDARD_OUTPUT and (path.is_file() or not path.exists())


def _check_replaceable(path: Path, new: Edition, origin: str) -> None:
    if not path.is_file():
        return
    old = _edition_at(path)
    if old is None:
        raise InputError(
            f"{printable(str(path))} exists and is no sound rule file. To replace it, add --force."
        )
    if origin and old.footer.seal == seal(origin, old.own) and old.lost <= new.footer.fingerprints:
        return
    kept = set(map(fingerprint, new.own))
    dropped = [statement for statement in old.own if fingerprint(statement) not in kept]
    if dropped or (old.lost and not old.lost & new.footer.fingerprints):
        name = printable(str(path))
        line = f":{dropped[0].place.line}" if dropped and dropped[0].place else ""
        what = "has been edited" if old.footer.fingerprints else "was not written by `rapier learn`"
        raise InputError(
            f"{name}{line}: this file {what}, so it was left as it is. To keep that work and learn around "
            f"it, add --from {name}. Or write to another file, or add --force to replace it."
        )


def _origin(start: Path | None, path: Path) -> str:
    """How the file that the statements were copied from is reached from this one, if it is another."""
    if not start or start.resolve() == path.resolve():
        return ""
    return os.path.relpath(start.resolve(), path.resolve().parent)


def _edition_at(path: Path) -> Edition | None:
    try:
        return Edition.of(read_text(path), str(path), path.parent)
    except InputError, RuleError:
        return None


def _list_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}.words")


def _spare_lists(path: Path) -> set[Path]:
    """The untouched word lists of the file being replaced that nothing else, such as a copy of it, names."""
    old = _edition_at(path) if path.is_file() else None
    if old is None:
        return set()
    spare = {file for file in _lists_of(old.learned, old.base) if file.parent == _list_folder(path)}
    spare -= set(_lists_of(old.own, old.base))
    for other in path.parent.glob("*.rule*") if spare else ():
        if other.is_file() and not other.samefile(path):
            text = other.read_bytes()
            spare = {file for file in spare if f"{file.parent.name}/{file.name}".encode() not in text}
    return spare


def _lists_of(statements: list[Statement], base: Path) -> Iterator[Path]:
    return (
        base / node.path for each in statements for node in nodes_in(each) if isinstance(node, MemberFile)
    )


def _place_for_list(path: Path, name: str, text: str, spare: set[Path], taken: dict[Path, str]) -> Path:
    """The first name under which the list overwrites nothing of value."""
    stem = re.sub(r"\W+", "_", name).lower()[:80]
    files = (_list_folder(path) / f"{stem}{f'-{number}' if number > 1 else ''}.txt" for number in count(1))
    return next(
        file
        for file in files
        if file not in taken and (file in spare or not file.exists() or file.read_bytes() == text.encode())
    )


def _replacement(statement: ClassDef, listed: MemberFile, source: str) -> Edit:
    """A class of several lines has its remark on the first, inside the text that is replaced."""
    start, end = extent(statement)
    remark = statement.remark if "\n" in source[start:end] else None
    return start, end, str(ClassDef(statement.name, (listed,), statement.exact, remark=remark)).strip()


def _write(texts: dict[Path, str], path: Path) -> None:
    """Every file is written out before any takes its place."""
    if len(texts) > 1:
        _list_folder(path).mkdir(exist_ok=True)
    with ExitStack() as stack:
        for file, text in reversed(texts.items()):
            stream = stack.enter_context(replacing(file))
            stream.write(text)
            stream.flush()
