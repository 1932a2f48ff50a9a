"""Random programs that use every construct, over a vocabulary so small that most of them match."""

import rapier_dsl
from rapier_dsl import Document, Span

WORDS = ["a", "a", "a", "b", "b", "A", "B", "1", "22", ".", "cat", "cats"]
LITERALS = ['"a"', '"a"', '"b"', '"a b"', '"1"', '"."', '"cat"']
TESTS = [
    *("word: a | b", "word: a | cat", "not word: b", "text: A | b", "is: number", "is: letters", "is: lower"),
    *("not is: punct", "is: joined | upper", "at: line_start", "at: sentence_end | text_start", "stem: cats"),
    *(
        'like: "cot"~1',
        'shape: "x" | "d"',
        "length: 1",
        "length: 2..3",
        "regex: /[ab]+/",
        "tag: DT | NN | CD",
    ),
    *("class: phrase", "not class: single | cased", "in: part", "not in: brought"),
]
LEAVES = [
    *LITERALS,
    "_",
    "_",
    "phrase",
    "single",
    "cased",
    "named",
    r"/[ab]( [ab])*/",
    r"/\d+ ?\w?/",
    "/a.*/i",
]
REPEATS = ["?", "?", "*", "+", "+", "{2}", "{1,2}", "{0,2}", "{2,}", "{1,20}"]
SCOPES = [*[""] * 7, " in line", " in sentence", " in paragraph", " in part", " in brought", " in document"]
WEIGHTS = ["+1", "+1", "+2.5", "-1", "-0.5", "+0.001", "-2.5"]
# For crowded programs: patterns that match often, and conditions that propose much.
COMMON = ['"a"', '"a"', '"b"', "_", "_", "phrase", "[word: a | b, is: lower]", '("a" | _ "b"){1,2}']
LOOKS = ['not_after("a")', 'not_before("a" _)', 'after(_ "a")', "^", "$"]
FILLERS = ["_", "_{1,2}", "_{1,5}", "[is: letters]+", "_ _", '"a" _?', '"b"', '"cat"']
LAYOUTS = ["{x} _? {y}", "{x} _? {y}", "{y} ({x}){{1,2}}", '{x} ("a" {y})?', "{x}, {y}, next(x, -2, 2, y)"]


def document(random, lengths=range(11)):
    gaps = [" "] * 12 + ["\n", "\n", "\n\n", ""]
    text = "".join(random.choice(WORDS) + random.choice(gaps) for _ in range(random.choice(lengths)))
    edges = [sorted(random.choices(range(len(text) + 1), k=2)) for _ in range(random.randrange(3))]
    return Document(text, zones=[Span("brought", start, end) for start, end in edges])


class Writer:
    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def plain(self, depth=2, leaves=LEAVES, tests=TESTS):
        def inner():
            return self.plain(depth - 1, leaves, tests)

        forms = [
            lambda: self.pick(leaves),
            lambda: self.pick(leaves),
            lambda: f"[{', '.join(self.random.sample(tests, self.pick([1, 1, 2])))}]",
            lambda: f"({inner()} {inner()})",
            lambda: f"({inner()} | {inner()})",
            lambda: f"({inner()}){self.pick(REPEATS)}",
            lambda: f"({inner()}){self.pick(REPEATS)}",
            lambda: f"_{self.pick(['?', '{0,2}', '{1,3}'])}",
            lambda: (
                f"until({self.pick(['$', inner(), f'$ | {inner()}', f'({inner()})? $', f'$ {inner()}'])})"
            ),
            lambda: f"{self.pick(['after', 'before', 'not_after', 'not_before'])}({inner()})",
            lambda: self.pick("^$"),
        ]
        return self.pick(forms if depth else forms[:3])()

    def around(self, core):
        return " ".join([self.pick(["", "", self.plain(1)]), core, self.pick(["", "", self.plain(1)])])

    def capture(self, slot):
        return f"<{slot}: {self.plain(self.pick([0, 1, 2]))}>"

    def tested(self, slot):
        one, other = self.plain(self.pick([0, 1])), self.plain(0)
        insides = [
            one,
            f"{one} _*",
            f"_* {one}",
            f"_* {one} _*",
            f"{one} _+ {other}",
            f"_* {one} _* {other} _*",
        ]
        return self.pick([f"<{slot}>", f"<{slot}: {self.pick([*insides, '_{2,}'])}>"])

    def link(self, one, other):
        least = self.random.randint(-3, 2)
        first, second = self.random.sample([one, other], 2)
        links = [f"next({first}, {least}, {least + self.random.randint(0, 4)}, {second})"] * 3
        links += [
            f"next({first}, {second})",
            f"same_word({first}, {second})",
            f"same_stem({first}, {second})",
        ]
        return self.pick([*links, f"similar({first}, {second}, 1)"])

    def extras(self, places, categories, slots=()):
        """Further conditions, which may name these places."""
        conditions, places = [], list(places)
        for label in "pqr"[: self.pick([0, 0, 0, 1, 1, 2, 3])]:
            forms = [self.plain(1), f"not {self.plain(1)}", *(f"category({name})" for name in categories)]
            forms += [f"not category({name})" for name in categories]
            if self.random.random() < 0.6:
                conditions.append(self.around(f"({self.plain(self.pick([0, 0, 1]))})@{label}"))
                forms = [self.link(label, place) for place in places * 2]
                forms += [f"not {self.link(label, place)}" for place in places]
                forms += [f"not {self.around(f'_@{label}')}", self.around(f"_@{label}")]
                places.append(label)
                if len(places) > 2:
                    conditions.append(self.link(*self.random.sample(places, 2)))
            elif slots:
                slot = self.pick(slots)
                forms += [self.around(f"<{slot}>"), f"not {self.around(self.tested(slot))}"] * 2
            conditions.append(self.pick(forms))
        return conditions

    def capturing(self):
        """Conditions that capture `x`, and perhaps `y`."""
        x, y, between = self.capture("x"), self.capture("y"), self.plain(1)
        p, q = f"({self.plain(0)})@f", f"({self.plain(1)})@g"
        forms = [
            [x],
            [x],
            [x],
            [f"{x} {between} {y}"],
            [f"({x} | {y})"],
            [f"{x} ({y})?"],
            [f"<x: {between} {y}>"],
        ]
        forms += [[f"{y} ({x} {self.pick(['', between])}){self.pick(REPEATS)}"], [f"{x} {self.capture('x')}"]]
        conditions = [self.around(pattern) for pattern in self.pick(forms)]
        others = [[x, y, self.link("x", "y")], [p, q, "fragment(f, g, x)"], [f"{p} {q}", "fragment(f, g, x)"]]
        return self.pick([conditions] * 8 + others)

    def testing(self):
        x, y = self.tested("x"), self.tested("y")
        forms = [[x]] * 5 + [[f"{x} {self.plain(1)} {y}"], [x, y], [x, self.tested("x")]]
        conditions = [self.around(pattern) for pattern in self.pick(forms)]
        labelled = ["<x: _* _@f>", "_@g", self.link("f", "g")]
        others = [[f"not {self.around(x)}"], labelled, [f'{x} "a" | "b" {x}'], ["_@f", "fragment(f, f, x)"]]
        others += [[f'{x} "a" | "b" {y}'], [f"{x} ({y})?"], [f"<x: _* {y} _*>"], [f'{x} ("a"@f)?, "b" _@f']]
        return self.pick([conditions] * 12 + others)

    def rule(self, kind, name, conditions):
        weighted = kind == "weigh" or (kind != "reject" and self.random.random() < 0.3)
        weight = f" {self.pick(WEIGHTS)}" if weighted else ""
        return f"{kind} {name}{weight}{self.pick(SCOPES)}: {', '.join(conditions)}"

    def any_rule(self, kind, categories):
        if kind == "classify":
            name = self.pick(["c1", "c2"])
            earlier = [other for other in categories if other < name]
            return self.rule(kind, name, self.extras([], earlier) or [self.plain()])
        if kind in ("extract", "record"):
            conditions = self.capturing() + self.extras(["x"], categories, ["x"])
            return self.rule(kind, "r" if kind == "record" else "", conditions)
        name = self.pick(["", "", "", "r", "r", "c1"])
        if name == "c1" or (name == "r" and self.random.random() < 0.2):
            return self.rule(kind, name, self.extras([], []) or [self.plain(1)])
        return self.rule(kind, name, self.testing() + self.extras(["x"], categories, ["x"]))

    def definitions(self):
        leaves = [leaf for leaf in LEAVES if leaf != "named"]
        tests = [test for test in TESTS if test != "in: part"]
        return [
            'class phrase = "a b" | "a b a" | "b" | "cat ."',
            'class single = "cat" | "1"',
            'exact class cased = "A" | "B a"',
            f"pattern named = {self.plain(1, leaves, tests)}",
            f"zone part = {self.pick(LITERALS)} {self.plain(1, leaves, tests)}",
            self.pick(["", "", "template t { one x, y }", "template t { last x, one y }"]),
            self.pick(["", "", "", "select exclusive", "select exclusive", "select all"]),
        ]


class CrowdWriter(Writer):
    """Writes rules that match so often that weights, rejections and rivals decide the answers."""

    def plain(self, depth=2, leaves=LEAVES, tests=TESTS):
        if self.random.random() < 0.3:
            return super().plain(min(depth, 1), leaves, tests)
        return self.pick(COMMON)

    def around(self, core):
        before, after = (self.pick(["", "", "", "", self.plain(1), self.pick(LOOKS)]) for _ in range(2))
        return f"{before} {core} {after}"

    def capture(self, slot):
        return f"<{slot}: {self.pick(FILLERS)}>"

    def proposer(self, name):
        x, y = self.capture("x"), self.capture("y")
        if name:
            return self.rule("record", name, [self.pick(LAYOUTS).format(x=x, y=y)])
        return self.rule("extract", "", [self.around(self.pick([x, x, y]))])

    def adjustment(self, name):
        extras = self.extras(["x"], [], ["x"]) if self.random.random() < 0.2 else []
        return self.rule(self.pick(["weigh"] * 6 + ["reject"]), name, self.testing() + extras)


def compiles(lines):
    try:
        rapier_dsl.compile("\n".join(lines))
    except rapier_dsl.RuleError:
        return False
    return True


def valid_definitions(writer):
    while not compiles(lines := writer.definitions()):
        pass
    return lines


def add_rule(lines, draw, *arguments):
    """A rule that the checks refuse is drawn again."""
    drawn = (draw(*arguments) for _ in range(6))
    lines.append(next((rule for rule in drawn if compiles([*lines, rule])), ""))


def crowded_program(random):
    """Source with many overlapping proposals, of slots or of records, and several rules that act on them."""
    writer, name = CrowdWriter(random), random.choice(["", "", "r"])
    lines = valid_definitions(Writer(random))
    for _ in range(random.randint(1, 2) if name else random.randint(2, 4)):
        add_rule(lines, writer.proposer, name)
    for _ in range(random.choice([0, 2, 4, 4])):
        add_rule(lines, writer.adjustment, name)
    return "\n".join(lines)


def program(random):
    """Source that compiles, and may use any construct."""
    writer = Writer(random)
    lines = valid_definitions(writer)
    proposing = random.choices(["classify", "extract", "extract", "extract", "record", "record"], k=3)
    for kind in sorted(proposing[: random.randint(1, 3)]) + random.choices(
        ["weigh", "weigh", "reject"], k=random.randint(0, 2)
    ):
        categories = sorted({line.split()[1][:2] for line in lines if line.startswith("classify")})
        add_rule(lines, writer.any_rule, kind, categories)
    return "\n".join(lines)
