"""The part of a text that claims something, and the quotes that it attributes to a tool."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_FENCE = re.compile(r"^[ \t]*```(\w*)[^\n]*\n(.*?)(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_DATA_LANGUAGES = ("", "text", "txt", "json", "csv", "console", "log", "output", "md", "markdown")
# Not at the full stop of "e.g.", "z. B." or "3. März".
_SENTENCE_END = re.compile(r"((?<=[^\s.]{2}[.!?])(?<!\.\w\.)[ \t]+|(?<=[。！？])|\n)")
_QUESTION = re.compile(r"[?？][\s*_)]*\Z")
_PROPOSAL = re.compile(
    r"\b(?:e\.g\.|z\. ?b\.|for (?:example|instance)|zum beispiel|par exemple|por ejemplo"
    r"|(?:you|we|i) (?:could|can|might|may|should)(?! (?:not|confirm|see|tell|report|only)\b|')"
    r"|i(?:'d| would)|(?:i|we) (?:suggest|recommend|propose)|suggest(?:ion|ed)|recommendation"
    r"|consider|if you|draft|next steps?|(?:sie|du|wir) (?:könnten|könntest|sollten|solltest)"
    r"|empfehle|empfehlung|vorschlag|schlage|je (?:vous )?(?:conseille|recommande|suggère)"
    r"|recomiendo|sugiero)(?!\w)",
    re.IGNORECASE,
)
_ANSWERED = (
    r"returned|replied|responded|answered|printed|reported|said|says|gave|failed with|lieferte"
    r"|antwortete|meldete?|ergab|renvoyé|répondu|devolvió|respondió"
)
_ANSWER = (
    r"(?:reply|response|output|error(?: message)?|stdout|stderr|antwort|ausgabe|rückgabe"
    r"|(?:fehler)?meldung|réponse|sortie|respuesta|salida)"
)
_TO_THE_QUOTE = r"[\s:*_=,>-]*\Z"
_ATTRIBUTION = re.compile(
    rf"\b(?:(?:{_ANSWERED})(?: (?:with|back|only|just|this|mit|the following|the \w+))?"
    rf"|{_ANSWER}(?: #?\d+| (?:des|der|vo[mn]|of|from)(?: \w+){{1,2}})?[*_]*"
    rf"(?: ?:| (?:was|war|lautete?|reads?)\b)){_TO_THE_QUOTE}",
    re.IGNORECASE,
)
# These introduce much else, so they count only where a call is named in front of them.
_POINTER = re.compile(rf"(?:→|->|=>|⇒|:|\b(?:result|ergebnis)){_TO_THE_QUOTE}", re.IGNORECASE)
_COLUMN = re.compile(rf"(?:tool )?(?:{_ANSWER}|returned|result|ergebnis)", re.IGNORECASE)
_QUOTE = re.compile(
    r"""`([^`\n]+)`|(\{.*\})|"((?:[^"\\\n]|\\.)+)"|[“„]([^“”\n]+)[”“]|«([^»\n]+)»|「([^」\n]+)」"""
    r"""|(?<!\w)'([^'\n]+)'(?!\w)|^[ \t]*> ?(.+)"""
)
_LABELLED = re.compile(r"\btool[ _](?:reply|result|response|output)(?: \d+)?\W{0,2}:\W*(.+)", re.I)
_CONTEXT_CHARS = 200


class Quote(NamedTuple):
    text: str
    is_block: bool = False


def claimed(text: str) -> str:
    """The text without its programs, questions and proposals."""
    kept, end = [], 0
    for fence in _FENCE.finditer(text):
        before = text[end : fence.start()]
        is_proposed = _PROPOSAL.search(before.rstrip().rpartition("\n")[2])
        is_data = fence[1].lower() in _DATA_LANGUAGES and not is_proposed
        kept += [_statements(before), fence[0] if is_data else ""]
        end = fence.end()
    return "".join([*kept, _statements(text[end:])])


def _statements(prose: str) -> str:
    kept, is_proposed = [], False
    for piece in _SENTENCE_END.split(prose):
        if not piece.strip():
            kept.append(piece)
            continue
        is_item = re.match(r"\s*(?:[-*•>]|\d+[.)])", piece) is not None
        if is_proposed and (is_item or (kept and kept[-1] != "\n")):
            continue
        # Inside a quote, such words are the tool's.
        found = _PROPOSAL.search(_QUOTE.sub(lambda quote: " " * len(quote[0]), piece))
        is_proposed = found is not None and re.search(r":\W*\Z|\A\s*#", piece) is not None
        if not _QUESTION.search(piece):
            kept.append(piece[: found.start()] if found else piece)
    return "".join(kept)


def attributed_quotes(text: str, call_names: Collection[str]) -> Iterator[Quote]:
    """`call_names` are those of the functions and of their actions."""
    names = "|".join(map(re.escape, sorted(call_names))) or "tool"
    named = re.compile(rf"\b(?:tool|call|aufruf)\b|\w\(.*\)|`(?:{names})\b|^\W*\d*\W*(?:{names})\b")
    end = 0
    for fence in _FENCE.finditer(text):
        before = text[end : fence.start()]
        yield from _in_lines(before, named)
        if _is_attributed(before.rstrip().rpartition("\n")[2], named):
            yield Quote(fence[2], is_block=True)
        else:
            yield from _in_lines(fence[2], named)
        end = fence.end()
    yield from _in_lines(text[end:], named)


def _in_lines(text: str, named: re.Pattern[str]) -> Iterator[Quote]:
    previous, columns = "", list[int]()
    for line in filter(str.strip, text.split("\n")):
        cells = line.split("|") if line.lstrip().startswith("|") else []
        if cells and previous.lstrip().startswith("|"):
            for cell in (cells[at].strip() for at in columns if at < len(cells)):
                yield from (Quote(_inner(q)) for q in [_QUOTE.fullmatch(cell)] if q)
        else:
            columns = [at for at, cell in enumerate(cells) if _COLUMN.fullmatch(cell.strip(" *"))]
        quotes = []
        for quote in _QUOTE.finditer(line):
            before = line[max(0, quote.start() - _CONTEXT_CHARS) : quote.start()]
            if _is_attributed(before if re.search(r"\w|→|>", before) else previous, named):
                quotes.append(Quote(_inner(quote)))
        yield from quotes or map(Quote, _LABELLED.findall(line))
        previous = line


def _inner(quote: re.Match[str]) -> str:
    return next(filter(None, quote.groups()))


def _is_attributed(before: str, named: re.Pattern[str]) -> bool:
    before = before[-_CONTEXT_CHARS:]
    return bool(_ATTRIBUTION.search(before) or (_POINTER.search(before) and named.search(before)))
