"""The words of the language, and the form that goes with each."""

RULE_KINDS = ("extract", "record", "classify", "weigh", "reject")

STATEMENTS = {
    "use": 'use money, "firms.rule"',
    "template": "template job { one title, salary as money }",
    "class": 'class firm = "firm" | "start-up" | file "firms.txt"',
    "exact": 'exact class unit = "MB" | "Mb"',
    "pattern": 'pattern range = [is: number] "-" [is: number]',
    "zone": 'zone skills = ^ "skills:" until($)',
    "select": "select exclusive",
    "extract": 'extract in line: "title:" <title: until($)>',
    "record": 'record discount: <days: _> "days" <percent: _> "%"',
    "classify": 'classify offer: "thank you"',
    "weigh": 'weigh +1.5 in line: "who:" <speaker>',
    "reject": 'reject: "relocation from" <city>',
    "test": 'test "We pay 38K" -> salary: "38K"',
}

# Keywords only before an opening bracket.
FUNCTIONS = {
    "until": "until($)",
    "after": 'after("cream")',
    "before": 'before("cheese")',
    "not_after": 'not_after("cream")',
    "not_before": 'not_before("cheese")',
    "next": "next(a, b), next(a, 2, b) or next(a, 1, 3, b)",
    "fragment": "fragment(a, b, slot)",
    "same_word": "same_word(a, b)",
    "same_stem": "same_stem(a, b)",
    "similar": "similar(a, b, 2)",
    "category": "category(invoice)",
}

# Keywords only in their own place in a statement.
MODIFIERS = ("in", "as", "one", "last", "file", "nothing")

# These cannot name a class or a pattern, since a pattern ends where one of them stands.
RESERVED = frozenset({*STATEMENTS, "not"})
