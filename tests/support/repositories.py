"""A git repository in the working folder, without the user's settings."""

import os
import subprocess

from tests.support.needs import need_program


def git(*arguments):
    need_program("git")
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


def commit():
    git("add", "--all")
    git("commit", "--allow-empty", "--message", "A change")
    return git("rev-parse", "HEAD").strip()
