from pathlib import Path

import pytest

from tauglich.engine.records import Checkout
from tauglich.engine.runs.checkout import ask_for_checkout, commit_of, read_checkout
from tests.support.projects import write
from tests.support.repositories import commit, git


def here():
    return ask_for_checkout(Path())()


def test_from_no_repository_to_a_dirty_tree():
    assert here() is None
    git("init", "-b", "trunk")
    assert here() == Checkout(None, "trunk", False)
    write("a", "one")
    first = commit()
    write("untracked", "")
    assert here() == Checkout(first, "trunk", False)
    write("a", "two")
    assert here() == Checkout(first, "trunk", True)
    assert [commit_of(Path(), name) for name in ("HEAD", "--all", "a\0")] == [first, None, None]


@pytest.mark.parametrize(
    ("env", "branch"),
    [
        ({}, None),
        (
            {"GITHUB_HEAD_REF": "fix", "GITHUB_BASE_REF": "main", "GITHUB_REF_NAME": "7/merge"},
            "fix",
        ),
        (
            {"GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main", "GITHUB_REF_NAME": "7/merge"},
            "7/merge",
        ),
        ({"CI_COMMIT_REF_NAME": "fix"}, "fix"),
    ],
)
def test_a_detached_head_takes_the_branch_of_the_build(monkeypatch, env, branch):
    git("init")
    first = commit()
    git("checkout", "--detach")
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert here() == Checkout(first, branch, False)


def test_a_slow_tree_a_broken_repository_and_no_git_are_only_unknown(monkeypatch):
    git("init", "-b", "trunk")
    first = commit()
    assert read_checkout(Path(), seconds=0) == Checkout(first, "trunk", None)
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert here() is None
    write(".git/HEAD", "nonsense")
    assert here() is None
