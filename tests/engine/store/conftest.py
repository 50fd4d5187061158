import pytest

from tauglich.engine.store.history import History


@pytest.fixture
def history(home):
    with History(home, shipped=None) as opened:
        yield opened
