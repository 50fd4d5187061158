"""An agent's `command`: what it takes, what decides its behaviour, and what is started."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine.config.placeholders import filled, placeholders_in
from tauglich.engine.config.settings import Config
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.secrets import Secrets
from tauglich.engine.tools.mcp.launch import (
    WORLD,
    Launch,
    hashed_settings,
    launch_identity,
    plan_launch,
)
from tauglich.engine.tools.source_files import SCRIPT_SUFFIXES, existing
from tauglich.engine.tools.sources import watched_digests

if TYPE_CHECKING:
    from tauglich.engine.config.schema import AgentConfig

_UNPROXIED = "127.0.0.1"


@dataclass(frozen=True, eq=False)
class Command:
    agent: str
    config: Config

    @property
    def entry(self) -> "AgentConfig":
        return self.config.agents[self.agent]

    @cached_property
    def takes(self) -> frozenset[str]:
        return self.entry.placeholders

    @property
    def is_relayed(self) -> bool:
        return "base_url" in self.takes

    @cached_property
    def _as_server(self) -> McpConfig:
        """It is found, started and fingerprinted like one, with the scratch folder as its world."""
        cwd = filled(self.entry.cwd or ".", {"scratch": WORLD})
        return McpConfig.model_construct(command=self.entry.command, env=self.entry.env, cwd=cwd)

    @cached_property
    def identity(self) -> object:
        watched = watched_digests(self.entry.watch, ("agents", self.agent), self.config)
        # A server's fingerprint leaves `MAX_TOKENS` out for its name. No key is that short.
        hashed = hashed_settings(env := self.entry.env)
        short = {n: v for n, v in env.items() if n not in hashed and not list(Secrets([v]))}
        launched = launch_identity(self._as_server, self.config.folder)
        return (launched, watched, short) if short else (launched, watched)

    def refuse_unstartable(self) -> None:
        try:
            if find_spec("mcp") is None:
                raise InputError(
                    'it needs the extra `mcp`. In a clone of tauglich, run: pip install ".[mcp]"'
                )
            _refuse_missing_script(self._planned(self.config.folder))
        except InputError as error:
            message = f"The agent {self.agent} does not start: {error}"
            place = ("agents", self.agent, "command")
            raise FileError([self.config.problem(place, message)]) from None

    def launch(self, scratch: Path, values: Mapping[str, str]) -> Launch:
        """The values go in last, so that none is read as a variable or as a file's name."""
        planned = self._planned(scratch)
        env = {name: filled(value, values) for name, value in planned.env.items()}
        if any(name.lower() in ("http_proxy", "all_proxy") for name in env):
            spared = env.get("no_proxy") or env.get("NO_PROXY")
            env["no_proxy"] = env["NO_PROXY"] = ",".join(filter(None, [spared, _UNPROXIED]))
        return Launch([filled(word, values) for word in planned.command], planned.cwd, env)

    def _planned(self, scratch: Path) -> Launch:
        return plan_launch(self._as_server, self.config.folder, self.config.env, scratch)


def _refuse_missing_script(launch: Launch) -> None:
    """To a user, the program of `python agent.py` is the script."""
    program, script, *_ = [*launch.command, ""]
    is_run = re.fullmatch(r"python[\d.]*|node", Path(program).name) and script[:1] != "-"
    is_script = script.endswith((".py", *SCRIPT_SUFFIXES)) and not placeholders_in([script])
    if is_run and is_script and not existing([launch.cwd / script]):
        raise InputError(f"there is no file {launch.cwd / script}. Correct `command`.")
