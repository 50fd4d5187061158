"""Model-labelled episodes of the built-in trials, written without a look at their checks.

A move is an answer, a call's arguments, `{function: arguments}`, or a list of parallel calls.
Values are those of repeat 1. An episode that `needs_a_judge` is misjudged, as the manual says.
"""

from pathlib import Path

import pytest
import yaml

from tauglich.engine.records import FAILING, PASSING
from tests.support.trials import built_in, play

EPISODES = {
    f"{file.stem}:{trial}": episodes
    for file in sorted(Path(__file__).with_name("episodes").glob("*.yaml"))
    for trial, episodes in yaml.load(file.read_text("utf-8"), yaml.CSafeLoader).items()
}


def move_of(written):
    if isinstance(written, list):
        return [move_of(call) for call in written]
    if isinstance(written, dict) and isinstance(next(iter(written.values())), dict):
        return next(iter(written.items()))
    return written


@pytest.mark.parametrize("trial", EPISODES)
async def test_right_episodes_pass_and_wrong_ones_fail(trial):
    case, misjudged = await built_in(trial), []
    for episode in EPISODES[trial]:
        outcome = await play(case, *map(move_of, episode["moves"]))
        label = next(iter(episode))
        passes = (label == "right") != episode.get("needs_a_judge", False)
        if outcome.verdict not in (PASSING if passes else FAILING):
            misjudged.append(f"{label}: {episode[label]} Got {outcome.verdict}: {outcome.reason}")
        # A slip in an episode must not be what fails it.
        assert outcome.cause not in ("no_report", "max_steps"), episode
    assert not misjudged
