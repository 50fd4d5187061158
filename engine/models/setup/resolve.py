"""From a model's name or alias to its `ModelSpec`. Nothing here uses the network."""

import json
from dataclasses import replace

from tauglich.engine.config.models import ModelConfig
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.models.jsonio import merged
from tauglich.engine.models.local.names import check_local, identify_local
from tauglich.engine.models.setup.endpoints import entry_of, locate, provider_names, with_access
from tauglich.engine.models.setup.spec import ModelSpec

SCRIPTED_AGENTS = ("careful", "sloppy", "liar")


def resolve_model(name: str, config: Config) -> ModelSpec:
    spec = describe_model(name, config)
    if spec.weights:
        check_local(spec.model, config.folder)
    return replace(spec, endpoint=with_access(spec.endpoint, spec.written_headers, config))


def model_fingerprint(name: str, config: Config) -> str:
    """The same as `resolve_model(...).fingerprint`, but it needs no key."""
    return describe_model(name, config).fingerprint


def describe_model(name: str, config: Config) -> ModelSpec:
    """Without its key, so no request can be made with it."""
    own = config.models.get(name) or ModelConfig.model_construct(id=name)
    provider, model = _split(own.id, config)
    endpoint, shared = locate(provider, config), entry_of(provider, config)
    row = endpoint.provider.for_model(f"{shared.provider or provider}/{model}")
    sampling = {"temperature": own.temperature, "top_p": own.top_p, "seed": own.seed}
    if provider == "local" and own.temperature is None:
        sampling["temperature"] = 0.0
    headers = [*shared.headers.items(), *own.headers.items()]
    return ModelSpec(
        name=name,
        model=model,
        endpoint=endpoint,
        provider=row,
        protocol=own.protocol or shared.protocol or row.protocol,
        sampling={setting: value for setting, value in sampling.items() if value is not None},
        max_tokens=own.max_tokens or shared.max_tokens,
        reasoning_effort=own.reasoning_effort or shared.reasoning_effort,
        context=own.context or shared.context,
        price=own.price,
        # The round trip leaves plain JSON values, whatever types the YAML reader made.
        extra_body=json.loads(json.dumps(merged(shared.extra_body, own.extra_body))),
        weights=identify_local(model, config.folder) if provider == "local" else None,
        written_headers={header.lower(): value for header, value in headers},
    )


def _split(model_id: str, config: Config) -> tuple[str, str]:
    provider, _, model = model_id.partition("/")
    if not (provider and model.strip() and model_id.isprintable()):
        aliases = f" Or use a name from tauglich.yaml. {suggest(model_id, config.models)}"
        raise InputError(
            f"There is no model {model_id!r}. Write PROVIDER/NAME, where PROVIDER is one of "
            f"{', '.join(provider_names(config))}.{aliases if config.models else ''}"
        )
    if provider == "reference" and model not in SCRIPTED_AGENTS:
        known = [f"reference/{agent}" for agent in SCRIPTED_AGENTS]
        raise InputError(f"There is no model {model_id!r}. {suggest(model_id, known)}")
    return provider, model
