"""What `check`, `fmt` and `test` share: finding the rule files that their arguments name."""

from collections.abc import Iterable
from pathlib import Path

from rapier_dsl.errors import InputError
from rapier_dsl.files import printable

SUFFIX = ".rule"


def rule_files_in(folder: Path) -> list[Path]:
    """At any depth, but not in hidden folders such as .venv."""
    found = (path for path in folder.rglob(f"*{SUFFIX}") if path.is_file())
    return sorted(
        path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def rule_files(paths: Iterable[str | Path]) -> list[Path]:
    found = []
    for path in map(Path, paths):
        if not (files := rule_files_in(path) if path.is_dir() else [path]):
            raise InputError(f"{printable(str(path))}: there is no {SUFFIX} file in this folder.")
        found += files
    return list(dict.fromkeys(found))
