"""Programs of several files: `use`, word lists and the standard library."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rapier_dsl
from rapier_dsl.compiler.wordlists import read_entries, write_entry


def write(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")


def test_a_file_is_loaded_once_and_its_paths_start_from_its_own_folder(tmp_path):
    write(
        tmp_path,
        main_rule='use "lib/a.rule", "lib/../lib/a.rule"\nuse "lib/b.rule"',
        lib__a_rule='class tool = file "tools.txt"\nextract +1: <x: tool>',
        lib__b_rule='use "a.rule"\nweigh +0.5: "with" <x>',
        lib__tools_txt="Rust\n",
    )
    (span,) = rapier_dsl.load(tmp_path / "main.rule")("with rust").spans
    assert (span.score, span.rules) == (1.5, ("lib/a.rule:2", "lib/b.rule:2"))


def test_files_that_use_each_other_are_refused(tmp_path):
    write(tmp_path, a_rule='use "b.rule"', b_rule='use "a.rule"')
    with pytest.raises(rapier_dsl.RuleError, match=r"b\.rule:1:5.*cycle: a\.rule -> b\.rule -> a\.rule"):
        rapier_dsl.load(tmp_path / "a.rule")


def test_a_missing_rule_file_is_a_rule_error(tmp_path):
    with pytest.raises(rapier_dsl.RuleError, match=r"none\.rule"):
        rapier_dsl.load(tmp_path / "none.rule")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rules_and_word_lists_as_people_save_them(tmp_path, encoding):
    source = 'template t { x as c }\r\nclass c = file "c.txt" # café\r\nextract: <x: c>\r\n'
    (tmp_path / "a.rule").write_bytes(source.encode(encoding))
    (tmp_path / "c.txt").write_bytes(
        'Café Lune \r\n\r\n# note\r\njs -> JavaScript\r\n"a, b"'.encode(encoding)
    )
    result = rapier_dsl.load(tmp_path / "a.rule")("CAFÉ LUNE, JS # note a, b")
    assert [span.value for span in result.spans] == ["Café Lune", "JavaScript", "a, b"]


def test_pickled_rules_carry_their_word_lists(tmp_path):
    write(tmp_path, a_rule='class c = file "c.txt" extract: <x: c>', c_txt="red fox")
    pickled = pickle.dumps(rapier_dsl.load(tmp_path / "a.rule"))
    (tmp_path / "c.txt").unlink()
    assert pickle.loads(pickled)("a red fox").slots == {"x": ["red fox"]}


@given(st.text(min_size=1) | st.sampled_from(["# a", "a -> b", '"a"', "->"]), st.none() | st.text(min_size=1))
def test_any_member_reads_back_from_a_word_list(text, canonical):
    assert list(read_entries(write_entry(text, canonical))) == [(text, canonical)]


def test_a_local_name_shadows_a_standard_one_only_locally():
    rules = rapier_dsl.compile('use percentages pattern number = "n" extract: <x: number> | <y: percentage>')
    assert rules("n 5% 7").slots == {"x": ["n"], "y": ["5%"]}


def test_a_standard_module_brings_names_but_no_rules():
    assert rapier_dsl.compile("use money")("$5").spans == []
