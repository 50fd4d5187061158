"""How many agents may run at once. More than two takes evidence."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

WITHOUT_EVIDENCE = 2


def slots_for(status: str, percents: Sequence[Decimal], maximum: int) -> int:
    """The slots for a reading, given how full each of its windows is."""
    if status == "not_applicable":
        return maximum
    if status == "ok":
        # In floats, 10 * (1 - 0.7) is above 3 and would round up to 4.
        return math.ceil(maximum * (1 - Fraction(max(percents)) / 100))
    return min(WITHOUT_EVIDENCE, maximum)
