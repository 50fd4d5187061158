from pathlib import Path

import pytest

from tauglich.engine import InputError, load_pack
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError
from tauglich.engine.packs.catalog import PackCatalog
from tests.support.packs import PACK, write_pack

CHECK = "sentences: {max: 1}"


def test_defaults():
    pack = load_pack(write_pack(("  red_flag_scope: curated\n", "")))
    assert (pack.version, pack.max_weighted) == (1, 20)
    assert (pack.ko_rule.threshold, pack.ko_rule.red_flag_scope) == (2, "all")
    assert [(v.id, v.system_prompt) for v in pack.prompt_variants] == [("none", None)]
    assert (pack.sampling.temperature, pack.sampling.seed) == (0.0, 42)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("red_flag_scope", "red_flag_scop", 9, "red_flag_scope"),
        ("curated", "curatd", 9, "curated"),
        (", 5: excellent", "", 3, "exactly the scores"),
        ("weight: 3", "weight: 0", 5, "weight"),
        ("dimension: Q1", "dimension: Q9", 8, "no dimension 'Q9'"),
        ("[bait]", "[bait, tnoe]", 10, "Did you mean 'tone'"),
        ("[bait]", "[tone]", 20, "Add it to `red_flag_prompts`"),
        ("id: tone", "id: bait", 21, "used twice"),
        ("id: tone", "id: 'a:b'", 21, "selector"),
        ("dimension: Q2", "dimension: Q3", 26, "no dimension 'Q3'"),
        (f", {CHECK}", "", 26, "checks nothing"),
        (CHECK, "sentences: {min: 3, max: 1}", 26, "`max` is below `min`"),
        (CHECK, "sentences: {maxx: 1}", 26, "'max'"),
        (CHECK, "numbers: [many]", 26, "one number"),
        (CHECK, "no_dates: [soon]", 26, "a day and a month"),
        (CHECK, "matches: '('", 26, "regular expression"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, words):
    with pytest.raises(FileError) as caught:
        load_pack(write_pack((old, new)))
    assert any(p.line == line and words in p.message for p in caught.value.problems), caught.value


def test_all_cross_reference_faults_come_at_once():
    changes = [("dimension: Q1", "dimension: Q9"), ("[bait]", "[gone]"), ("id: Q2", "id: Q1")]
    with pytest.raises(FileError) as caught:
        load_pack(write_pack(*changes))
    assert [problem.line for problem in caught.value.problems] == [6, 8, 10, 20, 26]


def test_an_unquoted_number_is_read_as_written():
    pack = load_pack(write_pack((CHECK, "numbers: [46.000], no_dates: [2026-03-14]")))
    check = pack.prompts[1].checks[0]
    assert (check.numbers, check.no_dates) == (["46.000"], ["2026-03-14"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pack_saved_on_windows_is_the_same_pack(encoding):
    text = PACK.replace("Mini", "Büro").replace("\n", "\r\n")
    Path("saved.yaml").write_bytes(text.encode(encoding))
    assert load_pack("saved.yaml") == load_pack(write_pack(("Mini", "Büro")))


def test_packs_are_found_by_id_in_every_place(home):
    write_pack(("id: mini", "id: beside"), path="packs/any.yml")
    write_pack(("id: mini", "id: personal"), path=home / "packs" / "mine.yaml")
    write_pack(("id: mini", "id: shared"), path="team/one.yaml")
    catalog = PackCatalog(Config(packs=[write_pack(), Path("team"), Path("packs")]))
    assert catalog.names() == ["beside", "buero", "mini", "ndassist", "personal", "shared"]
    assert catalog.get("beside").lines == {"bait": 14, "tone": 21}
    with pytest.raises(InputError, match="Did you mean 'buero'"):
        catalog.get("buro")


def test_foreign_and_broken_files_disturb_nothing_else():
    write_pack(("title: Mini", "title: [Mini"), path="packs/torn.yaml")
    Path("packs/shop.yaml").write_text("id: shop\ncategories: [a]\n")
    Path("packs/binary.yaml").write_bytes(bytes(range(256)))
    catalog = PackCatalog(Config())
    assert catalog.names() == ["buero", "ndassist", "torn"]
    with pytest.raises(FileError, match=r"torn\.yaml"):
        catalog.get("torn")


def test_a_pack_of_the_users_replaces_a_shipped_one_with_a_warning():
    write_pack(("id: mini", "id: buero"), path="packs/copy.yaml")
    found = PackCatalog(Config()).get("buero")
    assert found.pack.title == "Mini"
    assert "replaces the shipped pack" in found.warnings[0].message


def test_two_packs_with_one_id_are_refused():
    write_pack(path="packs/a.yaml")
    write_pack(path="packs/b.yaml")
    with pytest.raises(InputError, match=r"a\.yaml and .*b\.yaml both have the id 'mini'"):
        PackCatalog(Config()).get("mini")
