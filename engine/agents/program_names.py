"""An agent program goes by `agent/NAME`, and on another model by `agent/NAME@MODEL`."""

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, suggest

_PREFIX = "agent/"


def is_program(name: str) -> bool:
    return name.startswith(_PREFIX)


def subject(agent: str, config: Config, model: str = "") -> str:
    """The name of what is measured for this agent: its program, or else its model."""
    own = config.agents[agent]
    if own.command is None or is_program(model):
        return model or own.model
    return _PREFIX + agent + ("" if model in ("", own.model) else f"@{model}")


def named_program(name: str, config: Config) -> tuple[str, str] | None:
    """Its agent and its model. None for the name of a model."""
    if not is_program(name) or name in config.models:
        return None
    programs = {_PREFIX + key: key for key, agent in config.agents.items() if agent.command}
    for known in sorted(programs, key=len, reverse=True):
        if name == known or name.startswith(f"{known}@"):
            agent = programs[known]
            return agent, name[len(known) + 1 :] or config.agents[agent].model
    if _PREFIX[:-1] in config.endpoints:
        return None
    advice = suggest(name.partition("@")[0], programs)
    raise InputError(f"No agent with a `command` goes by {name!r}. {advice}")
