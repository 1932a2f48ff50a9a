"""Learn, edit, learn again. A learner with a fixed answer stands in, so that each test can name its lines."""

from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.learners import weighted

MEMBERS = " | ".join(f'"name{letter}"' for letter in "abcdefghijklmnopqrstuvwxyz")
LEARNED = f"""
use dates
select exclusive

# Proposals.
extract -1: <speaker: [is: capitalized]>  # 12 right, 48 wrong
weigh +3: "who:" <speaker>  # 12 right, 0 wrong
weigh +2: <speaker: known>  # 5 right, 5 wrong
weigh -2: <speaker> date
extract: "room" <room: _>
class known = {MEMBERS}  # from the labels
"""
LEARN = "learn train.jsonl --no-estimate"
AGAIN = f"{LEARN} --from a.rule -o a.rule"
RULES, WORDS = Path("a.rule"), Path("a.words/known.txt")


@pytest.fixture(autouse=True)
def learner(monkeypatch, rapier):
    """Gives the learner a new answer. Each test starts with a.rule learned."""

    def answer(source):
        monkeypatch.setattr(weighted, "learn", lambda examples, options: rapier_dsl.parse(source))

    answer(LEARNED)
    rapier(f"{LEARN} -o a.rule")
    return answer


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def remove_lines(path, part):
    path.write_text("".join(line for line in path.read_text().splitlines(True) if part not in line))


def append(path, text):
    path.write_text(path.read_text() + text)


EDITS = {
    "a rule added": lambda: append(RULES, 'reject: "host:" <speaker>\n'),
    "a comment added": lambda: append(RULES, "# remember this\n"),
    "a weight changed": lambda: edit(RULES, "weigh +3:", "weigh +4:"),
    "a rule removed": lambda: remove_lines(RULES, '"who:"'),
    "the template changed": lambda: edit(RULES, "one room", "room as number"),
    "a word added": lambda: append(WORDS, "Zed\n"),
    "a note in a word list": lambda: append(WORDS, "# checked\n"),
}


def test_a_long_word_list_is_saved_beside_the_rules():
    assert 'class known = file "a.words/known.txt"  # from the labels' in RULES.read_text()
    assert rapier_dsl.load(RULES)("Namez").slots == {"speaker": ["Namez"]}


@pytest.mark.parametrize("command", [f"{LEARN} -o a.rule", AGAIN])
def test_an_untouched_file_is_replaced_whatever_its_layout(rapier, command):
    first = RULES.read_text()
    edit(RULES, "weigh +3: ", "weigh   +3.0:\n   ")
    rapier(command)
    assert RULES.read_text() == first


@pytest.mark.parametrize("change", EDITS.values(), ids=EDITS)
def test_an_edited_file_is_never_overwritten_unasked(rapier, change):
    change()
    before = RULES.read_text(), WORDS.read_text()
    assert "--from a.rule" in rapier(f"{LEARN} -o a.rule", code=2).output
    assert (RULES.read_text(), WORDS.read_text()) == before


@pytest.mark.parametrize("change", EDITS.values(), ids=EDITS)
def test_relearning_settles_and_the_file_stays_protected(rapier, change):
    change()
    rapier(AGAIN)
    rapier("fmt a.rule")
    second = RULES.read_text()
    rapier(AGAIN)
    rapier("fmt a.rule")
    assert RULES.read_text() == second
    rapier(f"{LEARN} -o a.rule", code=2)


@pytest.mark.parametrize("content", ['extract: <x: "y">\n', "not rules at all"])
def test_a_file_from_elsewhere_takes_force(rapier, content):
    Path("b.rule").write_text(content)
    rapier(f"{LEARN} -o b.rule", code=2)
    assert Path("b.rule").read_text() == content
    rapier(f"{LEARN} -o b.rule --force")
    assert "who:" in Path("b.rule").read_text()


def test_additions_and_changes_stay_while_the_rest_is_replaced(rapier, learner):
    append(RULES, '# Hosts do not speak.\nreject:   "host:"  <speaker>\n')
    edit(RULES, "weigh +3:", "weigh +4:")
    learner(LEARNED.replace('"room" <', '"in room" <'))
    rapier(AGAIN)
    text = RULES.read_text()
    assert '# Hosts do not speak.\nreject:   "host:"  <speaker>\n' in text
    assert 'weigh +4: "who:"' in text and "weigh +3" not in text
    assert '"in room"' in text and '"room" <' not in text


def test_a_reworded_rule_does_not_come_back_in_its_old_form(rapier):
    edit(RULES, '"who:" <', '^ "who:" <')
    rapier(AGAIN)
    assert RULES.read_text().count('"who:"') == 1


def test_removing_all_of_a_slots_rules_has_it_learned_afresh(rapier):
    remove_lines(RULES, "<room")
    rapier(AGAIN)
    assert "<room" in RULES.read_text()


def test_an_edited_word_list_keeps_its_effect(rapier):
    edit(WORDS, "namez", "zed")
    rapier(AGAIN)
    assert [each.slots for each in rapier_dsl.load(RULES).pipe(["Zed", "Namez"])] == [
        {"speaker": ["Zed"]},
        {},
    ]


def test_force_spares_an_edited_word_list(rapier):
    append(WORDS, "Zed\n")
    rapier(f"{LEARN} -o a.rule --force")
    assert "Zed" in WORDS.read_text()
    assert rapier_dsl.load(RULES)("Zed").slots == {}


def test_a_kept_rule_keeps_the_learned_class_and_import_that_it_needs(rapier, learner):
    append(RULES, "extract: <guest: known> date\n")
    learner('extract: "who:" <speaker: _>')
    rapier(AGAIN)
    assert rapier_dsl.load(RULES)("Namez 3 May 2024").slots == {"guest": ["Namez"]}


def test_a_word_list_goes_with_its_last_user(rapier, learner):
    Path("copy.rule").write_text(RULES.read_text())
    learner(LEARNED.replace("namez", "zed"))
    rapier(AGAIN)
    assert rapier_dsl.load("copy.rule")("Namez").slots == {"speaker": ["Namez"]}
    learner('extract: "who:" <speaker: _>')
    rapier(AGAIN)
    assert list(WORDS.parent.iterdir()) == [WORDS]


def test_rules_stay_for_slots_that_the_new_labels_lack(rapier, learner):
    Path("rooms.jsonl").write_text('{"text": "hall 5", "slots": {"room": ["5"]}}\n')
    learner('extract: "hall" <room: _>')
    rapier("learn rooms.jsonl --from a.rule -o a.rule")
    assert rapier_dsl.load(RULES)("who: Ada, room 4, hall 5").slots == {"speaker": ["Ada"], "room": ["5"]}
    assert "one speaker" in RULES.read_text()


def test_a_written_file_is_kept_as_typed_and_its_paths_follow_the_output(rapier):
    Path("mine").mkdir()
    Path("out").mkdir()
    Path("mine/topics.txt").write_text("soil\n")
    Path("mine/shared.rule").write_text("template talk { speaker, topic }\n")
    typed = (
        '# Mine.\r\nuse "shared.rule"\r\nclass known=file "topics.txt"\r\nextract:  <topic:known>  # yes\r\n'
    )
    Path("mine/m.rule").write_bytes(typed.encode())
    with pytest.MonkeyPatch.context() as patch:
        without_rooms = rapier_dsl.parse(LEARNED.replace('extract: "room" <room: _>', ""))
        patch.setattr(weighted, "learn", lambda examples, options: without_rooms)
        done = rapier(f"{LEARN} --from mine/m.rule -o out/b.rule")
    moved = typed.replace('"shared', '"../mine/shared').replace('"topics', '"../mine/topics')
    assert Path("out/b.rule").read_bytes().startswith(moved.encode())
    assert rapier_dsl.load("out/b.rule")("Namez on soil").slots == {"speaker": ["Namez"], "topic": ["soil"]}
    assert 'room "100" is not in your template' in done.output


def test_copies_from_a_written_file_are_replaced_until_they_are_edited(rapier):
    command = f"{LEARN} --from m.rule -o b.rule"
    for word in ("host:", "chair:"):
        Path("m.rule").write_text(f'reject: "{word}" <speaker>\n')
        rapier(command)
    assert "host:" not in Path("b.rule").read_text()
    edit(Path("b.rule"), "chair:", "guest:")
    rapier(command, code=2)


def test_an_error_in_the_start_is_reported_at_its_own_place(rapier):
    Path("m.rule").write_text("\nextract: <x: missing>\n")
    assert "m.rule:2" in rapier(f"{LEARN} --from m.rule -o b.rule", code=2).output


def test_a_selection_is_not_added_where_it_would_change_what_written_rules_mean(rapier, learner):
    Path("m.rule").write_text('extract: "on" <topic: _{1,2}>\n')
    learner('select all\nextract: "room" <room: _>')
    rapier(f"{LEARN} --from m.rule -o b.rule")
    assert rapier_dsl.load("b.rule")("on red soil").slots == {"topic": ["red soil"]}


@pytest.mark.parametrize(
    "change", [lambda: edit(RULES, "weigh +2:", "weigh +1.5:"), lambda: edit(WORDS, "namez", "zed")]
)
def test_an_edit_is_not_undone_by_the_same_rule_on_a_renamed_list(rapier, learner, change):
    change()
    learner(LEARNED.replace("known", "known_2"))
    rapier(AGAIN)
    assert "known_2" not in RULES.read_text()
