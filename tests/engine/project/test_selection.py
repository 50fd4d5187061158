from pathlib import Path

from msgspec.structs import replace

from tauglich.engine.config.load import load_config
from tauglich.engine.project.selection import Library
from tests.support.projects import write


async def test_a_built_in_trial_is_todays_although_an_older_installation_is_still_there():
    [case] = await Library(load_config()).select(["webfetch:read-a-page"])
    older = Path("old/tauglich/trials/webfetch/trials.yaml").absolute()
    write(older, Path(case.info.file).read_text().replace("in digits", ""))
    was = replace(case.info, file=str(older))
    assert (await Library(load_config()).as_now([was]))[was].info == case.info
