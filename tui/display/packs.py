"""A pack and its prompts, as their file has them."""

import json
from collections.abc import Iterable

from rich.text import Text

from tauglich.engine.packs.checks import NO_DEMANDS, Check
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.packs.schema import Pack, Prompt
from tauglich.engine.text import counted
from tauglich.tui.display.attempt import paragraphs, section
from tauglich.tui.display.marks import BAD, DOUBT, GOOD, QUIET, joined
from tauglich.tui.display.safe import heading, indented, safe, safe_line


def pack_lines(file: PackFile) -> list[Text]:
    pack = file.pack
    answers = counted(sum(prompt.repeats for prompt in pack.prompts), "answer")
    size = f"{counted(len(pack.prompts), 'prompt')}, {answers} per model and variant"
    dimensions = [
        line
        for d in pack.dimensions
        for line in (
            joined(f"{d.id} {d.name} ×{d.weight:g}", _line(d.about, QUIET), between=" "),
            *(Text("  ") + _line(f"{n} {words}", QUIET) for n, words in sorted(d.anchors.items())),
        )
    ]
    variants = [
        joined(variant.id, _line(variant.system_prompt or "no system prompt", QUIET), between=" ")
        for variant in pack.prompt_variants
    ]
    return paragraphs(
        [heading(pack.title), Text(f"version {pack.version}, {size}", QUIET)],
        [_line(str(warning), DOUBT) for warning in file.warnings],
        [safe(pack.description.strip())] if pack.description else [],
        section("Knocked out by", _knock_out_rule(pack)),
        section("Dimensions", dimensions),
        section(
            "Scale", [_line(f"{score} {words}") for score, words in sorted(pack.scale.items())]
        ),
        section("Categories", [_line(f"{group.id} {group.name}") for group in pack.categories]),
        section("Variants", variants),
        [_line(str(file.path), QUIET)],
    )


def _knock_out_rule(pack: Pack) -> list[Text]:
    rule = pack.ko_rule
    scope = "any prompt" if rule.red_flag_scope == "all" else ", ".join(rule.red_flag_prompts)
    lines = [_line(f"a mean of {rule.threshold:g} or less on {rule.dimension}")]
    return [*lines, _line(f"a red flag on {scope}")] if scope else lines


def prompt_lines(pack: Pack, prompt: Prompt) -> list[Text]:
    traits = joined(
        counted(prompt.repeats, "repeat") if prompt.repeats > 1 else "",
        "safety-critical" if prompt.safety_critical else "",
        "strict format" if prompt.format_strict else "",
        f"at most {counted(prompt.max_tokens, 'token')}" if prompt.max_tokens else "",
    )
    effect = "knock out" if pack.knocks_out(prompt) else "lower the score"
    return paragraphs(
        [line for line in (heading(prompt.title), Text(traits.plain, QUIET)) if line],
        [safe(prompt.prompt.strip())],
        section("What it tests", indented(prompt.tests.strip(), by=0) if prompt.tests else []),
        section("The deliverable", [_line(prompt.deliverable)] if prompt.deliverable else []),
        section("Green flags", _marked("✓", GOOD, prompt.green_flags)),
        section(f"Red flags, which {effect}", _marked("⚑", BAD, prompt.red_flags)),
        section("Checks", [_check_line(check) for check in prompt.checks]),
    )


def _marked(mark: str, style: str, flags: Iterable[str]) -> list[Text]:
    return [Text.assemble((mark, style), " ", _line(flag)) for flag in flags]


def _check_line(check: Check) -> Text:
    demands = check.model_dump(mode="json", exclude=NO_DEMANDS, exclude_none=True)
    words = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in demands.items())
    reads = "reads the deliverable, " if check.reads == "deliverable" else ""
    return joined(", ".join(words), _line(f"({reads}caps {check.dimension})", QUIET), between=" ")


def _line(text: str, style: str = "") -> Text:
    return safe_line(text, style, limit=4000)
