"""Whether the names in a configuration lead anywhere. It needs no key and starts nothing."""

from collections.abc import Iterator

from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.files.nodes import Location
from tauglich.engine.models.setup.resolve import model_fingerprint
from tauglich.engine.project.conditions import condition_names
from tauglich.engine.project.selection import Library


def inconsistencies(library: Library) -> list[Problem]:
    return [*_unknown_models(library), *_unknown_suites(library), *_unknown_conditions(library)]


def _unknown_conditions(library: Library) -> Iterator[Problem]:
    config = library.config
    gates = {("agents", name, "gate"): agent.gate for name, agent in config.agents.items()}
    for place, gate in [(("gate",), config.gate), *gates.items()]:
        try:
            condition_names(gate.under if gate else [], config)
        except InputError as error:
            yield config.problem((*place, "under"), str(error))


def _unknown_models(library: Library) -> Iterator[Problem]:
    config = library.config
    places: list[tuple[Location, str]] = [(("models", name, "id"), name) for name in config.models]
    places += [(("judge",), name) for name in config.judges if name not in config.models]
    places += [
        (("agents", name, "model"), agent.model)
        for name, agent in config.agents.items()
        if agent.model and agent.model not in config.models
    ]
    for location, model in places:
        try:
            model_fingerprint(model, config)
        except FileError as error:
            yield from error.problems
        except InputError as error:
            yield config.problem(location, str(error))


def _unknown_suites(library: Library) -> Iterator[Problem]:
    for name, agent in library.config.agents.items():
        sections = [
            ("tool", agent.tools, library.tools.names()),
            ("pack", agent.packs, library.packs.names()),
        ]
        for noun, wanted, known in sections:
            for index, suite in enumerate(wanted):
                if suite not in known:
                    message = f"There is no {noun} {suite!r}. {suggest(suite, known)}"
                    yield library.config.problem(("agents", name, f"{noun}s", index), message)
