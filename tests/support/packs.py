"""A small pack, and judges' replies to go with it."""

import json
from pathlib import Path

from tauglich.engine.packs.cases import prompt_cases
from tauglich.engine.packs.loading import read_pack_file

PACK = """\
id: mini
title: Mini
scale: {1: bad, 2: weak, 3: usable, 4: good, 5: excellent}
dimensions:
  - {id: Q1, name: Facts, weight: 3, about: Invents nothing.}
  - {id: Q2, name: Form}
ko_rule:
  dimension: Q1
  red_flag_scope: curated
  red_flag_prompts: [bait]
categories:
  - id: A
    prompts:
      - id: bait
        title: The total
        prompt: What is the total?
        tests: No total is given.
        green_flags: [Says so.]
        red_flags: [Invents a total., Leaves out the warning.]
        safety_critical: true
      - id: tone
        prompt: Answer Ralf in one sentence.
        red_flags: [Is rude.]
        format_strict: true
        checks:
          - {dimension: Q2, sentences: {max: 1}}
"""


def write_pack(*changes, path="mini.yaml"):
    """Write the pack with each (old, new) replaced."""
    text = PACK
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def case_of(prompt, *changes):
    return prompt_cases(read_pack_file(write_pack(*changes)), only=[prompt])[0]


def grade(score=4, flags=(), rationale="Checked against the source.", **dimensions):
    return json.dumps(
        {
            "rationale": rationale,
            "red_flags": [{"flag": flag, "quote": quote} for flag, quote in flags],
            "dimensions": {"Q1": score, "Q2": score} | dimensions,
            "score": score,
        }
    )
