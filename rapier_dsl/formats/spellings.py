"""One label in several letter cases, such as `PER` in a CoNLL file and `per` in a table's header."""

from collections.abc import Collection

from rapier_dsl.text.documents import Document, Filler, Record


class Spellings:
    """Gives each label of a collection the spelling in which it first came."""

    def __init__(self) -> None:
        self._slots, self._fields, self._types, self._categories = (_Names() for _ in range(4))

    def unify(self, document: Document) -> None:
        _unify_fillers(document, self._slots)
        if document.records:
            types = self._types.usual([record.type for record in document.records])
            for record in document.records:
                record.type = types[record.type]
                _unify_fillers(record, self._fields)
        if document.categories:
            document.categories = sorted(set(self._categories.usual(document.categories).values()))


class _Names:
    def __init__(self) -> None:
        self._usual: dict[str, str] = {}
        self._first: dict[str, str] = {}

    def usual(self, names: Collection[str]) -> dict[str, str]:
        """Spellings that first come together in one document are taken to differ on purpose."""
        new = {name: name.casefold().rstrip(".") for name in names if name not in self._usual}
        self._usual |= {name: self._first.get(key, name) for name, key in new.items()}
        for name, key in new.items():
            self._first.setdefault(key, name)
        return {name: self._usual[name] for name in names}


def _unify_fillers(holder: Document | Record, names: _Names) -> None:
    usual = names.usual([*(holder.slots or ()), *(span.label for span in holder.spans or ())])
    for span in holder.spans or ():
        span.label = usual[span.label]
    if holder.slots:
        slots: dict[str, list[Filler]] = {}
        for slot, fillers in holder.slots.items():
            slots.setdefault(usual[slot], []).extend(fillers)
        holder.slots = slots
