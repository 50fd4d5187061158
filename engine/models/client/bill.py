"""What the tries of one request used, summed into its receipt."""

from dataclasses import dataclass, replace

from tauglich.engine.models.client.exchange import Exchange
from tauglich.engine.models.conversation import likely_tokens
from tauglich.engine.models.protocols.reader import Usage
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import Receipt, total

ESTIMATED = "tokens and cost are partly estimated, since a reply that is cut off reports no usage"


@dataclass(frozen=True, slots=True)
class _Item:
    usage: Usage
    # For a try that was cut off, the sizes of the request and of what came back.
    cut_at: tuple[int, int] | None = None


class Bill:
    def __init__(self, spec: ModelSpec) -> None:
        self.tries = 0
        self.traffic = (0, 0)
        self._spec = spec
        self._items: list[_Item] = []
        self._last: Exchange | None = None

    @property
    def estimated(self) -> bool:
        return any(item.cut_at for item in self._items)

    @property
    def empty(self) -> bool:
        return not self._items

    def add(self, exchange: Exchange, request_size: int) -> None:
        self.tries += 1
        self._last = exchange
        reader, usage = exchange.reader, exchange.reader.usage
        counted = usage.output and usage.output >= likely_tokens(reader.characters)
        if reader.finish or counted:
            # Text is never free: that zero comes from a gateway which does not count.
            uncounted = usage.output == 0 and reader.characters
            self._items.append(_Item(replace(usage, output=None) if uncounted else usage))
        elif reader.characters or usage.input or usage.cost or exchange.abandoned:
            self._items.append(_Item(usage, (request_size, reader.characters)))
        else:
            return
        self.traffic = (self.traffic[0] + request_size, self.traffic[1] + reader.characters)

    def receipt(self, finish: str) -> Receipt:
        """The times are those of the last try, so that they describe the model and not the line."""
        assert self._last is not None
        last, first_token = self._last, self._last.first_token_after
        used = [self._completed(item) for item in self._items]
        return Receipt(
            input_tokens=_sum([usage.input for usage in used]),
            output_tokens=_sum([usage.output for usage in used]),
            cached_tokens=sum(usage.cached for usage in used),
            cache_write_tokens=sum(usage.cache_write for usage in used),
            reasoning_tokens=sum(usage.reasoning for usage in used),
            cost_usd=total(self._cost(usage, last.reader.served_by) for usage in used),
            ttft_ms=None if first_token is None else first_token * 1000,
            duration_ms=last.seconds * 1000,
            finish=finish,
            tries=self.tries,
            # An embedded model reports the path of its file, which tells nothing and is private.
            served_by=None if self._spec.weights else last.reader.served_by,
        )

    def _completed(self, item: _Item) -> Usage:
        if item.cut_at is None:
            # No request is free of input: that zero comes from a gateway which does not count.
            return Usage(cost=item.usage.cost) if item.usage.input == 0 else item.usage
        sent, received = item.cut_at
        usage, final = item.usage, self._items[-1].usage
        usage = replace(
            usage,
            input=usage.input or final.input or likely_tokens(sent),
            output=usage.output if usage.cost else max(usage.output or 0, likely_tokens(received)),
        )
        if usage.cost is None and final.cost is not None and _tokens(final):
            usage.cost = final.cost * _tokens(usage) / _tokens(final)
        return usage

    def _cost(self, usage: Usage, served_by: str | None) -> float | None:
        if usage.cost is not None:
            return usage.cost
        counts = (usage.input, usage.output, usage.cached, usage.cache_write)
        return price_of(self._spec, *counts, served_by, usage.cache_write_1h)


def _tokens(usage: Usage) -> int:
    return (usage.input or 0) + (usage.output or 0)


def _sum(counts: list[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))
