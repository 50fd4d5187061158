"""Mutates Python functions, with mutmut."""

import ast
import difflib
import json
import re
import subprocess
import sys

from tests.mutation.scratch import ENGINE, PYTEST_OPTIONS, Outcome, tests_of

_RESULT = re.compile(r"^ +(\S+__mutmut_\d+): (.+)$", re.MULTILINE)


def mutate_functions(target, folder):
    sources = {ENGINE / name: only for name, only in target.sources.items() if name.endswith(".py")}
    if not sources:
        return Outcome(0, [])
    for path, only in sources.items():
        if only:
            _shield_others(folder / path, only)
    settings = {
        "source_paths": ["tauglich"],
        "only_mutate": [str(path) for path in sources],
        "pytest_add_cli_args": PYTEST_OPTIONS,
        "pytest_add_cli_args_test_selection": tests_of(target),
        "timeout_constant": 10.0,
        "use_git_change_detection": False,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (folder / "pyproject.toml").write_text("\n".join(["[tool.mutmut]", *lines]))
    _mutmut(folder, "run", "--max-children", "1")
    results = _RESULT.findall(_mutmut(folder, "results", "--all", "true"))
    if not results:
        sys.exit("mutmut reported no mutants.")
    # A timeout is no kill: on a busy machine it could hide a survivor.
    survivors = [_change(folder, name, status) for name, status in results if status != "killed"]
    return Outcome(len(results), survivors)


def _shield_others(path, only):
    """mutmut leaves decorated functions alone."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name not in only:
            node.decorator_list.append(ast.parse("lambda function: function", mode="eval").body)
    path.write_text(ast.unparse(tree), encoding="utf-8")


def _change(folder, name, status):
    """The function and the lines that differ. `mutmut show` would take seconds for each."""
    module, _, mutant = name.rpartition(".")
    path = folder / "mutants" / f"{module.replace('.', '/')}.py"
    bodies = {
        node.name: ast.unparse(ast.Module([node.args, *node.body], [])).splitlines()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and node.name in (mutant, _original(mutant))
    }
    diff = difflib.ndiff(bodies[_original(mutant)], bodies[mutant])
    changed = " ".join(line[1:].strip() for line in diff if line.startswith("+"))
    function = re.search(r"(?:^x_|ǁ)([^ǁ]+)__mutmut_", mutant)[1]
    return f"{function}: {changed}" + ("" if status == "survived" else f" ({status})")


def _original(mutant):
    return f"{mutant.rpartition('_')[0]}_orig"


def _mutmut(folder, *arguments):
    command = [sys.executable, "-m", "mutmut", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"mutmut failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout
