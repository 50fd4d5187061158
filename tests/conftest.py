import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """Many tests wait for a process or a socket, so one more keeps every core at work."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets its own history and working folder, and none of the user's settings."""
    for name in list(os.environ):
        is_of_a_build = name.endswith(("_REF", "_REF_NAME", "_BRANCH", "BRANCH_NAME"))
        if (
            name.endswith(("_API_KEY", "_BASE_URL"))
            or name in ("COLUMNS", "LINES")
            or is_of_a_build
        ):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home") / "tauglich"
    monkeypatch.setenv("TAUGLICH_HOME", str(folder))
    monkeypatch.chdir(tmp_path_factory.mktemp("project"))
    return folder
