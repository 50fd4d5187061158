"""The users' tools and checks that this process has loaded."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import Function
from tauglich.engine.tools import user_code
from tauglich.engine.tools.deadlines import within
from tauglich.engine.tools.hosted.messages import Code, pack_plain
from tauglich.engine.tools.python_tool import as_tool, own_trial_files, usual_trial_file
from tauglich.engine.tools.tool import Tool

_SETTINGS = [name for name in Tool.__annotations__ if name not in ("description", "parameters")]

_functions: dict[Code, list[Function]] = {}


@cache
def defined(code: Code) -> Callable[..., Any]:
    try:
        return user_code.load(code.reference, code.folder)
    except ValueError as error:
        raise InputError(str(error)) from None


@cache
def tool(code: Code) -> Tool:
    assert code.tool is not None
    made = as_tool(defined(code), code.tool, _options(code))
    made.name = made.name or code.tool
    made.timeout = code.timeout or made.timeout
    source = Path(inspect.getfile(inspect.unwrap(defined(code))))
    beside = usual_trial_file(code.tool, source.parent)
    if made.trials is None and source.parent != code.folder and beside.is_file():
        made.trials = beside
    return made


def _options(code: Code) -> dict[str, Any]:
    """A value from the class's own variants, such as an enum, has come back as a plain one."""
    options: dict[str, Any] = pickle.loads(code.options)
    variants = getattr(defined(code), "variants", None)
    for variant in variants.values() if isinstance(variants, Mapping) else ():
        for name in options.keys() & variant.keys():
            if repr(pickle.loads(pack_plain(variant[name]))) == repr(options[name]):
                options[name] = variant[name]
    return options


def settings(code: Code) -> dict[str, Any]:
    """The attributes that the tool's proxy takes over."""
    made = tool(code)
    return {name: getattr(made, name) for name in _SETTINGS} | {
        "trials": next((str(path.absolute()) for path in own_trial_files(made)), None),
        "has_session": getattr(made.session, "__func__", None) is not Tool.session,
    }


async def functions(code: Code) -> list[Function]:
    """Asked once in each process, since a tool may prepare itself there."""
    if code not in _functions:
        listed = await within(None, tool(code).functions)
        _functions[code] = [Function(f.name, f.description, f.parameters) for f in listed]
    return _functions[code]
