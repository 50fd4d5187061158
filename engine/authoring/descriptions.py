"""Reads the texts by which a tool explains itself, and writes others into `tauglich.yaml`."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.authoring import files
from tauglich.engine.authoring.yaml_text import dumped, removed, with_text, without
from tauglich.engine.config.schema import ConfigFile
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import CONFIG_NAME, Config
from tauglich.engine.config.tools import variant_id
from tauglich.engine.errors import InputError
from tauglich.engine.files.documents import parse_yaml
from tauglich.engine.files.nodes import Location
from tauglich.engine.limits import MAX_DESCRIPTION_CHARS
from tauglich.engine.project.starter import schema_line
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.rewording import key_of
from tauglich.engine.wording import TextPlace

USUAL_VARIANT = "edited"


class Descriptions(NamedTuple):
    """A tool's texts under one variant. For the plain one, the tool's own entry takes the edits."""

    file: Path
    tool: str
    variant: str
    unedited: dict[TextPlace, str]
    texts: dict[TextPlace, str]

    @property
    def entry(self) -> Location:
        own = () if self.variant == PLAIN_VARIANT else ("variants", self.variant)
        return "tools", self.tool, *own


def variant_to_edit(config: Config, tool: str, ran_as: str) -> str:
    """An agent gets its tools without a variant, so only their own entries reach it."""
    if ran_as.startswith(AGENT_VARIANT):
        return PLAIN_VARIANT
    entry = config.tools.get(tool)
    return ran_as if entry and ran_as in entry.variants else USUAL_VARIANT


def read_descriptions(config: Config, tool: str, variant: str) -> Descriptions:
    """It starts the tool once. The variant need not exist yet. Raises `InputError`."""
    try:
        variant = variant if variant == PLAIN_VARIANT else variant_id(variant)
    except ValueError:
        raise InputError("Name a variant with letters, digits, dots and dashes.") from None
    catalog, entry = ToolCatalog(config), config.tools.get(tool)
    with closing(catalog.host) as host:
        host.silence()  # What a module prints would garble the screen.
        if variant in catalog.variants(tool) and not (entry and variant in entry.variants):
            raise InputError(
                f"{tool} defines the variant {variant} in its code. Take another name."
            )
        below, above = asyncio.run(catalog.wordings(tool, variant))
    if not below.functions:
        raise InputError(f"{tool} has no functions of its own. Those of a trial are in its file.")
    secrets = known_secrets(config)
    unedited, texts = (
        {place: secrets.redact(text or "") for place, text in each.texts().items()}
        for each in (below, above)
    )
    return Descriptions(config.path or config.folder / CONFIG_NAME, tool, variant, unedited, texts)


def save_description(descriptions: Descriptions, place: TextPlace, text: str) -> None:
    """The unedited text takes the edit out again. Raises `InputError`, and then writes nothing."""
    if len(text) > MAX_DESCRIPTION_CHARS:
        raise InputError(f"The text has over {MAX_DESCRIPTION_CHARS:,} characters. Shorten it.")
    path, entry = descriptions.file, descriptions.entry
    wanted = None if text == descriptions.unedited[place] else text

    def edited(old: str | None) -> str:
        was = {} if old is None else _settings(old, path)
        old = schema_line("tauglich") if old is None else old
        has_one = _at(was, (*entry, "description")) is not None
        at = (*entry, *key_of(place, has_one))
        if _at(was, at) == wanted:
            return old
        try:
            new = removed(old, at, len(entry)) if wanted is None else with_text(old, at, wanted)
            now = _settings(new, path)
            # Beside `<<`, a new key may hide what the merge has brought.
            if _at(now, at) != wanted or without(now, at) != without(was, at):
                raise ValueError("more than this text would change")
        except ValueError as error:
            own = dumped({at[-1]: text})
            where = ".".join(map(str, at[:-1]))
            raise InputError(
                f"{path} is as it was: {error}. Put this under `{where}` yourself:\n{own}"
            ) from None
        return new

    if wanted is not None or path.exists():
        files.extend(path, edited)
    descriptions.texts[place] = text


def _settings(text: str, path: Path) -> dict[str, Any]:
    return parse_yaml(text, path, ConfigFile).value.model_dump(exclude_unset=True)


def _at(settings: Any, at: Location) -> Any:
    for key in at:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings
