"""Follows a calibration to its end, and says how far the judge agreed with the labels."""

from pathlib import Path

import msgspec

from tauglich.engine import paths
from tauglich.engine.errors import StorageError
from tauglich.engine.packs.agreement import Agreement, Share
from tauglich.engine.records import AnyRecord, Judgement
from tauglich.engine.runs.calibration import Calibration
from tauglich.engine.runs.earlier_run import EarlierRun, read_earlier_run
from tauglich.engine.store.layout import is_running, run_folder
from tauglich.engine.text import counted, excerpt
from tauglich.tui.cli.following import Follower
from tauglich.tui.cli.output import ExitCode, note, print_json, say
from tauglich.tui.display.figures import money

_MODEL_LABELLED = "The shipped answers are model-labelled: a disagreement may be the label's fault."
_PROGRESS_EVERY = 10


class _Progress(Follower):
    done = 0

    def _report(self, record: AnyRecord) -> None:
        super()._report(record)
        if isinstance(record, Judgement):
            self.done += 1
            if self.done % _PROGRESS_EVERY == 0:
                note(f"{self.done} done")


def watch_calibration(
    run_id: str,
    offset: int,
    own: bool,
    as_json: bool,
    calibration: Calibration | None = None,
    estimated_usd: float | None = None,
) -> ExitCode:
    follower, folder = (
        _Progress(paths.home(), run_id, offset, True),
        run_folder(paths.home(), run_id),
    )
    with follower.stopping_on_signals(own):
        note(f"Judgements are kept in {folder}")
        follower.follow()
    run = read_earlier_run(folder)
    calibration = calibration or Calibration.unchanged(run.started)
    judge, result = run.started.judges[0], calibration.agreement(run)
    stopped = next((text for text in run.warnings if text.startswith(f"the judge {judge} ")), None)
    if as_json:
        more = {"run_id": run_id, "stopped": stopped, "judgements": _judgements_file(folder, run)}
        print_json(about(calibration, judge, estimated_usd) | msgspec.to_builtins(result) | more)
    else:
        say("\n".join(_report(calibration, judge, result, stopped)))
    if is_running(folder):
        note(f"It goes on. Watch it again with: tauglich attach {run_id}")
    elif result.not_graded:
        note(f"Grade the rest with: tauglich resume {run_id}")
    return ExitCode.INTERRUPTED if follower.interrupted else result.exit_code


def about(calibration: Calibration, judge: str, estimated_usd: float | None) -> dict[str, object]:
    return {
        "pack": calibration.pack_id,
        "prompts": calibration.files.prompts or None,
        "judge": judge,
        "answers": len(calibration.samples),
        "estimated_cost_usd": estimated_usd,
        "labels": [
            {"file": str(found.path), "source": "model-labelled" if found.shipped else "user"}
            for found in calibration.label_sets
        ]
        + [{"file": file, "source": "grade"} for file in calibration.files.grades],
    }


def _judgements_file(folder: Path, run: EarlierRun) -> str:
    """For scripts: the journal's judgements alone, one for each label."""
    path = folder / "judgements.jsonl"
    try:
        path.touch(mode=0o600)
        path.write_bytes(msgspec.json.Encoder().encode_lines(run.judgements.values()))
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}. Make room.") from None
    return str(path)


def _report(
    calibration: Calibration, judge: str, result: Agreement, stopped: str | None
) -> list[str]:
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
    some = f" ({', '.join(prompts)})" if (prompts := calibration.files.prompts) else ""
    lines = [f"{judge} as a judge of {calibration.pack_id}{some}"]
    lines += [f"  {name:<18}{value}" for name, value in rows.items()]
    for found in result.disagreements:
        fatal = ", K.-o." if found.knocks_out and found.kind.endswith("flag") else ""
        what = f"{found.kind.replace('_', ' ')}{fatal}"
        lines += ["", f"{found.prompt} ({what}): {excerpt(found.detail, 200)}", f"  {found.label}"]
    if result.not_graded:
        why = stopped or "the judge did not answer, the budget ran out, or it was stopped"
        lines += ["", f"Not everything was graded: {why}"]
    if calibration.graded:
        lines += [
            "",
            f"The labels include {counted(calibration.graded, 'grade')} from tauglich grade.",
        ]
    if any(found.shipped for found in calibration.label_sets):
        lines += ["", _MODEL_LABELLED]
    return lines


def _share(share: Share, which: str) -> str:
    return f"{share.count} of {share.of} graded answers {which}" if share.of else "not measured"
