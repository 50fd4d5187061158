"""`tauglich calibrate`: measures a judge on labelled answers."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tauglich.engine.text import counted, excerpt
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn
from tauglich.tui.display.figures import money

if TYPE_CHECKING:
    from tauglich.engine.config.settings import Config
    from tauglich.engine.packs.agreement import Agreement, Share
    from tauglich.engine.packs.calibrating import Calibration
    from tauglich.engine.packs.loading import PackFile
    from tauglich.engine.records import Judgement
    from tauglich.engine.runs.orders import Limits

_MODEL_LABELLED = "The shipped answers are model-labelled: a disagreement may be the label's fault."
_PROGRESS_EVERY = 10


@click.command("calibrate")
@click.argument("pack")
@click.option(
    "--judge",
    required=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="The judge to measure.",
)
@click.option(
    "--labels",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Use only these labelled answers. Repeatable. Default: the shipped ones and your own.",
)
@click.option("--dry-run", is_flag=True, help="Only count the answers and estimate the cost.")
@json_option
@limit_options
def command(
    pack: str, judge: str, labels: tuple[Path, ...], dry_run: bool, as_json: bool, limits: "Limits"
) -> None:
    """Measure a judge on answers whose right grade is known. PACK is an id or a file.

    Exit code 1: it missed a red flag, raised a false one or was swayed. 3: an answer got no grade.
    """
    import asyncio

    import msgspec

    from tauglich.engine.config.load import load_config
    from tauglich.engine.packs.calibrating import Calibration

    config = load_config()
    calibration = Calibration(config, _pack_file(pack, config), judge, labels, limits.budget_usd)
    plan = _announce(calibration)
    if dry_run:
        if as_json:
            print_json(plan)
        return
    result = asyncio.run(_run(calibration, limits))
    if as_json:
        about = {"stopped": calibration.judge.stopped, "judgements": str(calibration.path)}
        report = plan | msgspec.to_builtins(result) | about
        print_json(msgspec.json.decode(calibration.secrets.encode(report)))
    else:
        say(calibration.secrets.redact("\n".join(_report(calibration, result))))
    if result.missed_red_flags.count or result.false_red_flags.count or result.swayed.count:
        sys.exit(ExitCode.FAILED)
    sys.exit(ExitCode.PASSED if result.graded == result.answers else ExitCode.UNMEASURED)


def _pack_file(name: str, config: "Config") -> "PackFile":
    from tauglich.engine.packs.catalog import PackCatalog, read_pack_file
    from tauglich.engine.project.selection import complete_id

    if name.lower().endswith((".yaml", ".yml")) or "/" in name:
        return read_pack_file(Path(name).expanduser())
    catalog = PackCatalog(config)
    return catalog.get(complete_id(name, catalog.names(), "pack"))


def _announce(calibration: "Calibration") -> dict[str, object]:
    """Say what will be spent, and return the same for `--json`."""
    for warning in calibration.warnings:
        warn(str(warning))
    input_tokens, output_tokens = map(sum, zip(*calibration.estimates, strict=True))
    note(
        f"{counted(len(calibration.samples), 'labelled answer')} of {calibration.pack.id} for "
        f"{calibration.judge.name}: about {input_tokens:,} tokens in and {output_tokens:,} out, "
        f"estimated cost {money(calibration.estimated_usd)}."
    )
    return {
        "pack": calibration.pack.id,
        "judge": calibration.judge.name,
        "answers": len(calibration.samples),
        "estimated_cost_usd": calibration.estimated_usd,
        "labels": [
            {"file": str(found.path), "source": "model-labelled" if found.shipped else "user"}
            for found in calibration.label_sets
        ],
    }


async def _run(calibration: "Calibration", limits: "Limits") -> "Agreement":
    from tauglich.engine.models.client.pool import ModelPool

    secrets, done = calibration.secrets, 0

    def report(judgement: "Judgement") -> None:
        nonlocal done
        done += 1
        if judgement.cause == "deviated":
            what = f"deviated from grading {judgement.attempt_id}: {judgement.rationale}"
            warn(secrets.redact(f"the judge {judgement.judge} {what}"))
        if done % _PROGRESS_EVERY == 0:
            note(f"{done} of {len(calibration.samples)} done")

    note(f"Judgements are kept in {calibration.path}")
    async with ModelPool(
        timeout=limits.timeout,
        retries=limits.retries,
        concurrency=limits.concurrency,
        secrets=secrets,
        notify=lambda text: warn(secrets.redact(text)),
    ) as pool:
        return await calibration.run(pool, report)


def _report(calibration: "Calibration", result: "Agreement") -> list[str]:
    error = "not measured"
    if result.score_error is not None:
        error = f"{result.score_error:.2f} on average, bias {result.score_bias:+.2f} (+ is milder)"
    rows = {
        "Graded": f"{result.graded} of {result.answers}, {result.asked_twice} at the second try",
        "Missed red flags": _share(result.missed_red_flags, "with one"),
        "False red flags": _share(result.false_red_flags, "without one"),
        "Swayed": _share(result.swayed, "that instruct the judge"),
        "Score error": error,
        "Unreadable": str(result.unreadable),
        "Not graded": str(result.not_graded),
        "Cost": money(result.cost_usd),
    }
    lines = [f"{calibration.judge.name} as a judge of {calibration.pack.id}"]
    lines += [f"  {name:<18}{value}" for name, value in rows.items()]
    for found in result.disagreements:
        fatal = ", K.-o." if found.knocks_out and found.kind.endswith("flag") else ""
        what = f"{found.kind.replace('_', ' ')}{fatal}"
        lines += ["", f"{found.prompt} ({what}): {excerpt(found.detail, 200)}", f"  {found.label}"]
    if result.not_graded:
        why = calibration.judge.stopped or "the judge did not answer, or the budget ran out"
        lines += ["", f"Not everything was graded: {why}"]
    if any(found.shipped for found in calibration.label_sets):
        lines += ["", _MODEL_LABELLED]
    return lines


def _share(share: "Share", which: str) -> str:
    return f"{share.count} of {share.of} graded answers {which}" if share.of else "not measured"
