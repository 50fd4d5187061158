"""Counts the sentences, bullets, lines and words of an answer, and reads its tables.

Text is often ambiguous ("am 3. Mai"), so a count is a range. A check fails only if no reading
satisfies it, and leaves the doubtful cases to the judge.
"""

import re
from typing import NamedTuple


class Tally(NamedTuple):
    least: int
    most: int


class MarkdownTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]


_ITEM = re.compile(r"([ \t]*)(?:#+ +)?(?:\*\*)?(?:([-*+•–▪◦‣])|\d{1,2}[.)](?:\*\*)?)[ \t]+\S")
_SYMBOL_ITEM = re.compile(r"[ \t]*(?:[^\w\s\"„“'(\[*#|]|\w[.)]\s|\d\ufe0f|\*\*)")
_RULE = re.compile(r"\s*(?:(?:[-*_=][ \t]*){3,}|(?:```|~~~)\w*\s*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_EMPHASIS = str.maketrans("", "", "*_`")
_FRAME = re.compile(
    r"#|(?:betreff|subject|an|von|to|from|cc):"
    r"|(?:sehr geehrte[rs]?|liebe[rs]?|hallo|guten (?:tag|morgen|abend)|moin|dear|hello|hi)\b"
    r"(?: [^\s,!]+){0,5}[,!]?$"
    r"|(?:\w+ ){0,3}(?:gr(?:ü|ue)(?:ß|ss)en?|gru(?:ß|ss)|regards|sincerely)"
    r"\b(?:,? \S+){0,3}[,.!]?$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<![.!?…])([.!?…]++)[\"“”«»’')\]]*+(?=\s+(\S)|$)")
_ABBREVIATION = re.compile(
    r"\w|.*[\d.].*|[^aeiouyäöü]+|[ivx]+|.*str"
    r"|abb|abs|abt|allg|anl|anm|approx|apr|art|aug|ausg|bes|betr|bspw|ca|co|dec|dez|di|dipl|do"
    r"|ehem|eigtl|einschl|entspr|erg|etc|ev|evtl|exkl|ext|fa|fam|feb|geb|gem|ges|habil|inc|ing"
    r"|inkl|insb|insbes|insg|int|jan|jul|jun|kap|max|med|mi|min|mind|mio|mo|mögl|nat|no|nov|oct"
    r"|okt|phil|pol|pos|prof|rer|sa|sek|sep|sept|so|sog|tel|urspr|usw|uvm|verw|voraussichtl"
    r"|vorauss|ziff|zus|zzgl",
    re.IGNORECASE,
)
_LONGEST_WORD = 60


def count_sentences(answer: str) -> Tally:
    """A subject line, a heading, a salutation and a sign-off need not be sentences."""
    least = most = 0
    for line in _lines(answer):
        item = _ITEM.match(line)
        text = line[item.end() - 1 if item else 0 :].translate(_EMPHASIS).strip("> \t")
        ends = list(_SENTENCE_END.finditer(text))
        most += len(ends) + (not ends or ends[-1].end() < len(text))
        if not _FRAME.match(text):
            least += sum(_surely_ends(text, end) for end in ends)
    return Tally(least, most)


def _surely_ends(text: str, end: re.Match[str]) -> bool:
    mark, following = end[1], end[2]
    if following is None:
        return True
    if following.islower() or "…" in mark or ".." in mark:
        return False
    before = text[max(0, end.start() - _LONGEST_WORD) : end.start()]
    word = re.split(r"[\s(„\"/-]", before)[-1]
    return mark != "." or not (word.isalnum() or "." in word) or not _ABBREVIATION.fullmatch(word)


def count_bullets(answer: str) -> Tally:
    """Bullets under another bullet, and lines that open with some other symbol, need not count."""
    lines = _lines(answer)
    items = [item for line in lines if (item := _ITEM.match(line))]
    outermost = [item for item in items if _same_level(item, items[0])]
    doubtful = [line for line in lines if _SYMBOL_ITEM.match(line) and not _ITEM.match(line)]
    return Tally(len(outermost), len(items) + len(doubtful))


def _same_level(item: re.Match[str], first: re.Match[str]) -> bool:
    indent = len(item[1].expandtabs(4)) - len(first[1].expandtabs(4))
    return indent < 2 and (item[2] is None) == (first[2] is None)


def count_lines(answer: str) -> Tally:
    """Blank lines, rules and code fences are no lines."""
    count = len(_lines(answer))
    return Tally(count, count)


def count_words(answer: str) -> Tally:
    """Numbers need not be words, and a hyphen may join two."""
    words = sum(any(map(str.isalpha, token)) for token in answer.split())
    return Tally(words, max(words, len(re.findall(r"[^\W_]+", answer))))


def read_tables(answer: str) -> list[MarkdownTable]:
    """Every Markdown table, with or without the outer bars."""
    tables: list[MarkdownTable] = []
    previous, inside = "", False
    for line in answer.splitlines():
        if _TABLE_RULE.fullmatch(line):
            if not inside and "|" in previous:
                tables.append(MarkdownTable(_cells(previous), []))
                inside = True
        elif inside := inside and "|" in line:
            tables[-1].rows.append(_cells(line))
        previous = line
    return tables


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.translate(_EMPHASIS).strip() for cell in re.split(r"(?<!\\)\|", inner)]


def is_rule(line: str) -> bool:
    """A horizontal rule or a code fence."""
    return _RULE.fullmatch(line) is not None


def _lines(answer: str) -> list[str]:
    return [line for line in answer.splitlines() if line.strip() and not is_rule(line)]
