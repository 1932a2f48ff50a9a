"""Gather the members of each class, from its statement and its word lists."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from rapier_dsl.compiler.loader import STANDARD_FOLDER, file_beside
from rapier_dsl.compiler.names import Named
from rapier_dsl.compiler.wordlists import Entry, read_entries
from rapier_dsl.errors import RapierError
from rapier_dsl.files import read_text
from rapier_dsl.syntax import nodes
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokenizer import words


class Classes:
    """`fail` reports an error: its message, its node and its remedy."""

    def __init__(self, fail: Callable[[str, nodes.Node, str], object]) -> None:
        self._fail = fail
        self._phrases: dict[Named, Phrases] = {}
        self.word_lists: list[Path] = []

    def phrases(self, named: Named) -> Phrases:
        node = named.node
        assert isinstance(node, nodes.ClassDef)
        if named.file.is_standard:
            return _standard_phrases(node)
        if named not in self._phrases:
            entries = [entry for member in node.members for entry in self._entries(member, named.file.folder)]
            self._check_canonical_forms(node, entries)
            self._phrases[named] = Phrases(entries, node.exact)
        return self._phrases[named]

    def _entries(self, member: nodes.Member | nodes.MemberFile, folder: Path) -> Iterable[Entry]:
        if isinstance(member, nodes.Member):
            if not words(member.text):
                self._fail("this member holds no token", member, "White space is never a token; remove it.")
            return [(member.text, member.canonical)]
        try:
            path = file_beside(folder, member.path)
            self.word_lists.append(path.resolve())
            entries = list(read_entries(read_text(path)))
        except RapierError as error:
            self._fail(f"cannot read {error}", member, "A path is relative to the file that names it.")
            return []
        if not entries:
            self._fail(f"the word list {path} has no members", member, "Give it one word or phrase a line.")
        return entries

    def _check_canonical_forms(self, node: nodes.ClassDef, entries: list[Entry]) -> None:
        forms: dict[object, str] = {}
        for text, form in entries:
            if (
                form is not None
                and (other := forms.setdefault(text if node.exact else words(text), form)) != form
            ):
                message = f"in the class '{node.name}', '{text}' stands for both '{other}' and '{form}'"
                self._fail(message, node, "Keep one canonical form.")


@cache
def _standard_phrases(node: nodes.ClassDef) -> Phrases:
    entries: list[Entry] = []
    for member in node.members:
        if isinstance(member, nodes.Member):
            entries.append((member.text, member.canonical))
        else:
            entries += read_entries((STANDARD_FOLDER / member.path).read_text("utf-8"))
    return Phrases(entries, node.exact)
