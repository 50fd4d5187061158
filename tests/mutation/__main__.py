"""Mutation tests of the rules that give verdicts. Name targets to run only those."""

import os
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.mutation.functions import mutate_functions
from tests.mutation.lines import mutate_lines
from tests.mutation.scratch import copy_project
from tests.mutation.targets import TARGETS

EQUIVALENT = Path(__file__).with_name("equivalent.toml")


def check(name):
    """Whether the survivors are exactly those listed as equivalent."""
    with tempfile.TemporaryDirectory(prefix="tauglich-mutation-") as scratch:
        folder = Path(scratch)
        copy_project(folder)
        outcomes = [mutate(TARGETS[name], folder) for mutate in (mutate_lines, mutate_functions)]
    mutants = sum(outcome.mutants for outcome in outcomes)
    survivors = [survivor for outcome in outcomes for survivor in outcome.survivors]
    groups = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8")).get(name, [])
    listed = [mutant for group in groups for mutant in group["mutants"]]
    faults = [f"survived: {one}" for one in survivors if one not in listed]
    equivalent = len(survivors) - len(faults)
    faults += [f"listed, but no survivor: {one}" for one in listed if one not in survivors]
    summary = f"{mutants} mutants, {mutants - len(survivors)} killed, {equivalent} equivalent"
    print(f"{name}: {summary}", *faults, sep="\n  ", flush=True)
    return not faults


def main(names):
    if unknown := set(names) - set(TARGETS):
        sys.exit(f"There is no target {min(unknown)!r}. Choose from {', '.join(TARGETS)}.")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    results = [check(name) for name in names or TARGETS]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
