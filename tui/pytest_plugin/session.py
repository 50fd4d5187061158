"""Runs the selected trials as one stored run, before the first test."""

import contextlib
import fcntl
import json
import signal
import tempfile
import threading
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from msgspec.structs import replace

from tauglich.engine import paths
from tauglich.engine.api.running import carry_out, new_order
from tauglich.engine.errors import InputError, TauglichError
from tauglich.engine.exports.outcomes import Repeat, run_outcomes
from tauglich.engine.runs.orders import Accepted
from tauglich.engine.store.history import History
from tauglich.engine.text import counted, printable
from tauglich.tui.display.figures import money
from tauglich.tui.pytest_plugin.items import HOME, TrialFile, TrialItem

_SHARED = "tauglich_folder"


class TrialSession:
    def __init__(self, config: pytest.Config) -> None:
        self._config, option = config, config.option
        self._home = config.stash[HOME] = paths.home()
        self._worker_input: dict[str, str] | None = getattr(config, "workerinput", None)
        options = {
            "models": option.tauglich_model,
            "agent": option.tauglich_agent,
            "repeats": option.tauglich_repeats,
            "budget": option.tauglich_budget,
        }
        try:
            self._order = new_order((), options)
        except InputError as error:
            raise pytest.UsageError(f"tauglich: {error}") from None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> TrialFile | None:
        if file_path.name.endswith((".trials.yaml", ".trials.yml")):
            return TrialFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_SHARED] = self._shared_folder

    @cached_property
    def _shared_folder(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="tauglich-pytest-")
        self._config.add_cleanup(folder.cleanup)
        return folder.name

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """Outside any test, so that no test's time limit has to cover the whole run."""
        trials = [item for item in session.items if isinstance(item, TrialItem)]
        items = [item for item in trials if not item.get_closest_marker("skip")]
        if items and self._will_run_tests(session):
            try:
                self._hand_out(self._run_once(items), items)
            except TauglichError as error:
                if self._worker_input is None:
                    raise pytest.UsageError(printable(f"tauglich: {error}")) from None
                for item in items:
                    item.why_missing = str(error)
        return (yield)

    def _will_run_tests(self, session: pytest.Session) -> bool:
        option = self._config.option
        if option.collectonly or getattr(option, "setuponly", False):
            return False
        goes_on = option.continue_on_collection_errors or self._worker_input is not None
        return goes_on or not session.testsfailed

    def _run_once(self, items: Sequence[TrialItem]) -> str:
        """Each of xdist's workers collects every test, so the first to get here runs for all."""
        if self._worker_input is None:
            return self._run(items)
        folder = Path(self._worker_input[_SHARED])
        if not folder.is_dir():
            raise InputError("the workers of xdist must be on the machine that runs pytest")
        note = folder / "run.json"
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not note.exists():
                told = {"error": "the run was interrupted"}
                note.write_text(json.dumps(told))
                try:
                    told = {"run_id": self._run(items)}
                except TauglichError as error:
                    told = {"error": str(error)}
                note.write_text(json.dumps(told))
            told = json.loads(note.read_text())
        if "error" in told:
            raise InputError(told["error"])
        return str(told["run_id"])

    def _run(self, items: Sequence[TrialItem]) -> str:
        order = replace(self._order, selectors=[f"{item.path}:{item.name}" for item in items])
        with contextlib.chdir(self._config.invocation_params.dir), _interrupted_by_sigterm():
            return carry_out(order, self._home, self._announce)

    def _announce(self, accepted: Accepted) -> None:
        for warning in accepted.warnings:
            self._say(f"warning: {warning}")
        work = f"{counted(accepted.attempts, 'attempt')}, estimated cost {money(accepted.cost_usd)}"
        self._say(f"{work}. Watch: tauglich attach {accepted.run_id}")

    def _say(self, text: str) -> None:
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.write_line(printable(f"tauglich: {text}"))
            terminal.flush()

    def _hand_out(self, run_id: str, items: Sequence[TrialItem]) -> None:
        with History(self._home) as history:
            outcomes = run_outcomes(history, run_id)
        by_trial: defaultdict[tuple[str, str], list[Repeat]] = defaultdict(list)
        for each in outcomes.trials:
            by_trial[each.trial.suite, each.trial.case_id].append(each)
        run = outcomes.run
        for item in items:
            item.outcomes = by_trial[item.suite, item.name]
            item.user_properties.append(("tauglich_run", run_id))
            if run.state != "finished":
                why = f" because {run.reason}" if run.reason else ""
                item.why_missing = f"the run {run.state}{why}"
        self._say(f"run {run_id} {run.state}. Cost {money(run.cost_usd)}.")


@contextlib.contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """That is how a CI job is cancelled, and the run would else go on spending."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield
