"""Mutates what mutmut does not reach: SQL, and the numbers at the top of a Python module."""

import contextlib
import io
import multiprocessing
import os
import re
import sys

import pytest

from tests.mutation.scratch import ENGINE, PYTEST_OPTIONS, Outcome, tests_of

_SQL_SWAPS = {
    "<=": ["<", ">"],
    ">=": [">", "<"],
    "<": ["<=", ">="],
    ">": [">=", "<="],
    "=": ["<>"],
    "<>": ["="],
    "-": ["+"],
    "/": ["*"],
    "AND": ["OR"],
    "OR": ["AND"],
    "NOT": [""],
    "DISTINCT FROM": ["NOT DISTINCT FROM"],
    "DESC": ["ASC"],
    "LEFT JOIN": ["JOIN"],
    "true": ["false"],
    "false": ["true"],
    "bool_and": ["bool_or"],
    "bool_or": ["bool_and"],
    "min": ["max"],
    "max": ["min"],
    "max_by": ["min_by"],
    "greatest": ["least"],
    "avg": ["min", "max"],
    "sum": ["max"],
    "WHERE": ["WHERE true OR"],
}
# Strings and comments are matched too, so that nothing inside them is.
_SQL_TOKEN = re.compile(r"'[^']*'|--.*|DISTINCT FROM|LEFT JOIN|\w+|[<>]=|<>|\S")
_CONSTANT = re.compile(r"\w+ = ([\d_]+)$")


def mutate_lines(target, folder):
    if not _tests_pass(target, folder):
        sys.exit(f"The tests fail without any mutation: {' '.join(tests_of(target))}")
    count, survivors = 0, []
    for name, only in target.sources.items():
        path = folder / ENGINE / name
        original = path.read_text(encoding="utf-8")
        for line, mutant in _mutants(original, only, _sql if name.endswith(".sql") else _constant):
            count += 1
            path.write_text(mutant, encoding="utf-8")
            if _tests_pass(target, folder):
                survivors.append(f"{path.name}: {' '.join(line.split())}")
        path.write_text(original, encoding="utf-8")
    return Outcome(count, survivors)


def _mutants(text, only, changes):
    lines = text.splitlines()
    for word in only:
        if word not in text:
            sys.exit(f"{word!r} is no longer in its file. Update tests/mutation/targets.py.")
    for number, line in enumerate(lines):
        if not only or any(word in line for word in only):
            for changed in changes(line):
                yield changed, "\n".join([*lines[:number], changed, *lines[number + 1 :]])


def _sql(line):
    for token in _SQL_TOKEN.finditer(line):
        word = token[0]
        for other in [str(int(word) + 1)] if word.isdecimal() else _SQL_SWAPS.get(word, []):
            yield line[: token.start()] + other + line[token.end() :]


def _constant(line):
    if found := _CONSTANT.match(line):
        for step in (-1, 1):
            yield f"{line[: found.start(1)]}{int(found[1]) + step}"


def _tests_pass(target, folder):
    """Each run is a new process, forked from one that has the slow libraries loaded."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["duckdb", "httpx", "hypothesis", "pydantic.main", "pytest"])
    process = context.Process(target=_run_tests, args=(tests_of(target), folder))
    process.start()
    process.join()
    if process.exitcode not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        sys.exit(f"pytest ended with code {process.exitcode}.")
    return process.exitcode == pytest.ExitCode.OK


def _run_tests(tests, folder):
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Two mutants can have the same size and time.
    with contextlib.redirect_stdout(io.StringIO()):
        sys.exit(int(pytest.main([*PYTEST_OPTIONS, *tests])))
