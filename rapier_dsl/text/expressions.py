"""Regular expressions over runs of whole tokens."""

import re

from attrs import frozen


@frozen(cache_hash=True)
class Expression:
    source: str
    ignore_case: bool = False

    def matches(self, text: str) -> bool:
        return re.fullmatch(self.source, text, re.I if self.ignore_case else 0) is not None
