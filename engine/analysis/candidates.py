"""The models that a user can choose from, each with its price and its row of the matrix."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from tauglich.engine.agents.program_names import subject
from tauglich.engine.agents.spec import describe_agent
from tauglich.engine.analysis.choosing import Candidate, Origin, Results, choosable
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.listing import ListedModel, Listing, configured_endpoints
from tauglich.engine.models.local.names import BUILT_IN_NAMES
from tauglich.engine.models.setup.endpoints import provider_names
from tauglich.engine.models.setup.prices import rates_of
from tauglich.engine.models.setup.resolve import resolve_model
from tauglich.engine.records import PLAIN_VARIANT, CaseInfo
from tauglich.engine.store.history import History

_RECENT_RUNS = 200


def read_results(history: History, config: Config, today: Iterable[CaseInfo] = ()) -> Results:
    """`today` holds the trials whose tools have been started, so that a change to those shows."""
    tools = {(info.suite, info.case_id): info.tool_fingerprint for info in today}

    @cache
    def current(model: str) -> str | None:
        with contextlib.suppress(InputError):
            return describe_agent(model, config).fingerprint
        return None

    outdated = {
        (row.model, row.suite)
        for row in history.measured_under()
        if row.model_fingerprint != current(row.model)
        or row.tool_fingerprint != tools.get((row.suite, row.case_id), row.tool_fingerprint)
    }
    cells = [cell for cell in history.matrix() if cell.variant == PLAIN_VARIANT]
    trials = history.trials(variant=PLAIN_VARIANT)
    used = [model for run in history.runs(_RECENT_RUNS) for model in run.models]
    return Results(
        [replace(c, stale=True) if (c.model, c.suite) in outdated else c for c in cells],
        [replace(t, stale=True) if (t.model, t.suite) in outdated else t for t in trials],
        [name for name in dict.fromkeys([*used, *(c.model for c in cells)]) if current(name)],
        history.profile(),
    )


def endpoints_to_list(config: Config) -> list[str]:
    """Those that the user set up or names a model of. The built-in ones need no listing."""
    named = [name.partition("/")[0] for name in _configured(config) if "/" in name]
    known = set(provider_names(config)) - {"local", "reference"}
    return [
        name for name in dict.fromkeys([*configured_endpoints(config), *named]) if name in known
    ]


def gather_candidates(
    config: Config, results: Results, listings: Sequence[Listing] = ()
) -> list[Candidate]:
    """The user's own first."""
    offers = {offer.id: offer for listing in listings for offer in listing.offers}
    embedded = [f"local/{name}" for name in BUILT_IN_NAMES]
    groups: dict[Origin, Iterable[str]] = {
        "configured": _configured(config),
        "used": [name for name in results.used if name not in embedded],
        "embedded": embedded,
        "listed": offers,
    }
    found: dict[str, Candidate] = {}
    for origin, names in groups.items():
        for name in choosable(names):
            if name not in found:
                cells = [cell for cell in results.cells if cell.model == name]
                offer = _offer(name, config, offers)
                prices = offer.input_price, offer.output_price
                found[name] = Candidate(name, origin, offer.id, *prices, offer.context, cells)
    return list(found.values())


def _configured(config: Config) -> list[str]:
    own = [agent.model for agent in config.agents.values() if agent.model]
    programs = [subject(name, config) for name, agent in config.agents.items() if agent.command]
    return [*config.models, *own, *programs, *config.judges]


def _offer(name: str, config: Config, offers: dict[str, ListedModel]) -> ListedModel:
    """The user's own price, else the endpoint's, else the list price."""
    alias = config.models.get(name)
    model_id = alias.id if alias else name
    listed = offers.get(model_id)
    if listed and not alias:
        return listed
    price = alias.price if alias else None
    if price is None and listed is None:
        if model_id.startswith("local/"):
            return ListedModel(model_id, 0.0, 0.0)
        with contextlib.suppress(InputError):
            price = rates_of(resolve_model(name, config))
    if price is None:
        return listed or ListedModel(model_id)
    return ListedModel(model_id, price.input, price.output, listed.context if listed else None)
