"""Tests that need more than Python skip without it, except in CI, which installs everything."""

import os
import shutil

import pytest


def lacking(reason):
    if os.environ.get("TAUGLICH_TESTS_NEED_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def need_program(name, hint="it is on conda-forge"):
    return shutil.which(name) or lacking(f"{name} is not on PATH; {hint}")
