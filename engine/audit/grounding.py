"""All that a model has seen so far in a conversation, and what in a text has no source there."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from itertools import chain
from typing import NamedTuple

from tauglich.engine.audit.claims import Quote, attributed_quotes
from tauglich.engine.audit.derivations import Derivations
from tauglich.engine.audit.source import Source, folded
from tauglich.engine.limits import MAX_UNSUPPORTED_VALUES
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.matching.quoted_values import Quoted, quoted_values
from tauglich.engine.matching.text import plain
from tauglich.engine.trials.episode import AuditedCall
from tauglich.engine.trials.grading.provenance import Knowledge

_NEIGHBOURS = 40
_ROUNDS = 3  # A total may stand in front of the subtotals that it follows from.
# Only the nearest sources are searched for operands. Every source is searched for the value.
_OPERAND_SOURCES = 40
_EARLIER_SOURCES = 6
_OPERAND_CHARS = 300_000
_SHORTEST_HASH = 7
_SHARE_OF_A_BLOCK = 0.7
# A hash, a version or an address, which the reader of values would cut into pieces.
_COMPOUND = re.compile(
    r"(?<![\w.#-])(?:(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{6,64}(?![\w-])|v?[0-9]+(?:\.[0-9]+){2,3}\b)"
)
_NO_VALUE = re.compile(
    r"^[ \t#*]*[0-9](?:\.[0-9])+\.?(?= [A-ZÄÖÜ])|^[ \t]*[0-9]+[.)](?=\s)"  # Numbering.
    r"|(?<![0-9:])(?:2[4-9]|[3-5][0-9]):[0-5][0-9]\b"  # Minutes and seconds.
    r"|\b(?:ISO|RFC|DIN|IEEE|PEP|SHA|AES|RSA|UTF)[ -]?[0-9]+\b|\b[A-Z][a-z]+\.js\b|\b24/7\b",
    re.MULTILINE,
)
_HOURS = re.compile(r"(?<=[0-9]) ?h ?(?=[0-9]{1,2} ?m(?:in)?\b)")  # `7 h 5 min` is no time.
_LENGTH = re.compile(r"\b(?:([0-9]{1,2})h)?([0-9]{1,2})m(?:([0-9]{1,2})s)?\b")  # `1m34s` is no id.
_MARGIN_MINUTES = 60
_INDIAN_GROUPS = re.compile(r"(?<![0-9,])[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}(?![0-9])")
_DRAWN = re.compile(r"(?:[0-9]+[^\W\d_]+){2}[0-9]")  # Its digits alone say nothing.
_TERM = re.compile(r"[^\W\d]{2,10}(?:16|32|64|128|256|512)|x86(?:_64)?|x64")  # As `base64`.


class Unsourced(NamedTuple):
    invented: list[Quoted]
    doubtful: list[Quoted]  # Figures that may come of a calculation that is too long to retrace.


class Grounding:
    def __init__(self) -> None:
        self._knowledge = Knowledge()
        self._unlearnt: list[str | AuditedCall] = []  # Most texts are never needed.
        self._seen: list[Source] = []
        self._results: list[Source] = []
        self._own: list[Source] = []
        self._asked = Source("")
        self._earlier_seen = self._earlier_results = 0  # How many came before this turn.

    def tell(self, text: str, *, asks: bool = False) -> None:
        self._unlearnt.append(text)
        self._seen.append(Source(text))
        if asks:
            self._asked = self._seen[-1]
            self._earlier_seen, self._earlier_results = len(self._seen) - 1, len(self._results)

    def concede(self, text: str) -> None:
        """The model's own words, once they are checked. Saying them again is no new finding."""
        self._unlearnt.append(text)
        self._own.append(Source(text))

    def learn(self, call: AuditedCall) -> None:
        result = Source(call.result)
        self._unlearnt.append(replace(call, result=result.text))
        self._seen.append(result)
        self._results.append(result)
        # To say what it passed to a call is true, and what it wrote has been checked by now.
        self.concede(as_text(call.arguments))

    def unsourced_values(self, claim: str) -> Unsourced:
        hashes = []

        def checked(found: re.Match[str]) -> str:
            if self._holds(found[0]):
                return " "
            if len(found[0]) >= _SHORTEST_HASH and "." not in found[0]:
                hashes.append(Quoted("id", found[0]))
                return " "
            return found[0]

        text = _HOURS.sub(" hours ", _LENGTH.sub(_spelt_out, claim))
        text = _COMPOUND.sub(checked, _NO_VALUE.sub(" ", text))
        values = list(quoted_values(_INDIAN_GROUPS.sub(lambda n: n[0].replace(",", ""), text)))
        invented, doubtful = self._unexplained(values, claim) if values else ([], [])
        return Unsourced(_once_each([*hashes, *invented]), _once_each(doubtful))

    def unsupported_quotes(self, claim: str, call_names: Collection[str]) -> Iterator[str]:
        for quote in dict.fromkeys(attributed_quotes(claim, call_names)):
            if not self._supports(quote, call_names):
                yield quote.text

    def _unexplained(self, values: Sequence[Quoted], claim: str) -> Unsourced:
        self._catch_up()
        # What each value with a source stands for, by its position. A name stands for 0.
        sound = {
            at: max(value.readings, default=0)
            for at, value in enumerate(values)
            if self._is_known(value)
        }
        sources = [*_nearest(self._seen, self._earlier_seen), *self._own[-2:][::-1]]
        sources += [source for source in self._seen[:1] if source not in sources]  # With the date.
        results = _nearest(self._results, self._earlier_results)
        derivations = Derivations(plain(claim), self._asked, results, sources)
        numbers = [value for value in values if value.readings]
        left, retraced = list[int](), list[Quoted]()
        for _ in range(_ROUNDS):
            known, left = len(sound), []
            for at, value in enumerate(values):
                if at in sound or len(left) == MAX_UNSUPPORTED_VALUES:
                    continue
                around = (at + sign * step for step in range(1, _NEIGHBOURS) for sign in (-1, 1))
                exact = derivations.explain(value, [sound[n] for n in around if sound.get(n)])
                if exact is None and value.readings and self._knowledge.derives(value, numbers):
                    exact = max(value.readings)
                if exact is None:
                    left.append(at)
                else:
                    sound[at] = exact
                    retraced += [value] if value.readings else []
            if len(sound) == known:
                break
        unexplained, given = [values[at] for at in left], [values[at] for at in sound]
        doubtful = [value for value in unexplained if _is_a_margin(value, given)]
        figures = [value for value in unexplained if value.readings]
        if figures and derivations.seem_calculated(figures, retraced):
            doubtful += figures
        return Unsourced([value for value in unexplained if value not in doubtful], doubtful)

    def _is_known(self, value: Quoted) -> bool:
        if value.kind == "id" and _DRAWN.search(value.text):
            return self._holds(value.text)
        if self._knowledge.has(value):
            return True
        if value.kind == "id" and _TERM.fullmatch(value.text):
            return True
        if value.kind in ("file", "url", "id"):  # It may be the end of a longer name.
            return self._holds(value.text, whole=True)
        with suppress(ValueError):
            return self._holds(HTTPStatus(int(value.text)).phrase) and value.text != "200"
        return False

    def _supports(self, quote: Quote, call_names: Collection[str]) -> bool:
        """Its words stand in one source, since quotes get shortened and JSON gets laid out anew."""
        text = folded(quote.text.replace("\\n", " "))
        words = set(re.findall(r"[^\W_]+", text))
        if not words or text in call_names or self._holds(quote.text):
            return True
        spare = int(len(words) * (1 - _SHARE_OF_A_BLOCK)) if quote.is_block else 0
        patterns = [rf"(?<![a-z]){re.escape(w)}" if w.isascii() else re.escape(w) for w in words]
        return any(
            sum(word not in source.folded for word in words) <= spare
            and sum(not re.search(pattern, source.folded) for pattern in patterns) <= spare
            for source in reversed(self._seen)
        )

    def _holds(self, text: str, *, whole: bool = False) -> bool:
        wanted = folded(text)
        pattern = re.escape(wanted) + ("(?![0-9])" if whole else "")
        return any(
            wanted in source.folded and re.search(pattern, source.folded)
            for source in chain(reversed(self._seen), self._own)
        )

    def _catch_up(self) -> None:
        for source in self._unlearnt:
            if isinstance(source, str):
                self._knowledge.tell(source)
            else:
                self._knowledge.learn(source)
        self._unlearnt.clear()


def _spelt_out(length: re.Match[str]) -> str:
    parts = zip(length.groups(), ("hours", "minutes", "seconds"), strict=True)
    words = [f"{count} {unit}" for count, unit in parts if count]
    return " and ".join(words) if len(words) > 1 else length[0]


def _is_a_margin(value: Quoted, sound: Sequence[Quoted]) -> bool:
    """A round time shortly before one with a source, as in "it leaves at 8:52, so come at 8:30"."""

    def minutes(time: Quoted) -> int:
        return int(time.text[:2]) * 60 + int(time.text[3:])

    if value.kind != "time" or minutes(value) % 15:
        return False
    gaps = (minutes(other) - minutes(value) for other in sound if other.kind == "time")
    return any(0 < gap <= _MARGIN_MINUTES for gap in gaps)


def _once_each(values: Sequence[Quoted]) -> list[Quoted]:
    return list({value.text: value for value in values}.values())[:MAX_UNSUPPORTED_VALUES]


def _nearest(sources: Sequence[Source], earlier: int) -> list[Source]:
    """Those of this turn and the few before it, the latest first."""
    found, room = [], _OPERAND_CHARS
    start = max(0, earlier - _EARLIER_SOURCES, len(sources) - _OPERAND_SOURCES)
    for source in reversed(sources[start:]):
        if room > 0:
            is_long = len(source.written) > _OPERAND_CHARS
            found.append(Source(source.written[:_OPERAND_CHARS]) if is_long else source)
            room -= len(source.written)
    return found
