"""Results as a pandas DataFrame."""

from collections.abc import Iterable
from typing import Literal

lazy import pandas

from rapier_dsl.formats.sheets import Layout
from rapier_dsl.results import Result

SPAN_COLUMNS = ["id", "label", "start", "end", "text", "value", "reason", "score", "rules"]


def to_dataframe(
    results: Iterable[Result], rows: Literal["spans", "documents"] = "spans"
) -> pandas.DataFrame:
    """A row for each span, or the table of `--format csv` with a list of values in each label's cell."""
    try:
        frame = pandas.DataFrame
    except ImportError:
        raise ImportError("to_dataframe needs pandas: pip install pandas") from None
    if rows not in ("spans", "documents"):
        raise ValueError(f"rows is 'spans' or 'documents', not {rows!r}")
    found = [result.to_dict() for result in results]
    for position, data in enumerate(found):
        data["id"] = position if data.get("id") is None else data["id"]
    if rows == "spans":
        spans = [{"id": data["id"], **span} for data in found for span in data["spans"]]
        return frame(spans, columns=SPAN_COLUMNS)
    layout = Layout.of(found)
    table = [[data["id"], *row[1:]] for data in found for row in layout.rows(data, with_text=False)]
    return frame(table, columns=layout.header(with_text=False))
