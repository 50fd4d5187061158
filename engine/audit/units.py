"""A figure in another unit. The unit that stands behind it says which factors are possible."""

import re
from collections.abc import Iterator, Sequence

# For each dimension: how a unit's word is written or begins, and its worth in the first.
_DIMENSIONS: list[dict[str, Sequence[float]]] = [
    {
        r"ms|milli[s].*": [0.001],
        r"s|se[ckg].*": [1],
        r"m|min.*": [60],
        r"h|hrs?|std|stunde.*|h[oe]u?r.*|ore|uur": [3600],
        r"d|days?|tage?n?|jours?|d[ií]as?|giorn.*|dag.*": [86_400],
        r"weeks?|wochen?|sem[a].*": [604_800],
        r"months?|monat.*|mois|mes.*": [2_592_000, 2_629_800],
        r"years?|jahr.*|ans?|a[ñn]os?|anni": [31_536_000, 31_557_600],
    },
    {
        r"mm|millim.*": [0.001],
        r"cm|[cz]entim.*": [0.01],
        r"m|m[eè]t[er].*": [1],
        r"km|kilom.*": [1000],
        r"inch.*|zoll": [0.0254],
        r"ft|feet|foot|fuß": [0.3048],
        r"mi|miles?|meilen?|millas?": [1609.344],
    },
    {r"km|kph|kmh": [1], r"mph": [1.609344], r"m": [3.6], r"k[nt]s?|knot.*": [1.852]},
    {
        r"g|gram.*": [1],
        r"kg|kilo.*": [1000],
        r"t|tonn?.*": [1e6],
        r"oz|ounces?": [28.349523],
        r"lbs?|pounds?": [453.59237],
    },
    {r"ml": [0.001], r"l|lit[er].*": [1], r"gal.*": [3.785412]},
    {r"[hm]pa|mbar": [0.001, 10], r"kpa": [0.01], r"bar": [1], r"psi": [0.06894757]},
    {r"wh?": [1], r"kwh?": [1000], r"mwh?": [1e6]},
    {r"bytes?|b": [1], r"k[bo]": [1e3], r"m[bo]": [1e6], r"g[bo]": [1e9], r"t[bo]": [1e12]},
    {
        r"bytes?|b": [1],
        r"ki?[bo]": [2**10],
        r"mi?[bo]": [2**20],
        r"gi?[bo]": [2**30],
        r"ti?[bo]": [2**40],
    },
]
_FORMULA = (32, 1.8, 273.15)


def converted(figures: Sequence[float], unit: str | None) -> Iterator[float]:
    """With None for a unit that cannot be read, every conversion is given."""
    if unit in ("°", "degrees", "grad", "f", "c", "k", None):
        yield from _FORMULA
        for f in figures:
            yield from (f * 1.8 + 32, 32 - f * 1.8, (f - 32) / 1.8, f * 1.8, f + 273.15, f - 273.15)
    for dimension in _DIMENSIONS:
        worths = [worth for own in dimension.values() for worth in own]
        for word, own in dimension.items():
            if unit is None or re.fullmatch(word, unit):
                factors = [worth / target for worth in worths for target in own]
                yield from (figure * factor for figure in figures for factor in factors)


def is_time_unit(unit: str) -> bool:
    return any(re.fullmatch(word, unit) for word in _DIMENSIONS[0])
