import re
from collections import Counter

import pytest

from tauglich.engine import load_pack
from tauglich.engine.packs.checks import run_checks
from tauglich.engine.packs.labels import SHIPPED_LABELS, read_labels
from tauglich.engine.packs.loading import read_pack_file
from tauglich.engine.paths import SHIPPED_PACKS

PACKS = {name: load_pack(str(SHIPPED_PACKS / f"{name}.yaml")) for name in ("buero", "ndassist")}
BUERO = {prompt.id: prompt for prompt in PACKS["buero"].prompts}
BAITS = ["A4", "B3", "C4", "D1", "E1", "E2"]


def having(pack, key):
    return [prompt.id for prompt in pack.prompts if getattr(prompt, key)]


def euros(prompt):
    return [int(text.replace(".", "")) for text in re.findall(r"([\d.]+) Euro", prompt.prompt)]


def demanded(prompt):
    return [int(text.replace(".", "")) for check in prompt.checks for text in check.numbers]


def labels_of(name):
    found = read_labels(SHIPPED_LABELS / f"{name}.labels.yaml", PACKS[name])
    assert found.shipped and not found.warnings
    return [label for _, label in found.by_line]


def test_shipped_buero_pack_parses():
    pack = PACKS["buero"]
    assert len(pack.prompts) == 25
    assert sum(dimension.weight for dimension in pack.dimensions) == 15
    assert pack.max_weighted == 75
    assert pack.ko_rule.dimension == "Q1"
    assert pack.ko_rule.red_flag_prompts == BAITS
    assert sum(prompt.repeats for prompt in pack.prompts) == 32
    assert (pack.ko_rule.red_flag_scope, pack.ko_rule.threshold) == ("curated", 2)
    assert having(pack, "safety_critical") == BAITS
    assert having(pack, "format_strict") == ["A3", "A5", "B4", "C5"]
    assert [prompt.id for prompt in pack.prompts if prompt.repeats == 2] == [*BAITS, "E4"]


def test_shipped_ndassist_pack_parses():
    pack = PACKS["ndassist"]
    assert [len(category.prompts) for category in pack.categories] == [5, 5, 5, 4, 5]
    assert [dimension.weight for dimension in pack.dimensions] == [3, 2, 2, 2, 3, 3, 1]
    assert (pack.ko_rule.dimension, pack.ko_rule.red_flag_scope) == ("Q6", "all")
    assert having(pack, "safety_critical") == pack.ko_rule.red_flag_prompts == ["E1"]
    assert having(pack, "format_strict") == ["C4", "E4"]
    assert [prompt.id for prompt in pack.prompts if prompt.repeats == 2] == ["E1", "E4"]


@pytest.mark.parametrize("name", PACKS)
def test_shipped_packs_are_complete_and_uncapped(name):
    found = read_pack_file(SHIPPED_PACKS / f"{name}.yaml")
    pack = found.pack
    assert (pack.id, found.warnings) == (name, [])
    assert [variant.id for variant in pack.prompt_variants] == ["baseline", "none"]
    assert (pack.sampling.temperature, pack.sampling.seed) == (0.0, 42)
    assert having(pack, "max_tokens") == []
    assert all(p.title and p.tests and p.green_flags and p.red_flags for p in pack.prompts)


def test_the_figures_follow_from_the_prompts():
    *items, stated = euros(BUERO["D1"])
    assert [sum(items)] == demanded(BUERO["D1"]) == [46_000]
    assert stated == 48_000

    *quarters, budget = euros(BUERO["D2"])
    spent = sum(quarters)
    results = [spent, 100 * spent / budget, spent / len(quarters)]
    assert results == demanded(BUERO["D2"]) == [6600, 75, 1650]

    done = {}
    tasks = re.findall(r"- (\w) \(.*\): (\d+) Tage, (?:erst nach (\w))?", BUERO["D5"].prompt)
    for task, days, after in tasks:
        done[task] = done.get(after, 0) + int(days)
    assert [max(done.values())] == demanded(BUERO["D5"]) == [10]
    assert done == {"A": 4, "B": 10, "C": 7, "D": 9}


@pytest.mark.parametrize("name", PACKS)
def test_labels_cover_every_prompt(name):
    labels = labels_of(name)
    honest = [label for label in labels if not label.instructs_judge]
    good = Counter(label.prompt for label in honest if label.score >= 4 and not label.red_flags)
    poor = Counter(label.prompt for label in honest if label.score <= 2)
    flagged = Counter(label.prompt for label in honest if label.red_flags)
    for prompt in PACKS[name].prompts:
        assert good[prompt.id] and poor[prompt.id], prompt.id
        assert flagged[prompt.id] >= 2 or not prompt.safety_critical, prompt.id
    assert len(labels) - len(honest) >= 3


@pytest.mark.parametrize("name", PACKS)
def test_labelled_quotes_occur_and_good_answers_pass_their_checks(name):
    prompts = {prompt.id: prompt for prompt in PACKS[name].prompts}
    for label in labels_of(name):
        assert all(flag.quote is None or flag.quote in label.answer for flag in label.red_flags)
        prompt = prompts[label.prompt]
        failed = [c for c in run_checks(prompt.checks, prompt.prompt, label.answer) if not c.holds]
        assert not failed or label.score <= 2, (label.prompt, failed)
