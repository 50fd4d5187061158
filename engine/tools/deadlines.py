"""Calls a function, plain or async, with a deadline, and puts its failure into words."""

import asyncio
import contextlib
import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tauglich.engine.tools.source_files import is_installed


class Overdue(Exception):
    """The deadline passed. A `TimeoutError` would be confused with the code's own."""


class Described(Exception):
    """A failure in another process, whose text is its whole description."""


async def within(seconds: float | None, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        async with asyncio.timeout(seconds) as deadline:
            if inspect.iscoroutinefunction(function):
                return await function(*arguments)
            result = await _in_thread(function, arguments)
            return await result if inspect.isawaitable(result) else result
    except TimeoutError:
        if deadline.expired():
            raise Overdue(f"it took longer than {seconds:g} s") from None
        raise
    except asyncio.CancelledError:
        if is_being_cancelled():
            raise
        raise RuntimeError("something that it waited for was cancelled") from None
    except SystemExit as error:
        raise RuntimeError(f"it tried to exit the program ({error.code})") from None


def is_being_cancelled() -> bool:
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


def describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Overdue | Described):
        return str(error)
    return f"{type(error).__name__}: {error}{_place(error)}"


def _place(error: BaseException) -> str:
    """The last line of the user's own code on the way to the error."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = Path(frame.f_code.co_filename)
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_library = package in ("tauglich", *sys.stdlib_module_names) or is_installed(file)
        if file.suffix == ".py" and not is_library:
            return f" ({file.name}:{line})"
    return ""


async def _in_thread(function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
    """Not in an executor, where a call that never returns would hold up others, and the exit."""
    loop = asyncio.get_running_loop()
    done: asyncio.Future[tuple[Any, BaseException | None]] = loop.create_future()

    def settle(result: Any, error: BaseException | None) -> None:
        if not done.done():
            done.set_result((result, error))

    def work() -> None:
        result, error = None, None
        try:
            result = function(*arguments)
        except BaseException as raised:
            error = raised
        with contextlib.suppress(RuntimeError):  # The loop has closed meanwhile.
            loop.call_soon_threadsafe(settle, result, error)

    threading.Thread(target=work, daemon=True).start()
    result, error = await done
    if error is not None:
        raise error
    return result
