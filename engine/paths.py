"""Where tauglich keeps its files, and where its shipped ones are."""

import os
from pathlib import Path

# Not resolved: an editable install links each file into a tree that has the installed layout.
PACKAGE_ROOT = Path(__file__).parent.parent
SHIPPED_DATA = PACKAGE_ROOT / "data"
SHIPPED_MEASUREMENTS = SHIPPED_DATA / "measurements"
SHIPPED_PACKS = PACKAGE_ROOT / "packs"
SHIPPED_TRIALS = PACKAGE_ROOT / "trials"


def built_in_tools() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED_TRIALS.glob("*/tool.py"))


def home() -> Path:
    """The folder that holds the history: `TAUGLICH_HOME`, or the user's data folder."""
    if chosen := os.environ.get("TAUGLICH_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("tauglich")


def private_folder(folder: Path) -> Path:
    """Create the folder and any missing parents, readable by this user alone."""
    if not folder.is_dir():
        private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
