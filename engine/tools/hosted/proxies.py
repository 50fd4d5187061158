"""What stands in tauglich's own process for a user's tool or check."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import Any

from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.deadlines import Described, Overdue, is_being_cancelled, within
from tauglich.engine.tools.hosted.host import Host
from tauglich.engine.tools.hosted.messages import Code
from tauglich.engine.tools.hosted.visits import Visit, visit_to
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.world import World

_SECONDS_TO_LISTEN = 1.0  # After a call was given up. A blocked process never does.
_SECONDS_TO_CLEAN_UP = 10.0  # For a session, in an attempt that has ended early.


class HostedTool(Tool):
    def __init__(self, host: Host, code: Code, settings: dict[str, Any]) -> None:
        super().__init__()
        self.host, self.code = host, code
        self._identity: object = None
        vars(self).update(settings)

    def functions(self) -> list[Function]:
        """It keeps its own deadline, in which no import counts."""
        functions, self._identity, settings = self.host.ask("prepare", self.code, self.timeout)
        vars(self).update(settings)
        return list(functions)

    def identity(self) -> object:
        return self._identity

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> object:
        async with hosting(world, [self]) as visit:
            return await visit.ask("call", self.code, function, arguments)


class _HostedToolWithSession(HostedTool):
    @contextlib.asynccontextmanager
    async def session(self, world: World) -> AsyncIterator[None]:
        async with hosting(world, [self]) as visit:
            await visit.ask("enter", self.code)
            try:
                yield
            finally:
                if visit.is_in_order and not is_being_cancelled():
                    await visit.ask("leave")
                else:
                    with contextlib.suppress(Exception):
                        await visit.regain_attention(_SECONDS_TO_LISTEN)
                        await within(_SECONDS_TO_CLEAN_UP, visit.ask, "leave")


def hosted_tool(host: Host, code: Code) -> Tool:
    """Raises `InputError` for a tool that cannot be made."""
    settings = _load(host, code)
    return (_HostedToolWithSession if settings["has_session"] else HostedTool)(host, code, settings)


def hosted_check(host: Host, code: Code) -> Any:
    """An async function of an episode. Raises `InputError` for a check that cannot be loaded."""
    _load(host, code)

    async def check(episode: Any) -> object:
        async with hosting(episode.world, []) as visit:
            await visit.prepare(host, code)
            return await visit.ask("check", code, replace(episode, world=None))

    return check


def hosting(world: World, tools: Sequence[Tool]) -> AbstractAsyncContextManager[Visit]:
    """Within it, the users' tools among these, and users' checks, share one process."""
    hosted = [tool for tool in tools if isinstance(tool, HostedTool)]
    return visit_to(
        world,
        hosted[0].host if hosted else None,
        [tool.code for tool in hosted],
        shared=any(tool.shared_state for tool in hosted),
        has_other_writers=not hosted or len(hosted) < len(tools),
    )


def _load(host: Host, code: Code) -> Any:
    try:
        return host.ask("load", code)
    except InputError:
        raise
    except (Described, Overdue) as error:
        raise InputError(f"{code.module} cannot be loaded: {error}. Mend it.") from None
    except Exception as error:  # The machine has failed.
        raise InputError(f"{code.module} cannot be loaded: {error}") from None
