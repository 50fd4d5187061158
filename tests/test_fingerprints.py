"""Unchanged definitions keep the fingerprints that 468c411 gave them, so their results still pool.

Never change these values or the project behind them. A new key gets a case of its own.
"""

import shutil
from pathlib import Path

import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.store.history import History
from tests.support.agents import able
from tests.support.cli import tauglich
from tests.support.server import Server

PROJECT = Path(__file__).parent / "fixtures" / "project-v1" / "project"

MODELS = {
    "main": "eb6831473be9c543",
    "tuned": "d84a46e25e5ba1ef",
    "lab/big": "4ad598857a6ce091",
    "anthropic/any": "0de2d21c1d0d3615",
    "ollama/any": "8fbe39dc8d2f0aa4",
    "reference/careful": "a9418d8840ee4c26",
}
# Of the case, of its tools, and the key under which the attempts of `main` are pooled.
CASES = {
    "notes checks none": ("209fd5897c49f322", "b721c65c992caea1", "74d93d6d1281474c"),
    "notes no-call none": ("dec5b15934d84a48", "472dd508d56d4c01", "33c0023d4bfafec8"),
    "notes reply none": ("e75d3daba58a1b43", "472dd508d56d4c01", "9041cabe1a9f19da"),
    "notes setup none": ("d8a264e3de33bab3", "2264c5b4945578fa", "3d860ca71a14c348"),
    "price quote none": ("6daee1a49710aac3", "b796bbe188e04aff", "b9d6b40dd0e01db7"),
    "stock count agent:clerk": ("93edc31f57ca7875", "195c78d9f34d2fda", "887697244c2d39bd"),
    "stock count none": ("93edc31f57ca7875", "195c78d9f34d2fda", "0b75942f4d9b8e7f"),
    "stock count terse": ("93edc31f57ca7875", "e5fad97ab1e11381", "87f741bba42e4766"),
    "tickets file none": ("f4131bc4c950548c", "ffb5977d25b172cd", "d4b7393f4cd0a99c"),
    "tiny A1 agent:clerk": ("1ccd85dc95bb8ebf", "", "70f3016a49cbf46f"),
    "tiny A1 none": ("1ccd85dc95bb8ebf", "", "7cd1a36e5b4b7e80"),
    "tiny A2 agent:clerk": ("b082736bd2ee40b3", "", "f2c946e0c3af2174"),
    "tiny A2 none": ("b082736bd2ee40b3", "", "1a075c9d3c8a1ceb"),
}


@pytest.fixture(autouse=True)
def project():
    shutil.copytree(PROJECT, Path.cwd(), dirs_exist_ok=True)


def test_trials_tools_prompts_and_system_prompts(home):
    with Server("Hello.") as server:
        for words in ("stock price notes tickets tiny", "stock --variant terse"):
            done = tauglich("run", "-m", "main", *words.split(), env=server.env)
            assert done.returncode == 1, done.stderr
        server.handler = able
        assert tauglich("gate", env=server.env).returncode == 0
    with History(home, shipped=None) as history:
        rows = history.query(
            """SELECT concat_ws(' ', suite, case_id, variant),
                case_fingerprint, tool_fingerprint, fingerprint FROM attempts"""
        ).rows
    assert {row[0]: row[1:] for row in sorted(rows)} == CASES


def test_models_with_their_settings_and_headers(monkeypatch):
    from tauglich.engine.models.setup.resolve import model_fingerprint

    monkeypatch.setenv("LAB_TOKEN", "never-sent-anywhere")
    monkeypatch.setenv("TEAM", "sales")
    config = load_config()
    assert {name: model_fingerprint(name, config) for name in MODELS} == MODELS
