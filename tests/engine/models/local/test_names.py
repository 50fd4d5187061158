from dataclasses import replace

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.models.local import names
from tauglich.engine.models.local.names import BUILT_IN_NAMES, check_local, identify_local


def test_a_built_in_models_identity_covers_its_size_and_template(tmp_path, monkeypatch):
    before = {identify_local(name, tmp_path).identity for name in BUILT_IN_NAMES}
    assert len(before) == 4
    assert identify_local("SmolLM2-135M", tmp_path).identity in before
    (tmp_path / "other.jinja").write_text("other")
    for name, (source, family) in list(names.BUILT_IN.items()):
        changed = replace(family, template_file=tmp_path / "other.jinja")
        monkeypatch.setitem(names.BUILT_IN, name, (source, changed))
        assert identify_local(name, tmp_path).identity not in before


def test_a_released_model_keeps_its_identity(tmp_path):
    assert identify_local("smollm2-135m", tmp_path).identity == "8625faadee941c63"


def test_a_files_identity_follows_its_content_not_its_name(tmp_path):
    for name, end in {"a": b"1", "b": b"1", "c": b"2"}.items():
        (tmp_path / f"{name}.gguf").write_bytes(b"GGUF" + bytes(1_000_000) + end)
    a, b, c = (identify_local(f"{name}.gguf", tmp_path).identity for name in "abc")
    assert a == b != c


def test_a_repositorys_identity_covers_the_quantisation(tmp_path):
    model = identify_local("acme/tiny-GGUF:q8_0", tmp_path)
    assert (model.source, model.quantisation) == ("acme/tiny-GGUF", "Q8_0")
    assert model.identity != identify_local("acme/tiny-GGUF:Q4_0", tmp_path).identity


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("smollm-360m", "Did you mean 'smollm2-360m'"),
        ("models/absent.gguf", "there is no file"),
        ("page.gguf", "not a GGUF file"),
        ("a/b/c", "owner/repository"),
    ],
)
def test_a_bad_name_is_refused(tmp_path, name, message):
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(InputError, match=message):
        check_local(name, tmp_path)


def test_without_the_extra_the_install_command_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "find_spec", lambda module: None)
    with pytest.raises(InputError, match=r'pip install "\.\[local\]"'):
        check_local("smollm2-135m", tmp_path)
