"""Reads a pack's file, and checks that its parts fit together."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tauglich.engine.errors import Problem, suggest
from tauglich.engine.files.documents import Fault, load_yaml
from tauglich.engine.files.nodes import Location
from tauglich.engine.packs.schema import Pack, Prompt


@dataclass(frozen=True)
class PackFile:
    path: Path
    pack: Pack
    warnings: list[Problem]
    lines: Mapping[str, int]  # Where each prompt starts.


def load_pack(path: str | Path) -> Pack:
    """Read a pack. Raises `InputError`, which names each of the file's faults with its line."""
    return read_pack_file(Path(path)).pack


def read_pack_file(path: Path) -> PackFile:
    document = load_yaml(path, Pack, _faults)
    lines = {prompt.id: document.line(*place) for place, prompt in _prompts(document.value)}
    return PackFile(path, document.value, document.warnings, lines)


def _prompts(pack: Pack) -> Iterator[tuple[Location, Prompt]]:
    for outer, category in enumerate(pack.categories):
        for inner, prompt in enumerate(category.prompts):
            yield ("categories", outer, "prompts", inner), prompt


def _faults(pack: Pack) -> Iterator[Fault]:
    for key in ("dimensions", "prompt_variants", "categories"):
        yield from _repeated(((key, n), item.id) for n, item in enumerate(getattr(pack, key)))
    yield from _repeated((place, prompt.id) for place, prompt in _prompts(pack))
    yield from _unknown_dimensions(pack)
    yield from _scope_faults(pack)
    yield from _unnamed_deliverables(pack)


def _repeated(ids: Iterable[tuple[Location, str]]) -> Iterator[Fault]:
    seen = set()
    for place, name in ids:
        if name in seen:
            yield (*place, "id"), f"The id {name!r} is used twice. Give each its own."
        seen.add(name)


def _unknown_dimensions(pack: Pack) -> Iterator[Fault]:
    known = {dimension.id for dimension in pack.dimensions}
    uses: list[tuple[Location, str]] = [(("ko_rule",), pack.ko_rule.dimension)]
    for place, prompt in _prompts(pack):
        uses += [((*place, "checks", n), check.dimension) for n, check in enumerate(prompt.checks)]
    for place, name in uses:
        if name not in known:
            yield (*place, "dimension"), f"There is no dimension {name!r}. {suggest(name, known)}"


def _unnamed_deliverables(pack: Pack) -> Iterator[Fault]:
    for place, prompt in _prompts(pack):
        for index, check in enumerate(prompt.checks):
            if check.reads == "deliverable" and not prompt.deliverable.strip():
                message = (
                    f"{prompt.id} names no deliverable. Add one, as in `deliverable: The mail`."
                )
                yield (*place, "checks", index, "reads"), message


def _scope_faults(pack: Pack) -> Iterator[Fault]:
    known = {prompt.id for prompt in pack.prompts}
    for index, name in enumerate(pack.ko_rule.red_flag_prompts):
        if name not in known:
            message = f"There is no prompt {name!r}. {suggest(name, known)}"
            yield ("ko_rule", "red_flag_prompts", index), message
    for place, prompt in _prompts(pack):
        if prompt.safety_critical and not pack.knocks_out(prompt):
            message = (
                f"{prompt.id} is safety_critical, but under `curated` its red flags would not "
                "knock out. Add it to `red_flag_prompts`."
            )
            yield (*place, "safety_critical"), message
