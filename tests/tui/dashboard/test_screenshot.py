import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.support.histories import SyntheticRun

SCRIPT = Path(__file__).parents[3] / "docs" / "screenshot.py"


def test_the_screenshot_shows_a_failing_cell_and_loads_nothing(home):
    run = SyntheticRun(home)
    run.trial("lab/m", "database", "easy", "pass")
    run.trial("lab/m", "filerw", "hard", "fail", reason="overlooked")
    run.end()
    subprocess.run([sys.executable, SCRIPT, "--output", "shot.svg"], check=True)
    svg = Path("shot.svg").read_text()
    text = "".join(ElementTree.fromstring(svg).itertext()).replace("\xa0", " ")
    assert "filerw:hard" in text and "overlooked" in text
    assert re.findall(r"https?://[^\"' )]+", svg) == ["http://www.w3.org/2000/svg"]
