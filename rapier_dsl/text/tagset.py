"""The Penn Treebank tags, and the other spellings that taggers give them."""

_WORD_TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
)
# The first is the tag of a boundary, and of a token that a caller's tagger left without one.
TAGS = ("", *_WORD_TAGS.split(), ".", ",", ":", "(", ")", "``", "''", "$", "#")

_OTHER_SPELLINGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    '"': "''",
    "HYPH": ":",
    "NFP": "SYM",
    "ADD": "NN",
    "AFX": "JJ",
    "GW": "",
    "XX": "",
    "-NONE-": "",
}
TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
TAG_IDS |= {spelling: TAG_IDS[tag] for spelling, tag in _OTHER_SPELLINGS.items()}
