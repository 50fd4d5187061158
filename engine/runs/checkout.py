"""Asks git which commit a folder is at. Whatever goes wrong, the answer is only unknown."""

import os
import subprocess
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tauglich.engine.records import Checkout

_STATUS_SECONDS = 1.0  # A tree that takes longer is not worth the wait.
_LOOK_UP_SECONDS = 5.0
# A build has a detached head, and its system names the branch: GitHub, GitLab, Buildkite, Jenkins.
_BRANCH_VARIABLES = (
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_COMMIT_REF_NAME",
    "BUILDKITE_BRANCH",
    "BRANCH_NAME",
)


def ask_for_checkout(folder: Path) -> Callable[[], Checkout | None]:
    """Git works meanwhile. Call the result to wait for it."""
    folder = folder.absolute()
    if not any(os.path.lexists(each / ".git") for each in (folder, *folder.parents)):
        return lambda: None
    thread = ThreadPoolExecutor(1)
    answer = thread.submit(read_checkout, folder)
    thread.shutdown(wait=False)
    return answer.result


def read_checkout(folder: Path, seconds: float = _STATUS_SECONDS) -> Checkout | None:
    # Untracked files do not count, or a build's own reports would make every tree dirty.
    options = "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=no"
    if (status := _git(folder, "status", *options, seconds=seconds)) is not None:
        lines = status.split("\n")
        heads = dict(line[2:].partition(" ")[::2] for line in lines if line.startswith("# "))
        commit, branch = heads.get("branch.oid"), heads.get("branch.head")
        dirty = any(not line.startswith("# ") for line in lines)
    else:
        commit, branch, dirty = (
            commit_of(folder, "HEAD"),
            _git(folder, "branch", "--show-current"),
            None,
        )
    if not (commit or branch):
        return None
    if branch in (None, "", "(detached)"):
        branch = _branch_of_build(os.environ)
    return Checkout(None if commit == "(initial)" else commit, branch, dirty)


def commit_of(folder: Path, revision: str) -> str | None:
    """The whole id behind a name such as `HEAD~1` or `v2.0`."""
    if revision.startswith("-") or not revision.isprintable():
        return None
    return _git(folder, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")


def _branch_of_build(env: Mapping[str, str]) -> str | None:
    # A fork's `main` is not ours. It goes by its pull request, as in `12/merge`.
    is_namesake = env.get("GITHUB_HEAD_REF") == env.get("GITHUB_BASE_REF")
    names = (env.get(variable, "") for variable in _BRANCH_VARIABLES[is_namesake:])
    return next((name for name in names if name and name.isprintable()), None)


def _git(folder: Path, *arguments: str, seconds: float = _LOOK_UP_SECONDS) -> str | None:
    # It takes no lock that would be in the user's way, and starts no file system monitor.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace").strip("\n")
