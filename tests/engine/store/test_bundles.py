import json
import zipfile

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.store import layout
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tests.support.histories import SyntheticRun


@pytest.fixture
def there(tmp_path):
    return tmp_path / "there"


@pytest.fixture
def run(there):
    run = SyntheticRun(there)
    run.trial("m", "db", "a", "pass")
    return run


def bundle(there, name="runs.zip"):
    write_bundle(there, sorted(layout.run_ids(there)), there / name)
    return there / name


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*.jsonl")}


def test_importing_twice_changes_nothing(home, history, there, run):
    layout.set_excluded(there, run.run_id, True)
    assert import_bundle(home, bundle(there)).added == [run.run_id]
    before = contents(home)
    assert import_bundle(home, bundle(there)).unchanged == [run.run_id]
    assert contents(home) == before
    assert history.attempt(history.attempts()[0].attempt_id).transcript
    assert history.run(run.run_id).excluded
    assert not any(path.stat().st_mode & 0o077 for path in home.rglob("*"))


def test_a_longer_copy_extends_a_run_and_a_shorter_one_does_not(home, history, there, run):
    shorter = bundle(there, "shorter.zip")
    import_bundle(home, shorter)
    assert history.count_attempts() == 1
    (later,) = run.trial("m", "db", "b", "fail")
    assert import_bundle(home, bundle(there)).extended == [run.run_id]
    assert import_bundle(home, shorter).unchanged == [run.run_id]
    assert history.count_attempts() == 2
    assert history.attempt(later.attempt_id).transcript


def test_a_diverging_run_refuses_the_whole_bundle(home, there, run):
    import_bundle(home, bundle(there))
    run.end()
    SyntheticRun(there)
    run.folder = layout.run_folder(home, run.run_id)
    run.end("stopped")
    before = contents(home)
    with pytest.raises(InputError, match="went on differently"):
        import_bundle(home, bundle(there))
    assert contents(home) == before


def test_a_damaged_bundle_is_refused_or_the_damage_is_harmless(tmp_path, there, run):
    sound, expected = bundle(there).read_bytes(), sorted(contents(there).values())
    for position in range(0, len(sound), 7):
        flipped = sound[:position] + bytes([sound[position] ^ 0x55]) + sound[position + 1 :]
        for name, damaged in [("cut", sound[:position]), ("flipped", flipped)]:
            home = tmp_path / f"{name}-{position}"
            (there / "damaged.zip").write_bytes(damaged)
            try:
                import_bundle(home, there / "damaged.zip")
            except InputError:
                assert list(layout.runs_folder(home).iterdir()) == []
            else:
                assert sorted(contents(home).values()) == expected


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        members = dict(change(name, old.read(name).decode()) for name in old.namelist())
    with zipfile.ZipFile(path, "w") as new:
        for name, text in members.items():
            new.writestr(name, text)
    return path


def test_an_edited_verdict_fails_its_checksum(home, there, run):
    edited = rewritten(bundle(there), lambda name, text: (name, text.replace('"pass"', '"fail"')))
    with pytest.raises(InputError, match="checksum"):
        import_bundle(home, edited)


def test_a_run_id_cannot_name_another_place(home, there, run):
    def move(name, text):
        return name.replace(run.run_id, "../../../out"), text.replace(run.run_id, "../../../out")

    with pytest.raises(InputError, match="damaged"):
        import_bundle(home, rewritten(bundle(there), move))
    assert list(home.parent.iterdir()) == [home]


@pytest.mark.parametrize(("size", "message"), [(10, "wrong length"), (2**60, "unpacks to")])
def test_a_bundle_cannot_unpack_without_bounds(home, there, run, size, message):
    def resize(name, text):
        if name != "manifest.json":
            return name, text
        manifest = json.loads(text)
        manifest["runs"][run.run_id]["files"]["journal.jsonl"]["size"] = size
        return name, json.dumps(manifest)

    with pytest.raises(InputError, match=message):
        import_bundle(home, rewritten(bundle(there), resize))
