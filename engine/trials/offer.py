"""All that a trial offers a model, in the form in which a run stores it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tauglich.engine.records import Offered, ToolDefinition


class OnOffer(NamedTuple):
    key: str
    definitions: tuple[ToolDefinition, ...]


def offer_records(
    run_id: str, offers: Iterable[OnOffer], stored: Iterable[Offered] = ()
) -> Iterator[Offered]:
    """For those that the run has not stored yet. Each definition goes into only one of them."""
    known = {key for old in stored for key in (old.key, *(each.key for each in old.new))}
    for key, definitions in offers:
        if key not in known:
            new = [each for each in definitions if each.key not in known]
            known.update((key, *(each.key for each in new)))
            yield Offered(run_id=run_id, key=key, keys=[each.key for each in definitions], new=new)
