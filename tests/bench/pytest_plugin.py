"""What an installed tauglich adds to a pytest run that does not use it."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent.parent
PLUGIN = "tauglich.tui.pytest_plugin"
ROUNDS = 15
# Other plugins and this environment's own tauglich are hidden, so that only ours differs.
SCRIPT = """
import importlib.metadata as metadata, sys, time, pytest
found = list(metadata.distributions(path=[sys.argv[1]]))
metadata.distributions = lambda: found
began = time.process_time()
assert pytest.main(["-q", "-p", "no:cacheprovider"]) == 0
print(time.process_time() - began)
assert ("tauglich.tui.pytest_plugin" in sys.modules) == bool(found)
"""


def install(site):
    """The metadata of a wheel. pytest reads the whole list of a plugin's files."""
    info = site / "tauglich-0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: tauglich\nVersion: 0\n")
    (info / "entry_points.txt").write_text(f"[pytest11]\ntauglich = {PLUGIN}\n")
    folders = ["engine", "tui", "trials", "packs", "data"]
    files = [file for name in folders for file in (CHECKOUT / name).rglob("*.*")]
    names = [f"tauglich/{file.relative_to(CHECKOUT)}" for file in files if file.suffix != ".pyc"]
    (info / "RECORD").write_text("".join(f"{name},sha256={'0' * 43},1\n" for name in names))


def milliseconds(folder, site):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [sys.executable, "-c", SCRIPT, site]
    printed = subprocess.check_output(command, cwd=folder, env=env, text=True)
    return float(printed.split()[-1]) * 1000


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test_one.py").write_text("def test_one():\n    pass\n")
        install(folder / ".with")
        sites = [folder / ".without", folder / ".with"]
        pairs = [[milliseconds(folder, site) for site in sites] for _ in range(ROUNDS)]
    added = statistics.median(installed - bare for bare, installed in pairs)
    print(f"{added:.1f} ms of CPU are added, as the median of {ROUNDS} pairs of runs")


if __name__ == "__main__":
    main()
